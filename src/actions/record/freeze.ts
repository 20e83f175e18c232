import type { Metric } from "../../manifest/expand.js";
import type { Baseline, Declaration, FrozenMetric, FrozenProbe } from "../../model/baseline.js";
import { alike } from "../../model/observation.js";
import { probeDrift } from "../../verdict/drift.js";
import { judgeOpenPin, type PinTally, tallyPins } from "../../verdict/pins.js";
import type { Passes } from "../passes.js";

interface Circumstances {
  commit: string;
  /** A pin is accepted only at a commit that really holds the code that met it. */
  clean: boolean;
  previous: Baseline | undefined;
}

export function freezeProbes(
  probes: ReadonlyMap<string, Declaration>,
  { runs }: Passes,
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
    frozen.set(id, { runHash, deps, source, pin: pin && { specs: pin.specs, accepted }, recordedCommit, observation });
  }
  return frozen;
}

export function freezeMetrics(metrics: Iterable<Metric>, { readings }: Passes): Map<string, FrozenMetric> {
  const frozen = new Map<string, FrozenMetric>();
  for (const { id, runHash } of metrics) {
    const measurement = readings.get(id)?.[0]?.seen;
    if (measurement) frozen.set(id, { runHash, ...measurement });
  }
  return frozen;
}

/** Where the pins of a recording stand, if it has any. */
export function pinsOf({ probes }: Baseline, { runs }: Passes): PinTally | undefined {
  const pins = [...probes].filter(([id, { pin }]) => pin && runs.has(id));
  if (pins.length === 0) return undefined;
  const results = new Map(pins.map(([id, { observation }]) => [id, judgeOpenPin(observation, runs.get(id) ?? [])]));
  return tallyPins(new Map(pins.map(([id, { pin }]) => [id, pin?.accepted === true])), { results });
}
