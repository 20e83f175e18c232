import { NOTHING_OBSERVED, type Observation } from "./observation.js";

/**
 * Why something is not green. The kind decides the class, the exit code and the next action; see precedence.ts.
 * `unrecorded`, `usage`, `operator` and `repairable` are all harness failures, told apart by who must act.
 */
export type FailureKind =
  "unrecorded" | "usage" | "operator" | "repairable" | "flake" | "behavior" | "unmet" | "metric";

export interface Mismatch {
  expect: Observation;
  got: Observation;
}

export interface Failure {
  kind: FailureKind;
  cause: string;
  remedy: string;
  mismatch?: Mismatch;
  /** What a probe gave that has no entry to be compared with. */
  observed?: Observation;
  /** The probe's old id and its new one. Both fail. */
  move?: { from: string; to: string };
  /** The end of what a failed command printed. */
  output?: readonly string[];
  /** A program that is not written yet fails like this: a timeout, exit 127 or a missing artifact. */
  unbuilt?: true;
  /** Lines to paste into a noisy probe. */
  rules?: string;
}

export const RESTORE_OR_RECORD = "undo that change, or ask the operator to review it with `vise record --preview`";

export const NOT_RECORDED = "declared, but not in the baseline";
export const RECORD_NEW = "ask the operator to freeze what is new with `vise record --new`, or undo that change";

/** The two sides of a failure's diff. A probe that is not recorded yet is shown against nothing. */
export function sidesOf({ mismatch, observed }: Failure): Mismatch | undefined {
  return mismatch ?? (observed && { expect: NOTHING_OBSERVED, got: observed });
}

/** A failure whose repair is in one of the operator's files, or in the machine. */
export function forOperator(cause: string, remedy: string): Failure {
  return { kind: "operator", cause, remedy };
}

/** A failure that the agent can repair. */
export function repairable(cause: string, remedy: string): Failure {
  return { kind: "repairable", cause, remedy };
}

/** Thrown where a command cannot go on. It becomes the reply's only failure, under `key`. */
export class Refusal extends Error {
  constructor(
    readonly key: string,
    readonly failure: Failure,
  ) {
    super(failure.cause);
  }
}

export function misuse(command: string, cause: string, remedy: string): Refusal {
  return new Refusal(command, { kind: "usage", cause, remedy });
}
