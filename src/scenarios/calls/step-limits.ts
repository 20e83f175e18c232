// Made-up inputs often make a program loop. Counting its steps ends that sooner than a timeout, and the same way every time.

import type { Expression } from "../../languages/javascript/calls/expression.js";
import type { CallHost } from "../../languages/javascript/calls/host.js";
import type { CallResult } from "../../languages/javascript/calls/protocol.js";

export const STEPS_FOR_EXAMPLES = 100_000_000;
export const STEPS_FOR_GUESSES = 300_000;
/** In characters. A longer result is mostly the inner workings of an instance, which a refactor is free to change. */
export const LONGEST_RESULT = 3000;

/** The limit for inputs that are made from examples with these results. */
export function stepsAfter(examples: readonly CallResult[]): number {
  return examples.reduce(
    (limit, { steps = 0, problem }) => (problem ? limit : Math.max(limit, 20 * steps)),
    STEPS_FOR_GUESSES,
  );
}

/** Those of some guessed calls that end with a result that a person could read, tried on a traced host. It is restarted, since a guess may have changed its state. */
export async function endingGuesses(host: CallHost, guesses: readonly Expression[]): Promise<Expression[]> {
  const results = await host.run(guesses, { tracing: { report: [], steps: STEPS_FOR_GUESSES } });
  host.restart();
  const mayEnd = (result: CallResult | undefined): boolean =>
    result?.problem?.kind === "cut-off" || (result?.text?.length ?? Infinity) <= LONGEST_RESULT;
  return guesses.filter((_, at) => mayEnd(results[at]));
}
