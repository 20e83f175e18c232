// What the search learns from running one input. A scenario adds whatever else it needs to its own trials.

/** One thing that a run can do, such as taking a branch. The search only tells features apart. */
export type Feature = string | number;

export interface Trial<Input = unknown> {
  input: Input;
  /** Without it, the input is not varied further. */
  reach?: Reach | undefined;
  /** Each way in which it meets the goal: how the sides differed, or what a baseline would gain by it. */
  symptoms: readonly string[];
  /** Its way through the changed code, which tells apart two faults with one symptom. */
  path?: readonly Feature[];
  /** No caller is known to give such an input, so any other that shows as much is preferred. */
  isOutOfContract?: boolean;
}

export interface Reach {
  features: readonly Feature[];
  /** Those of the features that lie in changed code. */
  changed: readonly Feature[];
  /** The test or the function that the input runs. */
  family: string;
  /** How likely its edits are to matter, and what running it costs. Each may be in any unit. */
  promise: number;
  cost: number;
}
