import { expect, test } from "vitest";
import { parseLockfile } from "../../src/baseline/read-lockfile.js";
import { altersResults } from "../../src/coverage/altered-results.js";
import { defaultSince } from "../../src/coverage/default-since.js";
import { findProject } from "../../src/git/project.js";
import { project } from "../support/index.js";

const hash = (digit) => `sha256:${String(digit).repeat(64)}`;
const entry = (out, more = {}) => ({
  run_hash: hash(0),
  recorded_commit: "a",
  exit: 0,
  stdout: hash(out),
  stderr: hash(0),
  ...more,
});
const fingerprint = { os: "linux", arch: "x64", stubs: { tz: "", lang: "", seed: "", network: "" } };
/** A number stands for an entry with that output. */
function lock(results) {
  const probes = Object.entries(results).map(([id, result]) => [
    id,
    typeof result === "number" ? entry(result) : result,
  ]);
  return JSON.stringify({ v: 1, fingerprint, probes: Object.fromEntries(probes) }, null, 1);
}
const record = (repo, results) => repo.commit({ "vise.lock": lock(results) });
const sinceOf = async (repo, folder = ".") => defaultSince(await findProject("test", repo.path(folder)));
const inTest = (out) => entry(out, { file: "a.test.js" });

test.each([
  ["an added probe", { a: 1 }, { a: 1, b: 2 }, false],
  ["a renamed probe", { a: 1 }, { b: 1 }, false],
  ["matchers that are renumbered", { 1: inTest(1) }, { 1: inTest(2), 2: inTest(1) }, false],
  ["another commit and command", { a: 1 }, { a: entry(1, { recorded_commit: "b", run_hash: hash(1) }) }, false],
  ["newer rules", { a: 1 }, { a: entry(2, { rules: 2 }) }, false],
  ["newer rules and another exit code", { a: 1 }, { a: entry(1, { rules: 2, exit: 1 }) }, true],
  ["a changed result", { a: 1 }, { a: 2 }, true],
  ["two commands that swap results", { a: 1, b: 2 }, { a: 2, b: 1 }, true],
  ["a rename with another artifact", { a: 1 }, { b: entry(1, { files: { out: hash(1) } }) }, true],
  ["one of two equal results removed", { a: 1, b: 1 }, { a: 1 }, true],
  ["two equal results under one new id", { a: 1, b: 1 }, { c: 1 }, true],
])("%s", (_what, before, after, alters) => {
  expect(altersResults(parseLockfile(lock(before)), parseLockfile(lock(after)))).toBe(alters);
});

test("it is HEAD, then the first baseline, then the last changed result, even across damage and a move", async () => {
  const repo = project({ a: "1" });
  await expect(sinceOf(repo)).rejects.toMatchObject({ key: "vise.lock" });
  repo.write({ "vise.lock": lock({}) });
  expect(await sinceOf(repo)).toBe(repo.git("rev-parse", "HEAD"));
  const first = record(repo, { a: 1 });
  for (const id of "bcdefg") record(repo, { a: 1, [id]: 2 });
  expect(await sinceOf(repo)).toBe(first);

  const changed = record(repo, { a: 3 });
  repo.commit({ "vise.lock": "<<<<<<< ours\n" });
  record(repo, { a: 3, b: 1 });
  await repo.shell("mkdir app; mv vise.lock app; touch app/vise.toml");
  repo.commit();
  expect(await sinceOf(repo, "app")).toBe(changed);
});

test.each([
  ["only add probes", { a: 1, b: 1, c: 1 }, { a: 1, b: 1, d: 1 }, { a: 1, b: 1, c: 1, d: 1 }, "base"],
  ["change a result on ours", { a: 2, b: 1 }, { a: 1, b: 1, d: 3 }, { a: 2, b: 1, d: 3 }, "ours"],
  ["change a result on theirs", { a: 1, b: 1, c: 3 }, { a: 2, b: 1 }, { a: 2, b: 1, c: 3 }, "theirs"],
  ["each change a result", { a: 2, b: 1 }, { a: 1, b: 3 }, { a: 2, b: 3 }, "merge"],
])("merged branches that %s", async (_what, ours, theirs, merged, expected) => {
  const repo = project();
  const commits = { base: record(repo, { a: 1, b: 1 }), theirs: record(repo, theirs) };
  repo.git("reset", "--hard", commits.base);
  commits.ours = record(repo, ours);
  repo.git("merge", "--no-commit", "--strategy=ours", commits.theirs);
  commits.merge = record(repo, merged);
  expect(await sinceOf(repo)).toBe(commits[expected]);
});

test("a shallow clone or a lost object that hides it is refused", async () => {
  const repo = project();
  record(repo, { a: 1 });
  const changed = record(repo, { a: 2 });
  record(repo, { a: 2, b: 1 });
  const refusal = (words) => ({ failure: { cause: expect.stringContaining(words) } });
  await expect(sinceOf(repo.clone("--depth=2"))).rejects.toMatchObject(refusal("shallow"));
  expect(await sinceOf(repo.clone("--depth=3"))).toBe(changed);
  repo.remove(`.git/objects/${repo.git("rev-parse", "HEAD~:vise.lock").replace(/../, "$&/")}`);
  await expect(sinceOf(repo)).rejects.toMatchObject(refusal("cannot read vise.lock"));
});
