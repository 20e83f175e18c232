// What one call did, as the text that is frozen. docs/calls.md gives its format.

import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { types } from "node:util";
import { type SerializeOptions, serializeAfter, Unserializable } from "../../../../values/serialize.js";
import { type Call, type Expression, isCall, isSteps, type Steps } from "../expression.js";
import type { CallResult, Problem } from "../protocol.js";
import { type ArgumentWatcher, evaluate, type Scope } from "./evaluate.js";
import { forbidden } from "./guards.js";
import { forgetIncidents, incidents } from "./incidents.js";
import { latestResults } from "./offers.js";
import { runToEnd, type Settled } from "./pending-work.js";
import { elapsed, resetPins } from "./pins.js";
import type { PublicState } from "./public-state.js";
import { StepsRun } from "./steps.js";
import { type Surroundings, TMP } from "./surroundings.js";

const MOST_ITEMS = 1000;
const MOST_CALLBACKS = 1000;

/** What reads a call's effects beyond its arguments and its output. */
interface Effects {
  state: PublicState;
  surroundings: Surroundings;
  isPublicOnly: boolean;
}

/** For each object that calls share, the text of its public members before the first of them. */
const firstStates = new WeakMap<object, Map<string, string>>();

const NEVER_SETTLES: Problem = {
  kind: "hangs",
  cause: "it waits for a promise that nothing is left to settle",
  remedy: "make it settle",
};

export async function observeCall(
  expression: Expression,
  scope: Scope,
  options: SerializeOptions,
  effects: Effects | undefined,
): Promise<CallResult> {
  forgetIncidents();
  resetPins();
  latestResults.clear();
  const log = new CallLog(options, effects);
  const settled = await runToEnd(() =>
    isSteps(expression) ? log.runSteps(expression, scope) : evaluate(expression, scope, log),
  );
  if (isCall(expression) && settled?.after !== undefined) log.gave(expression, Object(settled).returned, true);
  // Reading the result may run the program's code, and a body or an iterator has to be waited for.
  const written = settled && (await runToEnd(() => log.textOf(settled)));
  const problem = incidents.problem ?? deniedAccess(settled) ?? (written ? problemOf(written) : NEVER_SETTLES);
  // A call that has no text must not leave its changes to the next one.
  if (problem) effects?.surroundings.takeChanges();
  removeAdditions();
  if (problem) return { problem };
  const text = String(Object(written).returned);
  return log.blindSpots.size > 0 ? { text, blindSpots: [...log.blindSpots] } : { text };
}

/** Takes down what a call does to its arguments, and writes the whole text. */
class CallLog implements ArgumentWatcher {
  readonly blindSpots = new Set<string>();
  readonly #arguments: { value: unknown; place: string; before: string }[] = [];
  /** `after` is the time of a callback that came once the call had returned. */
  readonly #callbacks: { place: string; args: string; after: number | undefined }[] = [];
  readonly #receivers = new Set<object>();
  #steps: StepsRun | undefined;
  #hasReturned = false;
  #isPromised = false;
  #standIns: Map<unknown, unknown> | undefined;

  constructor(
    readonly options: SerializeOptions,
    readonly effects: Effects | undefined,
  ) {}

  runSteps(steps: Steps, scope: Scope): Promise<void> {
    this.#steps = new StepsRun(scope, this, (value) => this.#written(this.#viewOf(value)));
    return this.#steps.run(steps);
  }

  calledOn(receiver: object, isShared: boolean): void {
    if (!this.effects) return;
    this.#receivers.add(receiver);
    if (!isShared || firstStates.has(receiver)) return;
    const members = Object.entries(this.effects.state.of(receiver) ?? {});
    firstStates.set(receiver, new Map(members.map(([key, value]) => [key, this.#aside(value)])));
  }

  gave(call: Call, value: unknown, isPromised: boolean): void {
    if (Object(value) === value) latestResults.set(call, { value: value as object, isPromised });
  }

  ended(value: unknown): void {
    this.#hasReturned = true;
    this.#isPromised = typeof Object(value).then === "function";
  }

  given(value: unknown, place: string): void {
    this.#arguments.push({ value, place, before: this.#aside(value) });
  }

  callback(original: () => unknown, place: string): unknown {
    const apply = (real: () => unknown, self: unknown, args: unknown[]): unknown => {
      if (this.#callbacks.length < MOST_CALLBACKS)
        this.#callbacks.push({
          place,
          args: this.#aside(args),
          after: this.#hasReturned || (this.#steps && elapsed() > 0) ? elapsed() : undefined,
        });
      return Reflect.apply(real, self, args);
    };
    // A listener that is added and then removed must be the same function both times.
    this.#standIns ??= new Map();
    if (!this.#standIns.has(original)) this.#standIns.set(original, new Proxy(original, { apply }));
    return this.#standIns.get(original);
  }

  textOf(settled: Settled): string | Promise<string> {
    if (this.#steps) {
      const { object, text } = this.#steps;
      if (Object(object) === object) this.#receivers.add(object as object);
      return text + this.#rest() + this.#effects(settled);
    }
    const main = "thrown" in settled ? this.#main("throws ", settled.thrown) : this.#returned(settled.returned);
    const whole = (text: string): string => text + this.#manner(settled) + this.#rest() + this.#effects(settled);
    return typeof main === "string" ? whole(main) : main.then(whole);
  }

  #returned(value: unknown): string | Promise<string> {
    if (!isIterator(value)) return this.#main("", value);
    const start = elapsed();
    return itemsOf(value, this.effects !== undefined).then(async ({ items, ending }) => {
      const time = elapsed() - start;
      const last = ending && "thrown" in ending ? await this.#main("then throws ", ending.thrown) : "";
      const text = (await this.#main("yields ", items)) + (ending ? last : "and more\n");
      if (!this.effects) return text;
      const returned = Object(ending).returned;
      const final = returned === undefined ? "" : await this.#main("then returns ", returned);
      return text + final + (Symbol.iterator in value ? "" : `asynchronously${time > 0 ? `, over ${time} ms` : ""}\n`);
    });
  }

  /** How the result arrived. */
  #manner({ after = 0 }: Settled): string {
    if (!this.effects) return "";
    return (this.#isPromised ? "in a promise\n" : "") + (after > 0 ? `after ${after} ms\n` : "");
  }

  #effects(settled: Settled): string {
    if (!this.effects) return "";
    const changes = this.effects.surroundings.takeChanges();
    const states = [...this.#receivers].flatMap((receiver) => this.#stateOf(receiver, settled) ?? []);
    return [
      ...states.map((state) => `leaves its object with ${this.#aside(state)}`),
      ...changes.map(([words, value]) => `${words} ${this.#aside(value)}`),
    ].join("");
  }

  #stateOf(receiver: object, settled: Settled): object | undefined {
    const first = firstStates.get(receiver);
    if (Object(settled).returned === receiver) return undefined;
    if (!first) return this.effects?.state.of(receiver);
    // A shared object may hold a cache or a count of earlier calls. It is read after a method that has nothing else to show.
    if (!("returned" in settled) || settled.returned !== undefined) return undefined;
    const now = new Map(Object.entries(this.effects?.state.of(receiver) ?? {}));
    const changed = [...new Set([...now.keys(), ...first.keys()])].filter(
      (key) => this.#aside(now.get(key)) !== first.get(key),
    );
    return changed.length > 0 ? Object.fromEntries(changed.map((key) => [key, now.get(key)])) : undefined;
  }

  #main(prefix: string, value: unknown): string | Promise<string> {
    const take = ({ text, blindSpots = [] }: { text: string; blindSpots?: string[] }): string => {
      for (const phrase of blindSpots) this.blindSpots.add(phrase);
      return text;
    };
    const written = serializeAfter(prefix, this.#seen(value), this.options);
    return written instanceof Promise ? written.then(take) : take(written);
  }

  #seen(value: unknown): unknown {
    return this.effects?.isPublicOnly ? this.#viewOf(value) : value;
  }

  /** The object of some steps is written once, at their end, however often it is handed around. */
  #viewOf(value: unknown): unknown {
    const object = this.#steps?.object;
    const seen = new Map<unknown, unknown>(Object(object) === object ? [[object, "<its object>"]] : []);
    return this.effects ? this.effects.state.viewOf(value, seen) : value;
  }

  #rest(): string {
    let text = "";
    for (const { value, place, before } of this.#arguments) {
      const after = this.#aside(value);
      if (after !== before) text += `${place} is now ${after}`;
    }
    for (const { place, args, after } of this.#callbacks) {
      // Whoever waits for a promise cannot rely on what happens before its first `await`.
      const isLate = this.effects && after !== undefined && (after > 0 || !this.#isPromised);
      text += `${place} was called ${isLate ? `after ${after} ms ` : ""}with ${args}`;
    }
    if (incidents.stdout) text += `stdout ${this.#aside(incidents.stdout)}`;
    if (incidents.stderr) text += `stderr ${this.#aside(incidents.stderr)}`;
    for (const error of incidents.strays) text += `leaves unhandled ${this.#aside(error)}`;
    for (const key in []) text += `adds to a built-in prototype ${this.#aside(key)}`;
    return text;
  }

  /** A value beside the result. It is never used up or waited for, and what cannot be seen of it is no reason to fail. */
  #aside(value: unknown): string {
    return this.#written(this.#seen(value));
  }

  #written(value: unknown): string {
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
async function itemsOf(
  iterator: AsyncIterable<unknown>,
  keepsReturn: boolean,
): Promise<{ items: unknown[]; ending?: Settled }> {
  const items: unknown[] = [];
  let returned: unknown;
  // A loop drops what a generator returns.
  async function* delegate(): AsyncGenerator<unknown> {
    returned = yield* iterator;
  }
  try {
    for await (const item of keepsReturn && types.isGeneratorObject(iterator) ? delegate() : iterator) {
      if (items.length === MOST_ITEMS) return { items };
      items.push(item);
    }
    return { items, ending: { returned } };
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
