import { expect, test } from "vitest";
import { Folder } from "../support/index.js";
import { fakeRunner } from "./fakes.js";
import { prepared } from "./in-process.js";
import { REFACTOR, unrecorded } from "./support.js";

const writes = (files) => ({ does: ({ cwd }) => new Folder(cwd).write(files) });

/** A round whose commands get these answers. The worktree's own install has passed before them. */
async function roundWith(...answers) {
  const repo = await unrecorded({ "package.json": "{}" });
  const flags = { "no-baseline": true, contract: "test.sh", scope: "src" };
  const { work, checks, edit, root } = await prepared(repo, flags, { runner: fakeRunner({}, ...answers) });
  edit(REFACTOR);
  return { worktree: new Folder(root), run: async () => checks.round(await work.snapshot()) };
}

test.each([
  ["the install writes a contract", [writes({ "test.sh": "" })], "was installed, a contract was changed: test.sh"],
  ["the install writes the manifest", [writes({ "vise.toml": "" })], "was installed, the operator's files"],
  ["a check writes a contract", [{}, writes({ "test.sh": "" })], "checks ran, a contract was changed: test.sh"],
  ["a check rewrites a file out of scope", [{}, writes({ "package.json": "" })], "checks ran, paths out of scope"],
])("it is a breach when %s", async (_what, answers, breach) => {
  expect((await (await roundWith(...answers)).run()).breach).toContain(breach);
});

test.each([
  ["fails once", [{ exit: 1 }, {}], "pass"],
  ["fails twice", [{ exit: 1 }, { exit: 1 }, {}], "fail"],
  ["times out", [{ ending: { kind: "timed-out", seconds: 1 } }, {}], "inconclusive"],
  ["makes a file out of scope, as a check does", [writes({ generated: "" }), writes({ log: "" })], "pass"],
])("a round whose install %s", async (_what, answers, kind) => {
  const round = await (await roundWith(...answers)).run();
  expect([round.results.map((result) => result.kind), round.breach, round.rewrote]).toEqual([
    [kind],
    undefined,
    undefined,
  ]);
});

test("what a check rewrites does not replace an edit that was made meanwhile", async () => {
  const both = (command) => {
    writes({ "src/greet.sh": "formatted" }).does(command);
    worktree.write({ "src/greet.sh": "by hand" });
  };
  const { worktree, run } = await roundWith({}, { does: both });
  expect([(await run()).rewrote, worktree.read("src/greet.sh")]).toEqual([true, "by hand"]);
});
