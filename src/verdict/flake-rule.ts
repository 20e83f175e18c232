import type { Failure, Mismatch } from "../model/failure.js";
import { alike, differences, NOTHING_OBSERVED, type Observation } from "../model/observation.js";
import type { Run } from "../model/run.js";
import { listOf } from "../text/phrases.js";

export type Result = "pass" | "skipped" | Failure;

const FLAKE_REMEDY = "do not run it again until it passes: fix what varies and commit, or tell the operator";

export function flake(cause: string, mismatch?: Mismatch): Failure {
  return { kind: "flake", cause, remedy: FLAKE_REMEDY, ...(mismatch && { mismatch }) };
}

/** A first run that differs from the baseline proves nothing until a second one agrees with it. */
export function needsConfirming(expect: Observation, runs: readonly Run[]): boolean {
  const seen = runs[0]?.seen;
  return runs.length === 1 && seen !== undefined && !alike(expect, seen);
}

/** The flake rule. */
export function judgeRuns(expect: Observation, runs: readonly Run[]): Result {
  const broken = runs.find((run) => run.failure)?.failure;
  if (broken) return broken;
  const [first, second] = runs.map((run) => run.seen);
  if (!first) return "skipped";
  if (alike(expect, first)) return "pass";
  if (!second) return "skipped";

  const mismatch = { expect, got: first };
  const sameWrongExit = first.exit === second.exit && first.exit !== expect.exit;
  if (alike(first, second) || sameWrongExit) return behaviorChange(expect, first);
  const then = alike(expect, second) ? "matched the baseline" : "gave a third result";
  return flake(`${whatChanged(expect, first)}, but a second run ${then}`, mismatch);
}

function behaviorChange(expect: Observation, got: Observation): Failure {
  const remedy = "revert or fix the change that caused it (`vise verify` shows the diff)";
  return { kind: "behavior", cause: whatChanged(expect, got), remedy, mismatch: { expect, got } };
}

/** Recording has no baseline to compare with: its two passes must agree with each other. */
export function judgePasses(runs: readonly Run[]): Result {
  const broken = runs.find((run) => run.failure)?.failure;
  if (broken) return broken;
  const [first, second] = runs.map((run) => run.seen);
  if (!first || !second) return "skipped";
  if (alike(first, second)) return "pass";
  return {
    ...flake(`${whatChanged(first, second)} between the two passes`, { expect: first, got: second }),
    remedy: "make it print the same bytes every time, then record again",
  };
}

/** How a recording's two passes disagreed, if they did. */
export function flakeOf(runs: readonly Run[]): Failure | undefined {
  const result = judgePasses(runs);
  return typeof result !== "string" && result.kind === "flake" ? result : undefined;
}

export function whatChanged(before: Observation, after: Observation): string {
  const labels = differences(before, after).map((difference) =>
    difference.channel === "exit" ? `exit code (${difference.before} to ${difference.after})` : difference.label,
  );
  return `${listOf(labels)} changed`;
}

/**
 * A test's retries and repeats make several attempts in one process, and together they are one run. Retrying until it
 * matches is a flake. While recording there is nothing to match, and the attempts must agree with each other.
 */
export function judgeAttempts(expect: Observation | undefined, attempts: readonly Observation[]): Run {
  const [first = NOTHING_OBSERVED] = attempts;
  const reference = expect ?? first;
  const odd = attempts.find((attempt) => !alike(reference, attempt));
  if (!odd || !attempts.some((attempt) => alike(reference, attempt))) return { seen: first };
  const mismatch = { expect: reference, got: odd };
  return { failure: flake(`${whatChanged(reference, odd)} in only some of its test's attempts`, mismatch) };
}
