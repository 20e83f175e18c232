// What has become of the calls that were tried.

import { isWordedByEngine } from "../../languages/javascript/calls/engine-errors.js";
import type { Expression } from "../../languages/javascript/calls/expression.js";
import type { CallResult } from "../../languages/javascript/calls/protocol.js";
import { countOf } from "../../text/phrases.js";
import type { Comparison } from "./compare.js";
import type { Pair } from "./workers.js";

/** Of the compared calls, so many are repeated to learn what they have met. */
const [MOST_TELLING, MOST_OTHERS] = [5000, 1000];

export class CallTally {
  compared = 0;
  readonly #dropped = { "old-fails": 0, unknown: 0 };
  /** The examples and the calls that ran something new, and others, which may have read a table's entry. */
  readonly #telling: Expression[] = [];
  readonly #others: Expression[] = [];

  /** Compared calls that together meet about all that any did. */
  get representatives(): Expression[] {
    return [...this.#telling, ...this.#others];
  }

  count(call: Expression, { verdict }: Comparison, [old, now]: Pair<CallResult>, isTelling: boolean): void {
    if (verdict === "old-fails" || verdict === "unknown") this.#dropped[verdict]++;
    if (verdict !== "same" && verdict !== "differs") return;
    this.compared++;
    const [kept, most] = isTelling ? [this.#telling, MOST_TELLING] : [this.#others, MOST_OTHERS];
    if (kept.length >= most || now.problem) return;
    // Two sides that fail alike, as for want of `window`, have compared nothing.
    if (verdict === "differs" || !isWordedByEngine(old.text ?? "")) kept.push(call);
  }

  notes(unconfirmed: number): string[] {
    const { "old-fails": oldFails, unknown } = this.#dropped;
    const inputs = (count: number): string => countOf(count, "input");
    const notes = [
      oldFails > 0 && `the old side hung, crashed or was too slow on ${inputs(oldFails)}`,
      unknown > 0 &&
        `${inputs(unknown)} could not be compared: a side tried what a call may not do, or gave a value that vise cannot see`,
      unconfirmed > 0 && `${inputs(unconfirmed)} differed once, but not again in fresh processes`,
    ];
    return notes.filter((note) => note !== false);
  }
}
