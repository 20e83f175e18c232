import { type Failure, forOperator } from "../model/failure.js";
import { listOf } from "../text/phrases.js";

/** What the rerun limit needs to know of an earlier judgment. */
export interface PastJudgment {
  verdict: string;
  counts: { flaky: number };
  flaky?: readonly string[] | undefined;
  /** Present when not everything ran: the once-flaky ids that this judgment did reach a result on. */
  settled?: readonly string[] | undefined;
}

const TRIES = 2;

/** The flaky judgments that no green or red verdict has covered since. `history` is one commit and lock, newest first. */
export function openFlakes(history: Iterable<PastJudgment>): PastJudgment[] {
  const open: PastJudgment[] = [];
  const settled = new Set<string>();
  for (const past of history) {
    if (["green", "partial", "red"].includes(past.verdict)) {
      if (!past.settled) break;
      for (const id of past.settled) settled.add(id);
    } else if (past.flaky?.length) {
      // The journal cuts a long list short, and ids that it does not name cannot have been settled one by one.
      const covered = past.flaky.length >= past.counts.flaky && past.flaky.every((id) => settled.has(id));
      if (!covered) open.push(past);
    }
  }
  return open;
}

export function flakyIds(judgments: readonly PastJudgment[]): string[] {
  return [...new Set(judgments.flatMap(({ flaky }) => flaky ?? []))];
}

/** Without a limit, a flaky probe could be run until it passes. */
export function rerunRefusal(open: readonly PastJudgment[]): Failure | undefined {
  if (open.length < TRIES) return undefined;
  return forOperator(
    `two judgments of this commit were flaky (${listOf(flakyIds(open))}), so a third is refused`,
    "commit the fix for the flake, or ask the operator",
  );
}
