// Made-up inputs often make a program loop. Counting its steps ends that sooner than a timeout, and the same way every time.

import type { CallResult } from "../calls/protocol.js";

export const STEPS_FOR_EXAMPLES = 100_000_000;

/** The limit for inputs that are made from examples with these results. */
export function stepsAfter(examples: readonly CallResult[]): number {
  return examples.reduce((limit, { steps = 0, problem }) => (problem ? limit : Math.max(limit, 20 * steps)), 300_000);
}
