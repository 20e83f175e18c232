import { describe, expect, test } from "vitest";
import { misuse } from "../../src/model/failure.js";
import { judge, judgeRecording } from "../../src/verdict/judge.js";
import { conclude } from "../../src/verdict/judgment.js";
import { broke, declared, evidence, linux, map, printed, ran, said, withMetric } from "./support.js";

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

test("green says so in every field", () => {
  expect(judge(evidence({ a: ran(printed("old")) }))).toMatchObject({ exit: 0, verdict: "green", action: "proceed" });
});

test("every kind of failure is counted in its class", () => {
  const kinds = ["unrecorded", "usage", "operator", "repairable", "flake", "behavior", "unmet", "metric"];
  const judged = new Map([...kinds.map((kind) => [kind, broke(kind).failure]), ["fine", "pass"], ["idle", "skipped"]]);
  const counts = { declared: 10, pass: 1, harness: 4, flaky: 1, behavior: 1, unmet: 1, metric: 1, skipped: 1 };
  expect(conclude(judged, new Map()).counts).toEqual(counts);
  expect(conclude(new Map(), map({ x: misuse("gate", "wrong", "right it").failure }))).toMatchObject({
    exit: 2,
    verdict: "indeterminate",
    action: "fix_invocation",
  });
});

test("what was never judged is named", () => {
  const incomplete = (judged) => said(conclude(map(judged), new Map()).failures.get("@incomplete"));
  expect(incomplete({ a: "pass", b: "skipped" })).toBe("repairable: never judged: b; run `vise gate` again");
  expect(incomplete({})).toContain("never judged: anything");
});

test.each([
  ["pass", "repairable", "the fault"],
  ["skipped", "metric", "the fault"],
  [broke("behavior").failure, "repairable", "the fault"],
  [broke("repairable").failure, "repairable", "the fault"],
  [broke("operator").failure, "repairable", "it broke"],
])("a probe that gave %j, and has a fault that is %s, fails once, by %s", (result, kind, cause) => {
  const { failures, counts } = conclude(map({ a: result }), map({ a: { kind, cause: "the fault" } }));
  expect([[...failures.values()].map((failure) => failure.cause), counts.pass]).toEqual([[cause], 0]);
});

test("among changes of behavior, the exit code ranks first, and stderr alone last", () => {
  const twice = (seen) => ran(seen, seen);
  const stderr = { hash: "warning" };
  const runs = {
    stderr: twice({ ...printed("old"), stderr }),
    stdout: twice({ ...printed("new"), stderr }),
    exit: twice(printed("old", 1)),
  };
  expect([...judge(evidence(runs)).failures.keys()]).toEqual(["exit", "stdout", "stderr"]);
});

test("without a baseline everything is skipped, and the remedy is to record", () => {
  const { results, failures, metrics } = judge({ ...withMetric([10]), baseline: undefined });
  expect([Object.fromEntries(results), metrics.size]).toEqual([{ a: "skipped", size: "skipped" }, 0]);
  expect(said(failures.get("vise.lock"))).toMatch(/^unrecorded: there is no baseline; .*`vise record`/);
});

test("having no probes is for the operator, unless test files may still hold some", () => {
  expect(said(judge(evidence({})).failures.get("manifest"))).toMatch(/^operator: no probes are declared; .*add a/);
  expect([...judge(evidence({}, { unsearched: true })).failures.keys()]).toEqual(["@incomplete"]);
});

test.each([
  ["a probe", evidence({ a: [] }, { runs: new Map() }), "a"],
  ["a pin", pinned(false, undefined), "a"],
  ["a metric", { ...withMetric([]), readings: new Map() }, "size"],
])("%s of which nothing was heard is skipped", (_what, given, id) => {
  expect(judge(given).results.get(id)).toBe("skipped");
});

describe("a run that was narrowed on purpose", () => {
  const narrowed = (given, ...ids) => judge({ ...given, narrowed: true, selection: new Set(ids) });

  test("is at best partial, and counts the rest as skipped", () => {
    expect(narrowed(withMetric([10]), "a")).toMatchObject({
      exit: 0,
      verdict: "partial",
      counts: { declared: 2, pass: 1, skipped: 1 },
    });
    const nothing = narrowed(withMetric([10]));
    expect(nothing).toMatchObject({
      exit: 0,
      verdict: "partial",
      counts: { skipped: 2, harness: 0 },
      failures: { size: 0 },
    });
  });

  test("keeps its failures", () => {
    const given = evidence({ a: ran(printed("new"), printed("new")), b: [], c: [] });
    expect(narrowed(given, "a", "b")).toMatchObject({ exit: 1, counts: { declared: 3, behavior: 1, skipped: 2 } });
    expect(narrowed(given, "b").exit).toBe(2);
    expect(narrowed({ ...given, faults: map({ x: broke().failure }) }).exit).toBe(2);
    expect(narrowed({ ...given, faults: map({ x: broke().failure }) }, "b").exit).toBe(2);
    expect(narrowed({ ...given, baseline: undefined }, "a").exit).toBe(4);
  });
});

function pinned(accepted, runs) {
  const given = evidence({ a: runs });
  Object.assign(given.baseline.probes.get("a"), { pin: { specs: new Map(), accepted } });
  return given;
}

test("a pin that differs is unmet until it has been accepted, and a regression from then on", () => {
  const runs = ran(printed("new"), printed("new"));
  expect([judge(pinned(false, runs)).exit, judge(pinned(true, runs)).exit]).toEqual([6, 1]);
});

test("a metric has a delta only where its reading decided", () => {
  const delta = { base: 10, now: 12, delta: 2, direction: "down", enforce: "no-regress" };
  expect(judge(withMetric([12, 12])).metrics.get("size")).toEqual(delta);
  expect(judge(withMetric([9, 9])).metrics.get("size")).toEqual({ ...delta, now: 9, delta: -1 });
  for (const undecided of [withMetric([12]), withMetric([12, 13]), withMetric([])])
    expect(judge(undecided).metrics.size).toBe(0);
  expect(judge({ ...withMetric([12, 12]), selection: new Set(["a"]) }).exit).toBe(0);
});

test("a metric that is new or gone is drift", () => {
  const [added, gone] = [withMetric([10]), withMetric([10])];
  added.baseline.metrics.clear();
  gone.metrics.clear();
  expect([judge(added).action, judge(gone).action]).toEqual(["human", "human"]);
});

test("on another platform a worse metric is for the operator too, and a flake stays a flake", () => {
  const platform = { ...linux, arch: "arm64" };
  expect(said(judge({ ...withMetric([11, 11]), platform }).failures.get("size"))).toMatch(
    /^operator: went .*; .*gate on linux\/amd64$/,
  );
  expect(judge({ ...withMetric([11, 12]), platform }).exit).toBe(3);
});

describe("a recording", () => {
  const twice = (text) => ran(printed(text), printed(text));
  const pin = { specs: map({ spec: "s" }), expected: printed("wanted") };
  function recordPin(runs, before) {
    const given = evidence({ a: runs }, { probes: map({ a: { ...declared, pin } }) });
    Object.assign(given.baseline.probes.get("a"), before);
    return judgeRecording({ ...given, baseline: before && given.baseline });
  }
  const accepted = { pin: { ...pin, accepted: true } };

  test("is green when its two passes agree, whatever the baseline has", () => {
    expect(judgeRecording(evidence({ a: twice("new") }))).toMatchObject({ exit: 0, counts: { declared: 1 } });
    expect(judgeRecording(evidence({ a: ran(printed("x"), printed("y")) })).exit).toBe(3);
    expect(judgeRecording(evidence({ a: [] }, { runs: new Map() })).results.get("a")).toBe("skipped");
    const measured = (values) => judgeRecording({ ...withMetric(values), runs: map({ a: twice("new") }) });
    expect([measured([11, 11]).exit, measured([11, 12]).exit]).toEqual([0, 3]);
    expect(judgeRecording({ ...withMetric([]), readings: new Map() }).results.get("size")).toBe("skipped");
  });

  test("may remove a selected probe, but a selection excuses no other", () => {
    expect(judgeRecording(evidence({}, { selection: new Set(["gone"]) }))).toMatchObject({
      exit: 0,
      counts: { pass: 1 },
    });
    expect(judgeRecording(evidence({ a: [] }, { selection: new Set(["a"]) })).exit).toBe(2);
  });

  test("of nothing is refused, by its fault if it has one", () => {
    expect([...judgeRecording(evidence({})).failures.keys()]).toEqual(["manifest"]);
    expect([...judgeRecording(evidence({}, { faults: map({ "@setup": broke().failure }) })).failures.keys()]).toEqual([
      "@setup",
    ]);
  });

  test.each([
    ["new and unmet", 0, twice("other"), undefined],
    ["open and unmet", 0, twice("other"), { pin: { ...pin, accepted: false } }],
    ["unmet, and was an ordinary probe", 0, twice("other"), {}],
    ["accepted and met", 0, twice("wanted"), accepted],
    ["accepted and broken", 1, twice("other"), accepted],
    ["accepted, but restated", 0, twice("other"), { ...accepted, runHash: "earlier" }],
    ["met only once", 3, ran(printed("wanted"), printed("other")), undefined],
    ["run only once", 2, ran(printed("wanted")), undefined],
  ])("of a pin that is %s is exit %i", (_what, exit, runs, before) => {
    expect(recordPin(runs, before).exit).toBe(exit);
  });
});
