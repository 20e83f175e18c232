// What a test file's report means for the verdict, rule by rule. evasions.test.ts checks that Vitest gives such reports.
import { expect, test } from "vitest";
import type { FrozenProbe } from "../../src/model/baseline.js";
import { type FileReport, type ProbeAttempt, type TestReport, toWire } from "../../src/probes/vitest/protocol.js";
import { SuiteResults } from "../../src/probes/vitest/suite-results.js";
import { judge } from "../../src/verdict/judge.js";

const FILE = "cart.test.js";
const TITLE = `${FILE} > total`;
const MATCHER = `${TITLE} > #1`;
const PLATFORM = { os: "linux", arch: "amd64" };
const FINGERPRINT = { ...PLATFORM, stubs: { tz: "UTC", lang: "C", seed: "1", network: "" }, pass: [], env: new Map() };

const value = (hash: string) => ({ value: { hash, large: false }, files: new Map() });

function frozen(id: string, project?: string): Map<string, FrozenProbe> {
  const probe = { runHash: "options", deps: new Map([["input", "bytes"]]), source: { file: FILE, project } };
  return new Map([[id, { ...probe, recordedCommit: "", observation: value("right") }]]);
}

const saw = (hash: string, changes = {}): ProbeAttempt => ({
  id: MATCHER,
  kind: "observed",
  runHash: "options",
  deps: [["input", "bytes"]],
  observation: toWire(value(hash)),
  ...changes,
});
const MISUSE: ProbeAttempt = { id: MATCHER, kind: "failed", cause: "it was misused", remedy: "" };

const file = (changes: Partial<FileReport>): FileReport => ({
  file: FILE,
  project: "",
  shared: false,
  tests: [],
  ...changes,
});
const withTest = (changes: Partial<TestReport>, inFile: Partial<FileReport> = {}) =>
  file({ tests: [{ title: TITLE, block: false, ran: true, attempts: [], ...changes }], ...inFile });

/** Judges as if a second run gave the same reports, and returns each failure as `kind: cause`. */
function failuresOf(reports: FileReport[], probes: Map<string, FrozenProbe>) {
  const { probes: declared, runs, faults } = new SuiteResults(reports, probes);
  const { failures, exit } = judge({
    baseline: { fingerprint: FINGERPRINT, probes, metrics: new Map(), protected: new Map() },
    platform: PLATFORM,
    probes: declared,
    runs: new Map([...runs].map(([id, run]) => [id, [run, run]])),
    metrics: new Map(),
    readings: new Map(),
    faults,
  });
  expect(exit === 0).toBe(failures.size === 0);
  return Object.fromEntries([...failures].map(([id, { kind, cause }]) => [id, `${kind}: ${cause}`]));
}

const GONE = /^operator: in the baseline, but not reached/;

test.for<[string, FileReport[], RegExp?]>([
  ["saw the recorded value", [withTest({ attempts: [saw("right")] })]],
  ["saw it, in a test that then failed", [withTest({ attempts: [saw("right")], error: "oops" })]],
  ["saw it on every repeat", [withTest({ attempts: [saw("right"), saw("right")] })]],
  ["saw another value, in a test that passed", [withTest({ attempts: [saw("wrong")] })], /^behavior/],
  ["saw another value on every retry", [withTest({ attempts: [saw("wrong"), saw("wrong")] })], /^behavior/],
  ["matched only on a retry", [withTest({ attempts: [saw("wrong"), saw("right")] })], /^flake/],
  ["matched only the first time", [withTest({ attempts: [saw("right"), saw("wrong")] })], /^flake/],
  ["matched, and was also misused", [withTest({ attempts: [saw("right"), MISUSE] })], /it was misused/],
  ["has other options", [withTest({ attempts: [saw("right", { runHash: "new" })] })], /^operator: its definition/],
  ["has another input", [withTest({ attempts: [saw("right", { deps: [["input", "new"]] })] })], /its input changed/],
  ["was never called", [withTest({})], GONE],
  ["is in a skipped test", [withTest({ ran: false })], GONE],
  ["is in a deleted test", [file({})], GONE],
  ["is in a file that did not run", [], GONE],
  ["follows an ordinary failure", [withTest({ error: "oops" })], /not reached, because its test failed: oops/],
])("a matcher that %s", ([, reports, failure]) => {
  expect(failuresOf(reports, frozen(MATCHER))).toEqual(failure ? { [MATCHER]: expect.stringMatching(failure) } : {});
});

test.for<[string, Partial<TestReport>, RegExp]>([
  ["timed out", { error: "Test timed out" }, /it gave no result: Test timed out/],
  ["follows a hook that failed", { ran: false, error: "no database" }, /it gave no result: no database/],
  ["ran without a result", {}, /it gave no result: it was cut short/],
  ["was skipped", { ran: false }, GONE],
])("a block that %s", ([, changes, failure]) => {
  const reports = [withTest({ block: true, ...changes })];
  expect(failuresOf(reports, frozen(TITLE))).toEqual({ [TITLE]: expect.stringMatching(failure) });
});

test("a file that fails to load is a failure of its own, and explains its probes", () => {
  expect(failuresOf([file({ problem: "failed to load: no database" })], frozen(MATCHER))).toEqual({
    [`@vitest ${FILE}`]: expect.stringContaining("cart.test.js failed to load: no database"),
    [MATCHER]: expect.stringContaining("not reached, because cart.test.js failed to load"),
  });
});

test("a file that does not finish fails, though each of its probes matched", () => {
  const reports = [withTest({ attempts: [saw("right")] }, { problem: "did not finish" })];
  expect(Object.keys(failuresOf(reports, frozen(MATCHER)))).toEqual([`@vitest ${FILE}`]);
});

test.for([true, false])("an id keeps its recorded project when the report says `shared: %s`", (shared) => {
  const id = `${MATCHER} [eu]`;
  const reports = [withTest({ attempts: [saw("wrong")] }, { project: "eu", shared })];
  expect(failuresOf(reports, frozen(id, "eu"))).toEqual({ [id]: expect.stringMatching(/^behavior/) });
});

test.for<[string, FileReport[], { byFile: boolean; byName: boolean }]>([
  ["whose test ran", [withTest({})], { byFile: true, byName: true }],
  ["whose test was skipped", [withTest({ ran: false })], { byFile: true, byName: false }],
  ["whose file did not run", [file({ file: "other.test.js" })], { byFile: false, byName: false }],
])("a narrowed run answers for a probe %s", ([, reports, expected]) => {
  const results = new SuiteResults(reports, frozen(MATCHER));
  const covers = (byName: boolean) => results.covers(MATCHER, { byName });
  expect({ byFile: covers(false), byName: covers(true) }).toEqual(expected);
});
