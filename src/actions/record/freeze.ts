import { compareBaselines } from "../../diff/baselines.js";
import type { Metric } from "../../manifest/expand.js";
import type { Baseline, Declaration, FrozenMetric, FrozenProbe } from "../../model/baseline.js";
import { type Failure, forOperator } from "../../model/failure.js";
import { alike, isCallResult } from "../../model/observation.js";
import { CURRENT_RULES } from "../../model/rules.js";
import type { Results } from "../../run/results.js";
import { listOf } from "../../text/phrases.js";
import { NODE_MAJOR } from "../../util/platform.js";
import { probeDrift } from "../../verdict/drift.js";
import { judgeOpenPin, type PinTally, tallyPins } from "../../verdict/pins.js";

interface Circumstances {
  commit: string;
  /** A pin is accepted only at a commit that really holds the code that met it. */
  clean: boolean;
  previous: Baseline | undefined;
}

export function freezeProbes(
  probes: ReadonlyMap<string, Declaration>,
  { runs }: Results,
  { commit, clean, previous }: Circumstances,
): Map<string, FrozenProbe> {
  const frozen = new Map<string, FrozenProbe>();
  for (const [id, probe] of probes) {
    const { runHash, deps, source, pin } = probe;
    const seen = runs.get(id)?.[0]?.seen;
    const observation = pin?.expected ?? seen;
    if (!observation) continue;
    const before = previous?.probes.get(id);
    const unchanged =
      before && !probeDrift(probe, before) && alike(before.observation, observation) ? before : undefined;
    const accepted = unchanged?.pin?.accepted || (clean && seen !== undefined && alike(observation, seen));
    const recordedCommit = unchanged?.recordedCommit ?? commit;
    frozen.set(id, {
      runHash,
      rules: CURRENT_RULES,
      deps,
      source,
      pin: pin && { specs: pin.specs, accepted },
      recordedCommit,
      ...(isCallResult(observation.value) && { node: unchanged?.node ?? NODE_MAJOR }),
      observation,
    });
  }
  return frozen;
}

export function freezeMetrics(metrics: Iterable<Metric>, { readings }: Results): Map<string, FrozenMetric> {
  const frozen = new Map<string, FrozenMetric>();
  for (const { id, runHash } of metrics) {
    const measurement = readings.get(id)?.[0]?.seen;
    if (measurement) frozen.set(id, { runHash, ...measurement });
  }
  return frozen;
}

/** Where the pins of a recording stand, if it has any. */
export function pinsOf({ probes }: Baseline, { runs }: Results): PinTally | undefined {
  const pins = [...probes].filter(([id, { pin }]) => pin && runs.has(id));
  if (pins.length === 0) return undefined;
  const results = new Map(pins.map(([id, { observation }]) => [id, judgeOpenPin(observation, runs.get(id) ?? [])]));
  return tallyPins(new Map(pins.map(([id, { pin }]) => [id, pin?.accepted === true])), { results });
}

/** The old baseline, with the candidate's entries for these ids alone. An id that the candidate lacks is removed. */
export function amend(old: Baseline, candidate: Baseline, ids: ReadonlySet<string>): Baseline {
  const merge = <Entry>(kept: ReadonlyMap<string, Entry>, fresh: ReadonlyMap<string, Entry>): Map<string, Entry> =>
    new Map([...[...kept].filter(([id]) => !ids.has(id)), ...[...fresh].filter(([id]) => ids.has(id))]);
  return { ...old, probes: merge(old.probes, candidate.probes), metrics: merge(old.metrics, candidate.metrics) };
}

/** Entries that were recorded in two environments would not make one baseline. */
export function unlessSameEnvironment(
  old: Baseline,
  fingerprint: Baseline["fingerprint"],
  flag: string,
): Failure | undefined {
  const moved = compareBaselines(old, { ...old, fingerprint }).map(({ id, summary }) => `${id}: ${summary}`);
  if (moved.length === 0) return undefined;
  return forOperator(
    `${flag} cannot record in an environment that has moved (${listOf(moved)})`,
    "restore it, or record everything",
  );
}
