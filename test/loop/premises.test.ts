import { expect, test } from "vitest";
import { changedPremise } from "../../src/loop/premises.js";
import { requestOf } from "../../src/loop/request.js";
import { manifest } from "../support/index.js";
import { optionsOf } from "./fakes.js";
import { useEnvironment } from "./in-process.js";
import { greeter } from "./support.js";

const withScripts = (scripts) => ({ "package.json": JSON.stringify({ scripts }) });
const PROJECT = {
  "vise.toml": manifest({ greet: "sh src/greet.sh Ada" }, { vise: { protect: ["test.sh"] } }),
  ...withScripts({ test: "a" }),
};
const commits = (files) => (repo) => repo.commit(files);
const merges = (repo) => repo.git("merge", "--quiet", "--ff-only", "passed");

test.each([
  ["nothing happens", () => {}, { from: "HEAD" }, undefined],
  ["other work is committed", commits({ other: "", ...withScripts({ test: "a", start: "" }) }), {}, undefined],
  ["it is merged, with its own check", merges, { from: "HEAD" }, undefined],
  ["the lockfile changes", (repo) => repo.commit({ "vise.lock": `${repo.read("vise.lock")}\n` }), {}, "baseline"],
  ["a protected file changes", commits({ "test.sh": "false" }), {}, "baseline"],
  ["a check is added", commits(withScripts({ test: "a", build: "b" })), {}, "checks"],
  ["--from names a later commit", commits({ other: "" }), { from: "HEAD" }, "another commit"],
  ["an earlier commit is checked out", (repo) => repo.git("checkout", "--quiet", "HEAD~"), {}, "another commit"],
])("the premises of a pass when %s", async (_what, happen, flags, change) => {
  const repo = await greeter(PROJECT);
  const fork = repo.git("rev-parse", "HEAD");
  repo.git("switch", "--quiet", "--create", "passed");
  repo.commit(withScripts({ test: "its own" }));
  const step = { name: "ended", commit: repo.git("rev-parse", "HEAD") };
  repo.git("switch", "--quiet", "-");
  happen(repo);
  useEnvironment({ ...repo.env, XDG_STATE_HOME: undefined });
  const run = { repository: repo.root, fork, step, terms: { verify: [] } };
  expect(await changedPremise(run, await requestOf(optionsOf(flags, repo.root)))).toEqual(
    change && expect.stringContaining(change),
  );
});
