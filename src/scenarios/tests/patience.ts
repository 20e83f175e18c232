// For how long a test run may go without starting or ending anything.

export interface RunState {
  hasBegun: boolean;
  /** How many scenarios are under way. */
  running: number;
}

/** In seconds. */
export type Patience = (state: RunState) => number;

const USUAL_SECONDS = 60;
/** Before its first test, a script may be building. No run gets more than that. */
const LARGEST_FACTOR = 5;
/** More tests than this at once share the machine, and then all end late. */
const FEW_AT_ONCE = 10;
/** Once the old side has shown what the tests take, the new side is given this much more. */
const [LEAST_SECONDS, SLOWDOWN] = [10, 5];

/** `longestSeconds` is the longest silence of the old side's runs, once there has been one. */
export function patienceFor({ hasBegun, running }: RunState, longestSeconds?: number, usual = USUAL_SECONDS): number {
  if (!hasBegun) return LARGEST_FACTOR * usual;
  if (longestSeconds === undefined) return usual * Math.min(LARGEST_FACTOR, Math.max(1, running / FEW_AT_ONCE));
  return Math.max(Math.min(LEAST_SECONDS, usual), SLOWDOWN * longestSeconds);
}
