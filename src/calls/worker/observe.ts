// What one call did, as the text that is frozen. docs/calls.md gives its format.

import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type SerializeOptions, serializeAfter, Unserializable } from "../../values/serialize.js";
import type { Expression } from "../expression.js";
import type { CallResult, Problem } from "../protocol.js";
import { type ArgumentWatcher, evaluate, type Scope } from "./evaluate.js";
import { forbidden } from "./guards.js";
import { forgetIncidents, incidents } from "./incidents.js";
import { runToEnd, type Settled } from "./pending-work.js";
import { resetPins } from "./pins.js";

const MOST_ITEMS = 1000;
const MOST_CALLBACKS = 1000;
const TMP = process.env.TMPDIR ?? "";

const NEVER_SETTLES: Problem = {
  kind: "hangs",
  cause: "it waits for a promise that nothing is left to settle",
  remedy: "make it settle",
};

export async function observeCall(
  expression: Expression,
  scope: Scope,
  options: SerializeOptions,
): Promise<CallResult> {
  forgetIncidents();
  resetPins();
  const log = new CallLog(options);
  const settled = await runToEnd(() => evaluate(expression, scope, log));
  // Reading the result may run the program's code, and a body or an iterator has to be waited for.
  const written = settled && (await runToEnd(() => log.textOf(settled)));
  const problem = incidents.problem ?? deniedAccess(settled) ?? (written ? problemOf(written) : NEVER_SETTLES);
  removeAdditions();
  if (problem) return { problem };
  const text = String(Object(written).returned);
  return log.blindSpots.size > 0 ? { text, blindSpots: [...log.blindSpots] } : { text };
}

/** Takes down what a call does to its arguments, and writes the whole text. */
class CallLog implements ArgumentWatcher {
  readonly blindSpots = new Set<string>();
  readonly #arguments: { value: unknown; place: string; before: string }[] = [];
  readonly #callbacks: string[] = [];
  #standIns: Map<unknown, unknown> | undefined;

  constructor(readonly options: SerializeOptions) {}

  given(value: unknown, place: string): void {
    this.#arguments.push({ value, place, before: this.#aside(value) });
  }

  callback(original: () => unknown, place: string): unknown {
    const apply = (real: () => unknown, self: unknown, args: unknown[]): unknown => {
      if (this.#callbacks.length < MOST_CALLBACKS)
        this.#callbacks.push(`${place} was called with ${this.#aside(args)}`);
      return Reflect.apply(real, self, args);
    };
    // A listener that is added and then removed must be the same function both times.
    this.#standIns ??= new Map();
    if (!this.#standIns.has(original)) this.#standIns.set(original, new Proxy(original, { apply }));
    return this.#standIns.get(original);
  }

  textOf(settled: Settled): string | Promise<string> {
    const main = "thrown" in settled ? this.#main("throws ", settled.thrown) : this.#returned(settled.returned);
    return typeof main === "string" ? main + this.#rest() : main.then((text) => text + this.#rest());
  }

  #returned(value: unknown): string | Promise<string> {
    if (!isIterator(value)) return this.#main("", value);
    return itemsOf(value).then(async ({ items, ending }) => {
      const last = ending && "thrown" in ending ? await this.#main("then throws ", ending.thrown) : "";
      return (await this.#main("yields ", items)) + (ending ? last : "and more\n");
    });
  }

  #main(prefix: string, value: unknown): string | Promise<string> {
    const take = ({ text, blindSpots = [] }: { text: string; blindSpots?: string[] }): string => {
      for (const phrase of blindSpots) this.blindSpots.add(phrase);
      return text;
    };
    const written = serializeAfter(prefix, value, this.options);
    return written instanceof Promise ? written.then(take) : take(written);
  }

  #rest(): string {
    let text = "";
    for (const { value, place, before } of this.#arguments) {
      const after = this.#aside(value);
      if (after !== before) text += `${place} is now ${after}`;
    }
    text += this.#callbacks.join("");
    if (incidents.stdout) text += `stdout ${this.#aside(incidents.stdout)}`;
    if (incidents.stderr) text += `stderr ${this.#aside(incidents.stderr)}`;
    for (const error of incidents.strays) text += `leaves unhandled ${this.#aside(error)}`;
    for (const key in []) text += `adds to a built-in prototype ${this.#aside(key)}`;
    return text;
  }

  /** A value beside the result. It is never used up or waited for, and what cannot be seen of it is no reason to fail. */
  #aside(value: unknown): string {
    try {
      const written = serializeAfter("", value, this.options);
      if (!(written instanceof Promise)) return written.text;
      written.catch(() => {});
    } catch (error) {
      if (!(error instanceof Unserializable)) throw error;
    }
    return "<a value that vise cannot see>\n";
  }
}

function isIterator(value: unknown): value is AsyncIterable<unknown> {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  const isSynchronous = Symbol.iterator in value && typeof Reflect.get(value, "next") === "function";
  return isSynchronous
    ? (value as Iterable<unknown>)[Symbol.iterator]() === (value as unknown)
    : Symbol.asyncIterator in value;
}

/** Without an ending, there were more. */
async function itemsOf(iterator: AsyncIterable<unknown>): Promise<{ items: unknown[]; ending?: Settled }> {
  const items: unknown[] = [];
  try {
    for await (const item of iterator) {
      if (items.length === MOST_ITEMS) return { items };
      items.push(item);
    }
    return { items, ending: { returned: undefined } };
  } catch (thrown) {
    return { items, ending: { thrown } };
  }
}

function problemOf(written: Settled): Problem | undefined {
  if (!("thrown" in written)) return undefined;
  const { thrown } = written;
  const remedy = thrown instanceof Unserializable ? thrown.message : `reading it threw ${String(thrown)}; return less`;
  return { kind: "unserializable", cause: "its value cannot be serialized", remedy };
}

/** Something got past the guards, and Node's permission model stopped it. */
function deniedAccess(settled: Settled | undefined): Problem | undefined {
  const isDenied =
    settled &&
    "thrown" in settled &&
    settled.thrown instanceof Error &&
    Reflect.get(settled.thrown, "code") === "ERR_ACCESS_DENIED";
  return isDenied ? forbidden("do what Node's permission model denies") : undefined;
}

/** What a call leaves on the built-in prototypes or in TMPDIR must not reach the next one. */
function removeAdditions(): void {
  for (const key in []) for (const { prototype } of [Array, Object]) Reflect.deleteProperty(prototype, key);
  if (incidents.hasWritten)
    for (const name of readdirSync(TMP)) rmSync(join(TMP, name), { recursive: true, force: true });
}
