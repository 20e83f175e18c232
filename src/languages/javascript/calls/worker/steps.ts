// Runs several steps that share their variables, and takes down what each gives.

import { isAwait, isCode, partsOf, type Steps } from "../expression.js";
import { type ArgumentWatcher, evaluate, type Scope } from "./evaluate.js";
import { elapsed } from "./pins.js";

/** Writes a value as it is at that moment. */
type Write = (value: unknown) => string;

const MOST_ITEMS = 1000;

export class StepsRun {
  /** What the first step gave. */
  object: unknown;
  readonly #texts: string[] = [];
  readonly #variables = new Map<string, unknown>();
  /** The variables that hold code of the steps' own, such as a listener. */
  readonly #written = new Set<string>();

  constructor(
    readonly scope: Scope,
    readonly watcher: ArgumentWatcher,
    readonly write: Write,
  ) {}

  get text(): string {
    return this.#texts.map((text, at) => text && `step ${at + 1}:\n${text}`).join("");
  }

  /** A step that throws does not end the others, unless it is the first. */
  async run({ steps }: Steps): Promise<void> {
    const scope = this.#scope();
    for (const [at, { name, value: expression }] of steps.entries()) {
      try {
        const pending = evaluate(expression, scope, this.#watcherOf(at));
        const value = partsOf(expression).some(isAwait) ? await pending : pending;
        if (name !== undefined) this.#variables.set(name, value);
        if (name !== undefined && isCode(expression)) this.#written.add(name);
        if (at === 0 && name !== undefined) this.object = value;
        const isPause = isAwait(expression) && isCode(expression.await);
        this.#texts[at] =
          (at === 0 && Object(value) === value) || isPause ? "" : this.#textOf(at, value, name === undefined);
      } catch (error) {
        this.#texts[at] = `throws ${this.write(error)}`;
        if (at === 0) return;
      }
    }
  }

  /** A promise that is not awaited leaves the next step free to start, so its text is filled in later. */
  #textOf(at: number, value: unknown, mayUseUp: boolean): string {
    if (value === this.object && Object(value) === value) return "its object\n";
    if (value instanceof Promise) {
      const settle = (prefix: string) => (outcome: unknown) => {
        this.#texts[at] = `${prefix}${this.write(outcome)}in a promise, at ${elapsed()} ms\n`;
      };
      value.then(settle(""), settle("throws "));
      return "a promise that never settles\n";
    }
    const isIterator = Object(value)[Symbol.iterator] && typeof Object(value).next === "function";
    if (!isIterator || !mayUseUp) return this.write(value);
    const items: unknown[] = [];
    for (const item of value as Iterable<unknown>) if (items.push(item) === MOST_ITEMS) break;
    return `yields ${this.write(items)}`;
  }

  #scope(): Scope {
    const { scope } = this;
    const variables = this.#variables;
    return {
      isHelper: (name) => (variables.has(name) ? this.#written.has(name) : scope.isHelper(name)),
      isPlatform: (name) => !variables.has(name) && scope.isPlatform(name),
      run(source) {
        if (variables.has(source)) return variables.get(source);
        if (/^[\w$]+$/.test(source)) return scope.run(source);
        const open = scope.run(`(${[...variables.keys()]}) => (${source}\n)`) as (...values: unknown[]) => unknown;
        return open(...variables.values());
      },
    };
  }

  #watcherOf(at: number): ArgumentWatcher {
    const { watcher } = this;
    return {
      given: (value, place) =>
        [...this.#variables.values()].includes(value) || watcher.given(value, `${place} of step ${at + 1}`),
      callback: (original, place) => watcher.callback(original, `${place} of step ${at + 1}`),
      gave: (call, value, isPromised) => watcher.gave(call, value, isPromised),
      calledOn: () => {},
      ended: () => {},
    };
  }
}
