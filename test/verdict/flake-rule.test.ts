import { expect, test } from "vitest";
import { contentsOf, differences, NOTHING_OBSERVED } from "../../src/model/observation.js";
import { judgeAttempts, judgePasses, judgeRuns, needsConfirming } from "../../src/verdict/flake-rule.js";
import { judgeMetricPasses, judgeReadings } from "../../src/verdict/metrics.js";
import { judgeOpenPin, tallyPins } from "../../src/verdict/pins.js";
import { broke, map, printed, ran, said } from "./support.js";

const [OLD, NEW, OTHER] = [printed("old"), printed("new"), printed("other")];
const content = (hash, form?) => ({ hash, form });

test("every part of an observation is compared, the most telling first", () => {
  const all = (hash, exit) => ({
    exit,
    stdout: content(hash),
    stderr: content(hash),
    value: content(hash),
    files: map({ file: content(hash) }),
    tree: map({ entry: content(hash) }),
  });
  const names = (a, b) => differences(a, b).map(({ channel, label }) => `${channel} ${label}`);
  const everything = ["exit exit", "stdout stdout", "value value", "files file", "files entry", "stderr stderr"];
  expect(names(all("a", 0), all("b", 1))).toEqual(everything);
  expect([names(all("a", 0), NOTHING_OBSERVED), names(NOTHING_OBSERVED, all("a", 0))]).toEqual([
    everything,
    everything,
  ]);
  expect(names(all("a", 0), all("a", 0))).toEqual([]);
  expect(names(all("a", 0), { ...all("a", 0), value: content("a", "string") })).toEqual(["value value"]);
  expect([contentsOf(all("a", 0)).length, contentsOf(OLD)]).toEqual([5, [OLD.stdout]]);
});

test("only a first run that differs needs confirming", () => {
  const runs = [ran(NEW), ran(OLD), ran(NEW, NEW), [broke()], []];
  expect(runs.map((each) => needsConfirming(OLD, each))).toEqual([true, false, false, false, false]);
});

test.each([
  [ran(NEW, NEW), /^behavior: stdout changed; revert/],
  [ran(printed("new", 2), printed("x", 2)), /^behavior: exit code \(0 to 2\), stdout changed;/],
  [ran(NEW, OLD), /^flake: stdout changed, but a second run matched the baseline; do not run it again/],
  [ran(NEW, OTHER), /^flake: stdout changed, but a second run gave a third result;/],
])("a mismatch says what changed, and holds both sides", (runs, words) => {
  const result = judgeRuns(OLD, runs);
  expect([said(result), result.mismatch]).toEqual([expect.stringMatching(words), { expect: OLD, got: runs[0].seen }]);
});

test("a run that broke decides, even after a match", () => {
  expect(said(judgeRuns(OLD, [...ran(OLD), broke()]))).toContain("it broke");
});

test("a recording's two passes must both be there, and agree", () => {
  const results = [ran(NEW, NEW), ran(NEW), [], [...ran(NEW), broke()]].map((runs) => said(judgePasses(runs)));
  expect(results).toEqual(["pass", "skipped", "skipped", "repairable: it broke; mend it"]);
  const unsteady = judgePasses(ran(NEW, OTHER));
  expect(said(unsteady)).toMatch(/^flake: stdout changed between the two passes; make it print the same/);
  expect(unsteady.mismatch).toEqual({ expect: NEW, got: OTHER });
});

test("a test's attempts are a flake when only some match", () => {
  expect(judgeAttempts(OLD, [OLD, OLD])).toEqual({ seen: OLD });
  expect(judgeAttempts(OLD, [NEW, OTHER])).toEqual({ seen: NEW });
  for (const { failure } of [judgeAttempts(OLD, [NEW, OLD]), judgeAttempts(undefined, [OLD, NEW])]) {
    expect([said(failure), failure.mismatch]).toEqual([
      expect.stringMatching(/^flake: .* only some/),
      { expect: OLD, got: NEW },
    ]);
  }
});

const unbuilt = broke("repairable", { unbuilt: true });

test.each([
  [ran(OLD, OLD), /^pass$/],
  [[], /^skipped$/],
  [ran(NEW, OTHER), /^unmet: stdout not as its spec says; build what/],
  [
    ran({ ...OLD, tree: map({ changed: content("x") }) }),
    /^unmet: changed not as its spec says \(a pin must leave VISE_OUT empty\);/,
  ],
  [[unbuilt], /^unmet: it broke; build what/],
  [[unbuilt, broke()], /^repairable: it broke/],
  [ran(OLD, NEW), /^flake: it met its spec in only one of two runs \(stdout not as/],
])("an open pin that ran as %j is %s", (runs, words) => {
  expect(said(judgeOpenPin(OLD, runs))).toMatch(words);
});

test("an unmet pin holds the run that missed its spec", () => {
  expect(judgeOpenPin(OLD, ran(OLD, NEW)).mismatch).toEqual({ expect: OLD, got: NEW });
});

test("pins are tallied by how they did, and one that did not run is not evaluated", () => {
  const failed = Object.fromEntries(["unmet", "behavior", "flake", "repairable"].map((kind) => [kind, { kind }]));
  const results = map({ old: "pass", fresh: "pass", idle: "skipped", ...failed });
  const pins = new Map([...results.keys(), "absent"].map((id) => [id, id === "old"]));
  expect(tallyPins(pins, { results })).toEqual({
    accepted: ["old"],
    passingUnaccepted: ["fresh"],
    unmet: ["unmet"],
    evaluated: 5,
  });
});

const read = (...values) => ran(...values.map((value) => ({ value, toolVersion: "v1" })));
const upgraded = ran({ value: 10, toolVersion: "v2" });

test.each([
  [read(11, 11), /^pass$/],
  [read(9, 9), /^metric: went from 10 to 9, and may only go up; revert/],
  [read(9, 8), /^flake: measured 9, then 8;/],
  [read(9), /^skipped$/],
  [[...read(10), broke()], /it broke/],
  [upgraded, /^operator: its tool version was "v1", is "v2"; install/],
])("a metric that may only rise from 10, and reads %j, is %s", (readings, words) => {
  expect(said(judgeReadings({ direction: "up", enforce: "no-regress" }, read(10)[0].seen, readings))).toMatch(words);
});

test.each([
  [read(9, 9), /^pass$/],
  [read(9), /^skipped$/],
  [read(9, 8), /^flake: measured 9, then 8; make it print the same/],
  [[...read(10), ...upgraded], /^flake: version_cmd printed two versions;/],
  [[...read(10), broke()], /it broke/],
])("recording a metric that reads %j is %s", (readings, words) => {
  expect(said(judgeMetricPasses(readings))).toMatch(words);
});
