import type { Baseline, Declaration, FrozenProbe, MetricDeclaration, Platform } from "../model/baseline.js";
import { type Failure, forOperator, NOT_RECORDED, RECORD_NEW, RESTORE_OR_RECORD } from "../model/failure.js";
import type { Run } from "../model/run.js";
import { listOf } from "../text/phrases.js";
import { definitionDrift, probeDrift } from "./drift.js";
import { judgePasses, judgeRuns, type Result } from "./flake-rule.js";
import { conclude, concludePart, type Judgment } from "./judgment.js";
import { deltaOf, judgeMetricPasses, judgeReadings, type MetricDelta, type Reading } from "./metrics.js";
import { moveFailures } from "./move-failures.js";
import { judgeOpenPin } from "./pins.js";

/** Everything that a verdict may depend on. */
export interface Evidence {
  baseline: Baseline | undefined;
  platform: Platform;
  /** The major version of the Node that runs the calls. */
  node?: number | undefined;
  /** How the fingerprint differs from the recorded one, where the probes were replayed all the same. */
  toolChanges?: readonly string[] | undefined;
  probes: ReadonlyMap<string, Declaration>;
  metrics: ReadonlyMap<string, MetricDeclaration>;
  /** The ids asked for by name. Nothing else narrows a judgment. */
  selection?: ReadonlySet<string> | undefined;
  /** The selection came from narrowing a test run: the rest still counts, as not run, and the best verdict is partial. */
  narrowed?: boolean;
  /** Test files may hold more probes, but have not run. */
  unsearched?: boolean;
  runs: ReadonlyMap<string, readonly Run[]>;
  readings: ReadonlyMap<string, readonly Reading[]>;
  /** What went wrong around the runs, by probe id or failure key. */
  faults: ReadonlyMap<string, Failure>;
}

type Surroundings = Pick<Evidence, "platform" | "toolChanges">;

export const UNRECORDED: Failure = {
  kind: "unrecorded",
  cause: "there is no baseline",
  remedy: "ask the operator to run `vise record`; if vise.lock was deleted, restore it from git instead",
};

const NO_PROBES = forOperator(
  "no probes are declared",
  "the operator must add a [[probe]] to vise.toml, or a probe() to a test file",
);

/** The one judge. The CLI, the API and every other face of vise gather evidence and call this. */
export function judge(evidence: Evidence): Judgment {
  const { baseline, selection } = evidence;
  const faults = new Map(evidence.faults);
  if (!baseline) faults.set("vise.lock", UNRECORDED);

  const results = new Map<string, Result>();
  const ids = [...(selection ?? everyId(evidence.probes, baseline?.probes))];
  // `record --new` refuses in another environment, and while a probe is gone: a new one may be that probe renamed.
  const hasMoved =
    Boolean(evidence.toolChanges?.length) ||
    ["fingerprint", "@setup", "@vitest"].some((key) => faults.get(key)?.kind === "operator");
  const remedy = !hasMoved && ids.every((id) => evidence.probes.has(id)) ? RECORD_NEW : RESTORE_OR_RECORD;
  for (const id of ids) {
    const runs = evidence.runs.get(id) ?? [];
    const [probe, frozen] = [evidence.probes.get(id), baseline?.probes.get(id)];
    results.set(id, !baseline ? "skipped" : frozen ? judgeProbe(probe, frozen, runs) : notRecorded(runs[0], remedy));
  }
  if (baseline && ids.some((id) => !baseline.probes.has(id))) {
    // A narrowed run has not looked for the other probes, so they are not gone.
    const judged = new Map([...baseline.probes].filter(([id]) => results.has(id) || evidence.probes.has(id)));
    for (const [id, failure] of moveFailures(judged, evidence.probes, evidence.runs)) {
      if (results.has(id)) results.set(id, failure);
    }
  }
  if (results.size === 0 && !evidence.narrowed && !evidence.unsearched) faults.set("manifest", NO_PROBES);

  const deltas = new Map<string, MetricDelta>();
  for (const id of selection ? [] : everyId(evidence.metrics, baseline?.metrics)) {
    const result = baseline ? judgeMetric(id, evidence, baseline) : "skipped";
    results.set(id, result);
    const delta = baseline && measuredDelta(id, evidence, baseline);
    if (delta && (result === "pass" || (result !== "skipped" && result.kind === "metric"))) deltas.set(id, delta);
  }

  for (const [id, result] of results) {
    if (!baseline || typeof result === "string") continue;
    const failure = acrossNodes(result, baseline.probes.get(id)?.node, evidence.node);
    results.set(id, acrossEnvironments(failure, baseline, evidence));
  }
  if (!evidence.narrowed) return conclude(results, faults, deltas);
  const declared = everyId(evidence.probes, baseline?.probes).size + everyId(evidence.metrics, baseline?.metrics).size;
  return concludePart(results, faults, declared);
}

/** A recording has no baseline to meet, but for its pins. It is green when its two passes agree. */
export function judgeRecording(evidence: Omit<Evidence, "platform">): Judgment {
  const { probes, metrics, runs, readings } = evidence;
  const results = new Map<string, Result>();
  for (const [id, probe] of probes) {
    results.set(id, judgeRecorded(probe, evidence.baseline?.probes.get(id), runs.get(id) ?? []));
  }
  // A selected id that is no longer declared is being removed.
  for (const id of evidence.selection ?? []) if (!results.has(id)) results.set(id, "pass");
  for (const id of metrics.keys()) results.set(id, judgeMetricPasses(readings.get(id) ?? []));
  const isEmpty = probes.size + (evidence.selection?.size ?? 0) + evidence.faults.size === 0;
  const judgment = conclude(results, isEmpty ? new Map([["manifest", NO_PROBES]]) : evidence.faults);
  if (judgment.exit !== 0) return judgment;

  // An unmet pin does not fail a recording, but it is no pass either.
  const unmet = [...probes].filter(
    ([id, { pin }]) => pin?.expected && judgeOpenPin(pin.expected, runs.get(id) ?? []) !== "pass",
  ).length;
  return { ...judgment, counts: { ...judgment.counts, pass: judgment.counts.pass - unmet, unmet } };
}

/** What the gate would say of a probe if a second run confirmed this one. A test has only its own run to go by. */
export function judgeSingleRun(
  id: string,
  probe: Declaration,
  run: Run,
  { baseline, ...here }: Surroundings & { baseline: Baseline },
): Failure | undefined {
  const frozen = baseline.probes.get(id);
  const remedy = here.toolChanges?.length ? RESTORE_OR_RECORD : RECORD_NEW;
  const result = frozen ? judgeProbe(probe, frozen, [run, run]) : notRecorded(run, remedy);
  return typeof result === "string" ? undefined : acrossEnvironments(result, baseline, here);
}

/** An unmet pin is recorded as it is stated. An accepted one must still be met: recording cannot excuse breaking it. */
function judgeRecorded(probe: Declaration, before: FrozenProbe | undefined, runs: readonly Run[]): Result {
  const expected = probe.pin?.expected;
  if (!expected) return judgePasses(runs);
  const result = judgeOpenPin(expected, runs);
  if (typeof result !== "string" && result.kind !== "unmet") return result;
  if (runs.length < 2) return "skipped";
  return result !== "pass" && before?.pin?.accepted && !probeDrift(probe, before) ? judgeRuns(expected, runs) : "pass";
}

function everyId(declared: ReadonlyMap<string, unknown>, recorded?: ReadonlyMap<string, unknown>): Set<string> {
  return new Set([...declared.keys(), ...(recorded?.keys() ?? [])]);
}

function notRecorded(run: Run | undefined, remedy: string): Failure {
  return { ...forOperator(NOT_RECORDED, remedy), ...(run?.seen && { observed: run.seen }) };
}

function judgeProbe(probe: Declaration | undefined, frozen: FrozenProbe, runs: readonly Run[]): Result {
  const drift = probeDrift(probe, frozen);
  if (drift) return drift;
  return (frozen.pin && !frozen.pin.accepted ? judgeOpenPin : judgeRuns)(frozen.observation, runs);
}

function judgeMetric(id: string, { metrics, readings }: Evidence, baseline: Baseline): Result {
  const [declared, frozen] = [metrics.get(id), baseline.metrics.get(id)];
  const drift = definitionDrift(declared, frozen);
  return drift ?? (declared && frozen ? judgeReadings(declared, frozen, readings.get(id) ?? []) : "skipped");
}

function measuredDelta(id: string, { metrics, readings }: Evidence, baseline: Baseline): MetricDelta | undefined {
  const [declared, frozen, measured] = [metrics.get(id), baseline.metrics.get(id), readings.get(id)?.[0]?.seen];
  return declared && frozen && measured && deltaOf(declared, frozen.value, measured.value);
}

/** On another platform or with other tools a mismatch may be their doing, so the change cannot be blamed for it. */
function acrossEnvironments(
  failure: Failure,
  baseline: Baseline,
  { platform, toolChanges = [] }: Surroundings,
): Failure {
  if (failure.kind !== "behavior" && failure.kind !== "metric") return failure;
  if (toolChanges.length === 0) return acrossPlatforms(failure, baseline, platform);
  return {
    ...failure,
    kind: "operator",
    cause: `${acrossPlatforms(failure, baseline, platform).cause}, and the tools differ from the recorded ones: ${listOf(toolChanges)}`,
    remedy: "ask the operator whether the change or the environment is the cause, or gate with the recorded tools",
  };
}

/** It stays red, since Node's version is seldom the cause. */
function acrossNodes(failure: Failure, recordedOn: number | undefined, runningOn: number | undefined): Failure {
  if (failure.kind !== "behavior" || !recordedOn || !runningOn || recordedOn === runningOn) return failure;
  return {
    ...failure,
    cause: `${failure.cause} (it was recorded on Node ${recordedOn}, and this is Node ${runningOn})`,
    remedy: `gate on Node ${recordedOn}; if it fails there too, ${failure.remedy}`,
  };
}

function acrossPlatforms(failure: Failure, { fingerprint }: Baseline, platform: Platform): Failure {
  const [recordedOn, runningOn] = [fingerprint, platform].map(({ os, arch }) => `${os}/${arch}`);
  if (recordedOn === runningOn) return failure;
  return {
    ...failure,
    kind: "operator",
    cause: `${failure.cause}, but the baseline is from ${recordedOn} and this is ${runningOn}`,
    remedy: `ask the operator whether the change or the platform is the cause, or gate on ${recordedOn}`,
  };
}
