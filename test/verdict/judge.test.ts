import { describe, expect, test } from "vitest";
import { judge } from "../../src/verdict/judge.js";
import { conclude } from "../../src/verdict/judgment.js";
import { openFlakes, rerunRefusal } from "../../src/verdict/rerun-limit.js";

const linux = { os: "linux", arch: "amd64" };
const declared = { runHash: "definition", deps: new Map([["in.txt", "input"]]) };
const printed = (stdout, exit = 0) => ({ exit, stdout: { hash: stdout, large: false }, files: new Map() });
const ran = (...observations) => observations.map((seen) => ({ seen }));
const map = (object) => new Map(Object.entries(object));

/** Evidence on a baseline in which every probe printed "old" and the metric "size" was 10. */
function evidence(runs, overrides = {}) {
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

function withMetric(values, definition = {}, toolVersion = "v1") {
  const base = evidence({ a: ran(printed("old")) });
  base.baseline.metrics.set("size", { runHash: "m", value: 10, toolVersion: "v1" });
  base.metrics.set("size", { runHash: "m", direction: "down", enforce: "no-regress", ...definition });
  base.readings.set("size", ran(...values.map((value) => ({ value, toolVersion }))));
  return base;
}

describe("precedence", () => {
  const order = [
    ["unrecorded", 4, "indeterminate", "record_first"],
    ["operator", 2, "indeterminate", "human"],
    ["repairable", 2, "indeterminate", "fix_probe"],
    ["flake", 3, "indeterminate", "quarantine_ack"],
    ["behavior", 1, "red", "revert"],
    ["unmet", 6, "red", "build"],
    ["metric", 5, "red", "revert"],
  ];

  test("in every combination of failures, the gravest decides and all are kept", () => {
    for (let subset = 1; subset < 2 ** order.length; subset++) {
      const present = order.filter((_, bit) => subset & (1 << bit));
      const faults = new Map(present.toReversed().map(([kind]) => [kind, { kind, cause: "", remedy: "" }]));
      const { exit, verdict, action, failures } = judge(evidence({ a: ran(printed("old")) }, { faults }));
      expect([exit, verdict, action]).toEqual(present[0].slice(1));
      expect([...failures.keys()]).toEqual(present.map(([kind]) => kind));
    }
  });

  test("a flake outranks a behavior change, and drift outranks both", () => {
    const runs = { changed: ran(printed("new"), printed("new")), flaky: ran(printed("new"), printed("old")) };
    expect(judge(evidence(runs))).toMatchObject({ exit: 3, counts: { behavior: 1, flaky: 1, pass: 0, declared: 2 } });
    const drifted = evidence(runs);
    drifted.probes.set("new", declared);
    expect(judge(drifted)).toMatchObject({ exit: 2, action: "human", counts: { harness: 1, declared: 3 } });
  });

  test("the operator's failure wins over a repairable one on the same probe", () => {
    const probes = map({ a: { ...declared, runHash: "edited" } });
    const faults = map({ a: { kind: "repairable", cause: "", remedy: "" } });
    expect(judge(evidence({ a: [] }, { probes, faults })).action).toBe("human");
  });

  test("no baseline outranks having no probes", () => {
    const { exit, failures } = judge(evidence({}, { baseline: undefined }));
    expect([exit, ...failures.keys()]).toEqual([4, "vise.lock", "manifest"]);
  });
});

test.each([
  ["a match", 0, ran(printed("old"))],
  ["the same new output twice", 1, ran(printed("new"), printed("new"))],
  ["the same wrong exit twice, with other output", 1, ran(printed("x", 1), printed("y", 1))],
  ["the right exit twice, with other output", 3, ran(printed("x"), printed("y"))],
  ["two wrong exits", 3, ran(printed("old", 1), printed("old", 2))],
  ["a mismatch, then a match", 3, ran(printed("new"), printed("old"))],
  ["a mismatch that was never confirmed", 2, ran(printed("new"))],
  ["a probe that never ran", 2, []],
  ["a confirming run that broke", 2, [...ran(printed("new")), { failure: { kind: "repairable" } }]],
])("%s is exit %i", (_name, exit, runs) => {
  expect(judge(evidence({ fine: ran(printed("old")), a: runs })).exit).toBe(exit);
});

test("a changed input is the agent's to repair, even if the output matches", () => {
  const probes = map({ a: { ...declared, deps: map({ "in.txt": "edited" }) } });
  expect(judge(evidence({ a: ran(printed("old")) }, { probes }))).toMatchObject({ exit: 2, action: "fix_probe" });
});

test("only a selection narrows the denominator", () => {
  const both = evidence({ a: ran(printed("old")), gone: [] });
  both.probes.delete("gone");
  expect(judge(both)).toMatchObject({ exit: 2, counts: { declared: 2, pass: 1 } });
  expect(judge({ ...both, selection: new Set(["a"]) })).toMatchObject({ exit: 0, counts: { declared: 1, pass: 1 } });
});

test("judging nothing is not green", () => {
  expect(conclude(new Map(), new Map()).exit).toBe(2);
});

test("on another platform a match is green, and a mismatch is for the operator", () => {
  const platform = { os: "darwin", arch: "arm64" };
  expect(judge(evidence({ a: ran(printed("old")) }, { platform })).exit).toBe(0);
  const { action, failures } = judge(evidence({ a: ran(printed("new"), printed("new")) }, { platform }));
  expect(action).toBe("human");
  expect(failures.get("a").cause).toMatch(/linux\/amd64.*darwin\/arm64/);
});

test.each([
  ["unchanged", 0, withMetric([10])],
  ["better", 0, withMetric([9, 9])],
  ["worse", 5, withMetric([11, 11])],
  ["worse where up is better", 5, withMetric([9, 9], { direction: "up" })],
  ["worse but not enforced", 0, withMetric([11, 11], { enforce: "none" })],
  ["unsteady", 3, withMetric([11, 12])],
  ["worse and unconfirmed", 2, withMetric([11])],
  ["redefined", 2, withMetric([10], { runHash: "other" })],
  ["measured by another tool version", 2, withMetric([10], {}, "v2")],
])("a metric that is %s is exit %i", (_name, exit, given) => {
  expect(judge(given).exit).toBe(exit);
});

describe("the rerun limit, over a history that is newest first", () => {
  const flaky = (...ids) => ({ verdict: "indeterminate", counts: { flaky: ids.length }, flaky: ids });
  const verdict = (name, settled) => ({ verdict: name, counts: { flaky: 0 }, settled });
  test.each([
    ["one flake", false, [flaky("a")]],
    ["two flakes", true, [flaky("a"), flaky("b")]],
    ["a whole red between them", false, [flaky("a"), verdict("red"), flaky("a")]],
    ["a harness failure between them", true, [flaky("a"), verdict("indeterminate"), flaky("a")]],
    ["a narrowed green on the flaky probe", false, [flaky("a"), verdict("green", ["a"]), flaky("a")]],
    ["a narrowed green on another probe", true, [flaky("a"), verdict("green", []), flaky("a")]],
    ["a narrowed green on half of them", true, [flaky("a"), verdict("green", ["a"]), flaky("a", "b")]],
  ])("%s: refused is %s", (_name, refused, history) => {
    expect(rerunRefusal(openFlakes(history)) !== undefined).toBe(refused);
  });
});
