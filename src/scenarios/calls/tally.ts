// What has become of the calls that were tried.

import { isWordedByEngine } from "../../languages/javascript/calls/engine-errors.js";
import { type Expression, printExpression } from "../../languages/javascript/calls/expression.js";
import type { CallResult } from "../../languages/javascript/calls/protocol.js";
import { clip, countOf } from "../../text/phrases.js";
import type { Comparison } from "./compare.js";
import type { Pair } from "./workers.js";

/** Of the compared calls, so many are repeated to learn what they have met. */
const [MOST_TELLING, MOST_OTHERS] = [5000, 1000];
const LONGEST_EXAMPLE = 80;

export class CallTally {
  compared = 0;
  /** How many calls each verdict has dropped, and the first of them. */
  readonly #dropped = new Map<Comparison["verdict"], { count: number; first: Expression }>();
  /** The examples and the calls that ran something new, and others, which may have read a table's entry. */
  readonly #telling: Expression[] = [];
  readonly #others: Expression[] = [];

  /** Compared calls that together meet about all that any did. */
  get representatives(): Expression[] {
    return [...this.#telling, ...this.#others];
  }

  count(call: Expression, { verdict }: Comparison, [old, now]: Pair<CallResult>, isTelling: boolean): void {
    if (verdict === "old-fails" || verdict === "unknown") {
      const { count = 0, first = call } = this.#dropped.get(verdict) ?? {};
      this.#dropped.set(verdict, { count: count + 1, first });
    }
    if (verdict !== "same" && verdict !== "differs") return;
    this.compared++;
    const [kept, most] = isTelling ? [this.#telling, MOST_TELLING] : [this.#others, MOST_OTHERS];
    if (kept.length >= most || now.problem) return;
    // Two sides that fail alike, as for want of `window`, have compared nothing.
    if (verdict === "differs" || !isWordedByEngine(old.text ?? "")) kept.push(call);
  }

  notes(unconfirmed: number): string[] {
    const [oldFails, unknown] = (["old-fails", "unknown"] as const).map((verdict) => {
      const dropped = this.#dropped.get(verdict);
      const example = dropped && clip(printExpression(dropped.first).replace(/\s*\n\s*/g, " "), LONGEST_EXAMPLE);
      return dropped && `${countOf(dropped.count, "input")}, such as ${example}`;
    });
    const notes = [
      oldFails && `the old side hung, crashed or was too slow on ${oldFails}`,
      unknown && `a side tried what a call may not do, or gave a value that vise cannot see, on ${unknown}`,
      unconfirmed > 0 &&
        `${countOf(unconfirmed, "input")} differed once, but not again in fresh processes, which is noise`,
    ];
    return notes.flatMap((note) => note || []);
  }
}
