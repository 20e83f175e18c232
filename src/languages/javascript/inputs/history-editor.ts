// Makes and simplifies histories. A history is calls that are made one after another in one process.

import type { Random } from "../../../search/random.js";
import { withoutRanges } from "../../../search/simpler.js";
import { append, withItemVaried } from "../../../util/lists.js";
import { type Expression, isCall, isSteps, withParts } from "../calls/expression.js";
import { functionOf } from "./contract.js";
import { smallerCalls } from "./smaller-calls.js";
import { type Habits, StepArguments } from "./step-arguments.js";
import type { Variator } from "./vary-call.js";

export type History = readonly Expression[];

/** A history costs a process, so it has many stretches. Each keeps to a few functions, whose calls then meet. */
const STRETCH = { lengths: [4, 8, 8, 16, 30], functions: [1, 2, 2, 3, 4, 6] };
/** Of each function's calls, the first are the examples, whose values are the most ordinary. */
const FIRST_CALLS = 4;
/** Each is a share, from 0 to 1. */
const SHARES = {
  /** Of the stretches, those with a few keys in place of the examples' own words and numbers. */
  keyed: 0.4,
  /** What a module remembers shows when it is asked the same again, or nearly the same. */
  earlier: 0.35,
  varied: 0.4,
};

export class HistoryEditor {
  readonly #calls = new Map<string, Expression[]>();
  readonly #arguments: StepArguments;
  readonly #random: Random;

  /** `favoured` are the functions that reach the change, or that are known to change what others return. */
  constructor(
    readonly variator: Variator,
    calls: readonly Expression[],
    readonly favoured: ReadonlySet<string>,
  ) {
    this.#random = variator.vocabulary.random;
    this.#arguments = new StepArguments(variator.contract, this.#random);
    for (const call of calls)
      if (!isSteps(call) && variator.contract.allows(call)) append(this.#calls, functionOf(call), call);
  }

  /** All of its calls are in contract. It is empty where there are none such. */
  make(length: number): History {
    const random = this.#random;
    const all = [...this.#calls.keys()];
    const favoured = all.filter((name) => this.favoured.has(name));
    const history: Expression[] = [];
    while (all.length > 0 && history.length < length) {
      const names = Array.from({ length: random.pick(STRETCH.functions) }, () => random.pickAmong(all, favoured));
      const habits: Habits | undefined = random.chance(SHARES.keyed) ? new Map() : undefined;
      const stretch: Expression[] = [];
      for (let count = random.pick(STRETCH.lengths); count > 0; count--)
        stretch.push(this.#next(random.pick(names), stretch, habits));
      history.push(...stretch);
    }
    return history;
  }

  #next(name: string, earlier: History, habits: Habits | undefined): Expression {
    const { variator } = this;
    const random = this.#random;
    const known = this.#calls.get(name) ?? [];
    const isEarlier = earlier.length > 0 && random.chance(SHARES.earlier);
    const model = isEarlier ? random.pick(earlier) : random.pickAmong(known.slice(0, FIRST_CALLS), known);
    const keyed =
      habits && !isEarlier && isCall(model)
        ? { ...model, args: this.#arguments.inSequence(name, { earlier, habits }) }
        : undefined;
    const call = keyed ?? (random.chance(SHARES.varied) ? variator.vary(model, []) : model);
    return variator.contract.allows(call) ? call : model;
  }
}

/** The last call is the one that differs, so it stays. The boldest cuts come first. */
export function* smallerHistories(history: History): Generator<History> {
  const [before, last] = [history.slice(0, -1), history.slice(-1)];
  const names = new Set(before.map(functionOf));
  yield last;
  for (const name of names.size < before.length ? names : [])
    yield [...before.filter((call) => functionOf(call) !== name), ...last];
  for (const fewer of withoutRanges(before)) yield [...fewer, ...last];
  // An id counts the calls that have made one, so it is lower once such a call has gone.
  for (const at of before.keys()) yield history.toSpliced(at, 1).map(withLowerCounts);
  yield* withItemVaried(history, smallerCalls);
}

function withLowerCounts(value: Expression): Expression {
  return typeof value === "number" && value > 1 ? value - 1 : withParts(value, withLowerCounts);
}
