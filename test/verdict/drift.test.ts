import { expect, test } from "vitest";
import { environmentDrift, probeDrift, protectedDrift } from "../../src/verdict/drift.js";
import { shardsFault } from "../../src/verdict/shards.js";
import { declared, map, said } from "./support.js";

const pinned = (spec) => ({ ...declared, pin: { specs: map({ spec }) } });
const inTestFile = { ...declared, source: { file: "a.test.js" } };

test.each([
  [declared, undefined, /^operator: declared, but not in the baseline; undo that change/],
  [undefined, declared, /^operator: in the baseline, but no longer declared/],
  [undefined, inTestFile, /^operator: in the baseline, but not reached/],
  [{ ...declared, runHash: "edited" }, declared, /^operator: its definition changed/],
  [pinned("edited"), pinned("stated"), /^operator: its spec changed .*: spec;/],
  [{ ...declared, deps: new Map() }, declared, /^repairable: its input changed .*: in.txt; restore the recorded bytes/],
])("a probe that is %j, and was %j, has drifted", (now, then, words) => {
  expect(said(probeDrift(now, then))).toMatch(words);
});

test.each([declared, inTestFile, pinned("stated")])("a probe that is still %j has not drifted", (probe) => {
  expect(probeDrift({ ...probe }, probe)).toBeUndefined();
});

const FROZEN = { stubs: { tz: "UTC" }, pass: [], env: map({ tool: "1" }), setupHash: "s", vitestHash: "v" };

test.each([
  [{}, {}],
  [{ stubs: { tz: "CET" } }, { fingerprint: /^operator: the environment .*: stubs.tz was "UTC", is "CET"; restore/ }],
  [{ pass: ["A", "B"] }, { fingerprint: /env.pass was not set, is "A B"/ }],
  [{ env: map({ tool: "2" }) }, { fingerprint: /`tool` was "1", is "2"/ }],
  [{ setupHash: undefined }, { "@setup": /^operator: \[setup\] changed/ }],
  [{ vitestHash: "other" }, { "@vitest": /^operator: \[vitest\] changed/ }],
])("the drift of an environment with %j", (changes, expected) => {
  const now = { ...FROZEN, ...changes };
  const drift = [...environmentDrift(FROZEN, now, now.env)].map(([key, failure]) => [key, said(failure)]);
  expect(drift).toEqual(Object.entries(expected).map(([key, words]) => [key, expect.stringMatching(words)]));
});

test("a protected file may not be added, edited or removed", () => {
  const frozen = map({ b: "1", c: "1" });
  expect(protectedDrift(frozen, new Map(frozen))).toBeUndefined();
  expect(said(protectedDrift(frozen, map({ a: "1", b: "2" })))).toMatch(
    /^operator: .*: a was added, b was edited, c was removed;/,
  );
});

const MERGER = { lock: "lock", tree: "tree" };
const shard = (index, more = {}) => ({ ...MERGER, index, count: 2, ...more });

test.each([
  [[], "no merged report was made with vise's reporter"],
  [[shard(2)], "shard 1/2 is missing, or was narrowed"],
  [[shard(1), shard(2), shard(2)], "shard 2/2 has two reports"],
  [[shard(1), shard(2), shard(3, { count: 3 })], "shard 3/3 is from another run"],
  [[shard(1), shard(2, { lock: "other" })], "shard 2/2 judged another baseline"],
  [[shard(1, { tree: "other" }), shard(2)], "shard 1/2 ran on another working tree"],
])("shards %j are no whole: %s", (shards, cause) => {
  expect(shardsFault(shards, MERGER)).toEqual({
    kind: "repairable",
    cause,
    remedy: expect.stringContaining("every shard"),
  });
});

test("every shard of one tree and baseline, in any order, is a whole", () => {
  expect(shardsFault([shard(2), shard(1)], MERGER)).toBeUndefined();
});
