// Writing a result down costs more than most calls do. A function with huge results would take all of the time.

import { type Expression, isSteps } from "../../languages/javascript/calls/expression.js";
import { functionOf } from "../../languages/javascript/inputs/contract.js";
import { RESULT_SIZES } from "../../search/weights.js";

export class ResultSizes {
  readonly #totals = new Map<string, { calls: number; characters: number }>();

  note(call: Expression, characters: number): void {
    const key = keyOf(call);
    const total = this.#totals.get(key);
    if (!total) return void this.#totals.set(key, { calls: 1, characters });
    total.calls++;
    total.characters += characters;
  }

  /** The share of such calls that should run, so that they take no more time than as many ordinary ones. */
  shareFor(call: Expression): number {
    const { calls = 1, characters = 0 } = this.#totals.get(keyOf(call)) ?? {};
    return Math.max(RESULT_SIZES.leastShare, RESULT_SIZES.ordinary / (characters / calls));
  }
}

function keyOf(call: Expression): string {
  return isSteps(call) ? `steps on ${functionOf(call)}` : functionOf(call);
}
