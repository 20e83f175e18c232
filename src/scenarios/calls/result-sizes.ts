// Writing a result down costs more than most calls do. The few calls with huge results would take most of the time.

import { type Expression, isCall, isEntries, isSteps } from "../../languages/javascript/calls/expression.js";
import { functionOf } from "../../languages/javascript/inputs/contract.js";
import { unlinked } from "../../languages/javascript/inputs/identity.js";
import { RESULT_SIZES } from "../../search/weights.js";

const MOST_TRAITS = 1000;

export class ResultSizes {
  /** For each function or trait, from its first large result on. */
  readonly #totals = new Map<string, { calls: number; characters: number }>();

  note(call: Expression, length: number): void {
    // A sequence does the work of all its steps, and may take their time.
    const characters = isSteps(call) ? length / call.steps.length : length;
    const name = functionOf(call);
    const traits = traitsOf(call, name);
    for (const trait of traits.length > 0 ? traits : [name]) {
      const total = this.#totals.get(trait);
      if (total) {
        total.calls++;
        total.characters += characters;
      } else if (characters > RESULT_SIZES.ordinary && this.#totals.size < MOST_TRAITS)
        this.#totals.set(trait, { calls: 1, characters });
    }
  }

  /** The share of such calls that should run, so that they take no more time than as many ordinary ones. */
  shareFor(call: Expression): number {
    const name = functionOf(call);
    let largest = 0;
    for (const trait of [name, ...traitsOf(call, name)]) {
      const { calls = 1, characters = 0 } = this.#totals.get(trait) ?? {};
      largest = Math.max(largest, characters / calls);
    }
    return Math.max(RESULT_SIZES.leastShare, RESULT_SIZES.ordinary / largest);
  }
}

/** What may make a result large where the function's plain calls have small ones. */
function traitsOf(call: Expression, name: string): string[] {
  if (isSteps(call)) return [`steps on ${name}`];
  const options = isCall(call) ? call.args.slice(1).map((value) => unlinked(value)?.literal ?? value) : [];
  return options.filter(isEntries).flatMap(({ entries }) => entries.map(([key]) => `${name} with ${key}`));
}
