import fc from "fast-check";
import { expect, test } from "vitest";
import { joinBaselines } from "../../src/merge/baselines.js";
import { DISPUTED } from "../../src/model/baseline.js";

const IDS = ["a", "b", "c", "constructor", "api:f(1)"];
const entry = (exit, recordedCommit) => ({
  runHash: "run",
  rules: 2,
  deps: new Map(),
  recordedCommit,
  observation: { exit, files: new Map() },
});
const baselineOf = (exits, commit, os = "linux") => ({
  fingerprint: { os },
  probes: new Map(IDS.flatMap((id, at) => (exits[at] === null ? [] : [[id, entry(exits[at], commit)]]))),
  metrics: new Map(),
  protected: new Map(),
});
const exits = fc.array(fc.constantFrom(null, 0, 1, 2), { minLength: IDS.length, maxLength: IDS.length });

test("a merge loses nothing that either side added or changed, and invents nothing", () => {
  const property = fc.property(exits, exits, exits, (base, ours, theirs) => {
    const sides = { base: baselineOf(base, "b"), ours: baselineOf(ours, "o"), theirs: baselineOf(theirs, "t") };
    const { baseline, disputed } = joinBaselines(sides);
    expect(IDS).toEqual(expect.arrayContaining([...baseline.probes.keys()]));
    for (const [at, id] of IDS.entries()) {
      const changes = new Set([ours[at], theirs[at]].filter((exit) => exit !== base[at]));
      const joined = baseline.probes.get(id);
      expect([disputed.includes(id), joined?.runHash === DISPUTED]).toEqual([changes.size === 2, changes.size === 2]);
      if (changes.size === 2) continue;
      expect(joined?.observation.exit ?? null).toBe(changes.size === 1 ? [...changes][0] : base[at]);
      expect([sides.ours.probes.get(id), sides.theirs.probes.get(id)]).toContain(joined);
    }
    expect(joinBaselines(sides, baseline).baseline).toEqual(baseline);
  });
  fc.assert(property, { seed: 16, numRuns: 2000 });
});

test("a disputed environment, metric and protected file are named until they are recorded again", () => {
  const side = (name) => ({
    ...baselineOf([0, 0, 0, 0, 0], "c", name),
    metrics: new Map([["size", { runHash: "run", value: name.length }]]),
    protected: new Map([["spec.md", name]]),
  });
  const sides = { base: side("old"), ours: side("ours"), theirs: side("theirs") };
  const { baseline, disputed } = joinBaselines(sides);
  expect(disputed).toEqual(["fingerprint", "size", "@protect spec.md"]);
  expect([baseline.fingerprint.os, baseline.metrics.get("size").runHash, baseline.protected.get("spec.md")]).toEqual([
    "old",
    DISPUTED,
    DISPUTED,
  ]);
  expect(joinBaselines(sides, baseline)).toEqual({ baseline, disputed });
  expect(joinBaselines(sides, side("recorded"))).toEqual({ baseline: side("recorded"), disputed: [] });
});
