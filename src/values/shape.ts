import { types } from "node:util";
import { isFakeTimersDate, slotsOf } from "./builtins.js";
import type { Contents, Entry } from "./entry.js";
import { refuseOpaqueObject } from "./hidden-state.js";
import { isErrorClass, type Lineage, traceLineage } from "./lineage.js";
import { isIdentifier, literal } from "./literals.js";
import { properties } from "./properties.js";
import { opaque } from "./refusal.js";

/** One object, ready to print. */
export interface Shape {
  open: string;
  close: string;
  /** The whole text, should there be no entries. */
  empty: string;
  entries: Iterator<Entry>;
}

/** These two are in nearly every value, and hold nothing that could change between values. */
const PLAIN_LINEAGES = [Object.prototype, Array.prototype].map(
  (prototype) => [prototype, traceLineage(prototype)] as const,
);

/** Describes the objects of one value, examining each prototype once. */
export class Shapes {
  readonly #lineages = new Map<object | null, Lineage>(PLAIN_LINEAGES);
  readonly #sortKeys: boolean;

  constructor(sortKeys: boolean) {
    this.#sortKeys = sortKeys;
  }

  of(value: object): Shape {
    refuseOpaqueObject(value);
    const lineage = this.#lineageOf(value);
    const contents = slotsOf(value, lineage.builtin, this.#sortKeys) ?? noContents(value, lineage);
    const { argument, isList } = contents;
    const name = typeName(lineage) + (argument === undefined ? "" : `(${argument})`);
    const head = integrity(value) + (name && `${name} `);
    const [open, close] = isList ? [`${head}[`, "]"] : [`${head}{`, "}"];
    const empty = argument === undefined || isList ? open + close : head.trimEnd();
    return { open, close, empty, entries: this.#entries(value, lineage, contents) };
  }

  #lineageOf(value: object): Lineage {
    const prototype: object | null = isFakeTimersDate(value)
      ? value.constructor.prototype
      : Object.getPrototypeOf(value);
    const lineage = this.#lineages.get(prototype) ?? traceLineage(prototype);
    this.#lineages.set(prototype, lineage);
    return lineage;
  }

  *#entries(value: object, lineage: Lineage, { entries = [], extraKeys }: Contents): Iterator<Entry> {
    yield* entries;
    yield* properties(value, extraKeys?.() ?? Reflect.ownKeys(value), lineage, this.#sortKeys);
  }
}

function noContents(value: object, { builtin }: Lineage): Contents {
  if (isErrorClass(builtin)) return {};
  if (types.isNativeError(value)) throw opaque("an error with a replaced prototype");
  if (builtin !== undefined && builtin !== "Object") throw opaque(`an imitation of ${builtin}`);
  return {};
}

function typeName({ builtin = "null", className }: Lineage): string {
  if (className !== undefined) {
    const name = isIdentifier(className) ? className : literal(className);
    return builtin === "Object" ? `class ${name}` : `class ${name} extends ${builtin}`;
  }
  if (builtin === "null") return "(null prototype)";
  return builtin === "Object" || builtin === "Array" ? "" : builtin;
}

function integrity(value: object): string {
  if (Object.isExtensible(value)) return "";
  if (Object.isFrozen(value)) return "(frozen) ";
  return Object.isSealed(value) ? "(sealed) " : "(not extensible) ";
}
