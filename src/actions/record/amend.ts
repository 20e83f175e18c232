import { compareBaselines } from "../../diff/baselines.js";
import type { Baseline } from "../../model/baseline.js";
import { type Failure, forOperator } from "../../model/failure.js";
import { listOf } from "../../text/phrases.js";

/** The old baseline, with the candidate's entries for these ids alone. An id that the candidate lacks is removed. */
export function amend(old: Baseline, candidate: Baseline, ids: ReadonlySet<string>): Baseline {
  const merge = <Entry>(kept: ReadonlyMap<string, Entry>, fresh: ReadonlyMap<string, Entry>): Map<string, Entry> =>
    new Map([...[...kept].filter(([id]) => !ids.has(id)), ...[...fresh].filter(([id]) => ids.has(id))]);
  return { ...old, probes: merge(old.probes, candidate.probes), metrics: merge(old.metrics, candidate.metrics) };
}

/** Entries that were recorded in two environments would not make one baseline. */
export function unlessSameEnvironment(old: Baseline, fingerprint: Baseline["fingerprint"]): Failure | undefined {
  const moved = compareBaselines(old, { ...old, fingerprint }).map(({ id, summary }) => `${id}: ${summary}`);
  if (moved.length === 0) return undefined;
  return forOperator(
    `--probe cannot record in an environment that has moved (${listOf(moved)})`,
    "restore it, or record everything",
  );
}
