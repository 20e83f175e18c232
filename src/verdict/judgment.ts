import { type Failure, repairable } from "../model/failure.js";
import { differences, gravity } from "../model/observation.js";
import { listOf } from "../text/phrases.js";
import type { Result } from "./flake-rule.js";
import type { MetricDelta } from "./metrics.js";
import { byPrecedence, GREEN, RULINGS, type Ruling } from "./precedence.js";

export interface Counts {
  declared: number;
  pass: number;
  behavior: number;
  flaky: number;
  harness: number;
  metric: number;
  unmet: number;
  skipped: number;
}

export interface Judgment extends Ruling {
  counts: Counts;
  results: ReadonlyMap<string, Result>;
  /** By id or failure key, the deciding failure first. */
  failures: ReadonlyMap<string, Failure>;
  metrics: ReadonlyMap<string, MetricDelta>;
}

const NO_COUNTS: Counts = { declared: 0, pass: 0, behavior: 0, flaky: 0, harness: 0, metric: 0, unmet: 0, skipped: 0 };

/** For `record --new` where the baseline lacks nothing. A gate that judged nothing is never green. */
export const NOTHING_TO_RECORD: Judgment = {
  ...GREEN,
  counts: NO_COUNTS,
  results: new Map(),
  failures: new Map(),
  metrics: new Map(),
};

/** Adds up the results. A fault under a probe's id counts against that probe; any other concerns the run as a whole. */
export function conclude(
  judged: ReadonlyMap<string, Result>,
  faults: ReadonlyMap<string, Failure>,
  metrics: ReadonlyMap<string, MetricDelta> = new Map(),
): Judgment {
  const results = new Map<string, Result>();
  const failures = new Map([...faults].filter(([key]) => !judged.has(key)));
  const skipped: string[] = [];
  let pass = 0;
  for (const [id, own] of judged) {
    const result = graver(own, faults.get(id));
    results.set(id, result);
    if (result === "pass") pass++;
    else if (result === "skipped") skipped.push(id);
    else failures.set(id, result);
  }

  // The last line of defence against a false green: whatever the caller forgot to run, it did not pass.
  if (failures.size === 0 && (skipped.length > 0 || pass === 0)) {
    failures.set("@incomplete", repairable(`never judged: ${listOf(skipped) || "anything"}`, "run `vise gate` again"));
  }

  const weigh = ({ mismatch }: Failure): number =>
    mismatch ? gravity(differences(mismatch.expect, mismatch.got).map(({ channel }) => channel)) : 0;
  const ranked = [...failures]
    .map(([id, failure]) => ({ id, failure, weight: weigh(failure) }))
    .sort((a, b) => byPrecedence(a.failure, b.failure) || a.weight - b.weight)
    .map(({ id, failure }) => [id, failure] as const);
  const counts = { ...NO_COUNTS, declared: judged.size, pass, skipped: skipped.length };
  for (const [, { kind }] of ranked) {
    const failureClass = RULINGS[kind].class;
    counts[failureClass === "flake" ? "flaky" : failureClass]++;
  }
  const { exit, verdict, action } = ranked[0] ? RULINGS[ranked[0][1].kind] : GREEN;
  return { exit, verdict, action, counts, results, failures: new Map(ranked), metrics };
}

/** For a run narrowed on purpose. It is never green, and may even have judged nothing. */
export function concludePart(
  judged: ReadonlyMap<string, Result>,
  faults: ReadonlyMap<string, Failure>,
  declared: number,
): Judgment {
  const part = conclude(judged, faults);
  const counts = { ...part.counts, declared, skipped: part.counts.skipped + declared - judged.size };
  if (part.exit !== 0 && judged.size + faults.size > 0) return { ...part, counts };
  return { ...part, ...GREEN, verdict: "partial", counts: { ...counts, harness: 0 }, failures: new Map() };
}

function graver(result: Result, fault: Failure | undefined): Result {
  return fault && (typeof result === "string" || byPrecedence(fault, result) <= 0) ? fault : result;
}
