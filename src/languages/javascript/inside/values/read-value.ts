// A JavaScript value as the data of a trace. The platform's objects are read as they are for a baseline.

import { isUtf8 } from "node:buffer";
import { types } from "node:util";
import { printValue } from "../../../../compare/print-value.js";
import { type Composite, isComposite, type Literal, type Value } from "../../../../compare/trace.js";
import { hashOf } from "../../../../util/hash.js";
import { bytesOf } from "../../../../values/binary.js";
import { literal } from "../../../../values/literals.js";
import { pathText } from "../../../../values/path.js";
import { isNode, visibleMarkup } from "../../../../values/readers/dom.js";
import { Opaque } from "../../../../values/refusal.js";
import { type Place, type Shape, Verbatim } from "../../../../values/shape.js";
import { isGivenPort, withAliases } from "../pins/names.js";
import { current, state } from "../recording.js";
import type { Inspected } from "./inspected.js";
import { inspectObject } from "./public-state.js";

const MOST_PARTS = 100_000;
const DEEPEST = 60;
const LONGEST_TEXT = 256 * 1024;

const hidden = new WeakSet<object>();

/** For what the runner gives a test, which holds the runner's own state. */
export function hideFromValues(value: object): void {
  hidden.add(value);
}

/** At a glance, no getter runs and no body is read. */
export function readValue(value: unknown, { isGlance = false } = {}): Value {
  return new ValueReader(isGlance).read(value);
}

export function readMarkup(node: object): string {
  return withAliases(visibleMarkup(node, new ValueReader(true)));
}

/** A body, with the structure that it has if it is JSON. */
export function readBody(body: unknown): Value {
  const text = types.isUint8Array(body) && isUtf8(body) ? bytesOf(body).toString() : body;
  try {
    const parsed: unknown = typeof text === "string" && /^[[{]/.test(text) && JSON.parse(text);
    // Text that only reads as the same data, as with other spacing or a number past 2^53, must still differ.
    return readValue(parsed && JSON.stringify(parsed) === text ? parsed : text);
  } catch {
    return readValue(text);
  }
}

class ValueReader implements Place {
  readonly sortKeys = false;
  readonly rules = 3;
  readonly isRoot = false;
  readonly isInsideInstance = true;
  readonly #ancestors: unknown[] = [];
  readonly #awaited = new Map<unknown, Composite>();
  #parts = 0;
  /** How many instances of other packages' classes the value being read is inside. */
  #foreign = 0;

  constructor(readonly isGlance: boolean) {}

  read(value: unknown): Value {
    state.parts++;
    if (typeof value === "string") return readText(value);
    if (typeof value === "boolean" || value === null) return value;
    if (typeof value === "function") return { literal: "<function>" };
    if (typeof value === "number" && isGivenPort(value)) return { literal: "<port>" };
    if (typeof value === "number" && Number.isFinite(value) && !Object.is(value, -0)) return value;
    if (typeof value !== "object") return { literal: literal(value) };
    const verbatim = Verbatim.textOf(value);
    if (verbatim !== undefined) return this.#awaited.get(value) ?? { literal: withAliases(verbatim) };
    if (this.#ancestors.includes(value))
      return { literal: `<cycle, ${this.#ancestors.length - this.#ancestors.indexOf(value)} up>` };
    if (hidden.has(value) || ++this.#parts > MOST_PARTS || this.#ancestors.length > DEEPEST) return { literal: "<…>" };
    this.#ancestors.push(value);
    try {
      return this.#object(value);
    } catch (error) {
      return { literal: error instanceof Opaque ? `<${error.what}>` : "<unreadable>" };
    } finally {
      this.#ancestors.pop();
    }
  }

  print(part: unknown): string {
    return printValue(this.read(part));
  }

  /** The part is filled in when it arrives, and the scenario waits for that as it ends. */
  later(part: Promise<unknown>): Verbatim {
    const [marker, holder]: [Verbatim, Composite] = [new Verbatim("<unread>"), { kind: "body", items: [] }];
    const filled = part.then(
      (body) => holder.items?.push(readBody(body)),
      () => {},
    );
    if (!this.isGlance) {
      this.#awaited.set(marker, holder);
      current()?.unread.add(filled);
    }
    return marker;
  }

  noteBlindSpot(): void {}

  #object(value: object): Value {
    if (types.isUint8Array(value)) return readBytes(value);
    if (types.isDate(value)) return { literal: `Date(${literal(Date.prototype.toJSON.call(value))})` };
    if (isNode(value)) return this.#node(value);
    const found = inspectObject(value, this, { runsGetters: !this.isGlance, isInsideForeign: this.#foreign > 0 });
    if (typeof found === "string") return { literal: withAliases(found) };
    const read = "open" in found ? this.#shape(found) : this.#inspected(found);
    return "stopPropagation" in value ? withoutTimeStamp(read) : read;
  }

  /** What is in the document is observed with the page, once that is at rest. */
  #node(node: object): Literal {
    const { isConnected, nodeName } = Object(node);
    return { literal: isConnected ? `<${String(nodeName).toLowerCase()}>` : withAliases(visibleMarkup(node, this)) };
  }

  #inspected({ kind, contents, fields, methods, isUnordered, isForeign, body }: Inspected): Composite {
    const composite = contents ? this.#entries(contents) : {};
    this.#foreign += Number(isForeign);
    const named = fields.map(([key, field]): [string, Value] => [
      withAliases(key),
      key === ".pid" ? { literal: "<pid>" } : this.read(field),
    ]);
    this.#foreign -= Number(isForeign);
    if (body !== undefined) named.push([".body", readBody(body)]);
    const all = [...(composite.fields ?? []), ...named];
    return {
      ...(kind && { kind }),
      ...composite,
      ...(all.length > 0 && { fields: all }),
      ...(methods.length > 0 && { methods }),
      ...(isUnordered && { isUnordered }),
    };
  }

  #shape(shape: Shape): Value {
    const { items = [], fields } = this.#entries(shape);
    if (items.length === 0 && !fields && !/[}\]]$/.test(shape.empty)) return { literal: withAliases(shape.empty) };
    const kind = withAliases(shape.open.slice(0, -1).trimEnd());
    return { kind, ...((items.length > 0 || shape.close === "]") && { items }), ...(fields && { fields }) };
  }

  #entries({ entries, close }: Pick<Shape, "entries" | "close">): Composite {
    const [items, fields]: [Value[], [string, Value][]] = [[], []];
    for (let next = entries.next(); !next.done && this.#parts++ < MOST_PARTS; next = entries.next()) {
      if (typeof next.value === "string") items.push({ literal: next.value });
      else if (next.value.label === "") items.push(this.read(next.value.read()));
      else {
        const { step, label, read } = next.value;
        const name = typeof step.key === "number" ? `.get(${label.replace(/ => $/, "")})` : pathText([step], "");
        // Headers and forms may hold one name several times.
        const isRepeated = fields.at(-1)?.[0].startsWith(name);
        fields.push([withAliases(isRepeated ? `${name}[${fields.length}]` : name), this.read(read())]);
      }
    }
    return { ...((items.length > 0 || close === "]") && { items }), ...(fields.length > 0 && { fields }) };
  }
}

/** That of an event says only how long the run has taken so far. */
function withoutTimeStamp(event: Value): Value {
  const fields = isComposite(event) && event.fields?.filter(([name]) => name !== ".timeStamp");
  return fields ? { ...(event as Composite), fields } : event;
}

function readText(text: string): string {
  const plain = withAliases(text);
  return plain.length > LONGEST_TEXT ? `${plain.slice(0, LONGEST_TEXT)}… ${hashOf(plain)}` : plain;
}

function readBytes(view: Uint8Array): Value {
  const bytes = bytesOf(view);
  const kind = view.constructor.name;
  if (isUtf8(bytes) && !bytes.includes(0)) return { kind, items: [readText(bytes.toString())] };
  const shown = bytes.length <= 64 ? bytes.toString("hex") : `${bytes.length} bytes, ${hashOf(bytes).slice(0, 23)}`;
  return { literal: `${kind}(${shown})` };
}
