export const linux = { os: "linux", arch: "amd64" };
export const declared = { runHash: "definition", deps: new Map([["in.txt", "input"]]) };
export const printed = (stdout, exit = 0) => ({ exit, stdout: { hash: stdout, large: false }, files: new Map() });
export const ran = (...observations) => observations.map((seen) => ({ seen }));
export const map = (object) => new Map(Object.entries(object));

/** Evidence on a baseline in which every probe printed "old" and the metric "size" was 10. */
export function evidence(runs, overrides = {}) {
  const ids = Object.keys(runs);
  const frozen = { ...declared, recordedCommit: "c", observation: printed("old") };
  return {
    baseline: { fingerprint: linux, probes: new Map(ids.map((id) => [id, frozen])), metrics: new Map() },
    platform: linux,
    probes: new Map(ids.map((id) => [id, declared])),
    metrics: new Map(),
    runs: map(runs),
    readings: new Map(),
    faults: new Map(),
    ...overrides,
  };
}

export function withMetric(values, definition = {}, toolVersion = "v1") {
  const base = evidence({ a: ran(printed("old")) });
  base.baseline.metrics.set("size", { runHash: "m", value: 10, toolVersion: "v1" });
  base.metrics.set("size", { runHash: "m", direction: "down", enforce: "no-regress", ...definition });
  base.readings.set("size", ran(...values.map((value) => ({ value, toolVersion }))));
  return base;
}

export const broke = (kind = "repairable", more = {}) => ({
  failure: { kind, cause: "it broke", remedy: "mend it", ...more },
});

/** A result as one line: `pass`, `skipped`, or its kind, cause and remedy. */
export const said = (result) =>
  typeof result === "object" ? `${result.kind}: ${result.cause}; ${result.remedy}` : result;
