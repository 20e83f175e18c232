import { expect, test } from "vitest";
import { appendToJournal } from "../../src/baseline/journal.js";
import { prune } from "../../src/loop/prune.js";
import { Folder } from "../support/index.js";
import { fakeRunner, gateReply, replying } from "./fakes.js";
import { prepared } from "./in-process.js";
import { changesOn, greeter, REFACTOR, unrecorded } from "./support.js";

const FAILS = { exit: 1 };
const MEETS_FLAKE = { does: ({ cwd }) => appendToJournal(cwd, { e: "gate", flaky: ["greet"] }) };

test.each([
  ["whose gate is red", [FAILS, replying(gateReply("behavior", "unmet"))], "untouched fork: GATE RED"],
  ["whose check meets a flake", [MEETS_FLAKE, replying(gateReply())], "flaky probe (greet) on the untouched fork"],
])("a fork %s is refused", async (_what, answers, cause) => {
  await expect(prepared(await greeter(), {}, { runner: fakeRunner(...answers) })).rejects.toThrow(cause);
});

test("an unmet pin on the fork is the work to do, and the flags reach the checks", async () => {
  const runner = fakeRunner({ exit: 1, output: "OOM" }, replying(gateReply("unmet")));
  const { run } = await prepared(await greeter(), { "gate-timeout": 7, "gate-crash-pattern": "^OOM" }, { runner });
  expect(run).toMatchObject({ vise: { exit: 6 }, warnings: [expect.stringContaining("itself crashed")] });
  expect(runner.commands.map(({ timeout }) => timeout)).toEqual([7, 7]);
});

test("--from decides the fork, and a baseline that the fork lacks earns a warning", async () => {
  const repo = await greeter();
  const { run } = await prepared(repo, { from: "HEAD~" });
  expect(run).toMatchObject({ fork: repo.git("rev-parse", "HEAD~"), ground: { gated: false } });
  expect(run.warnings[0]).toContain("commit the baseline first");
});

test("what installing changes stays for the checks but is not work, and what the fork's checks build is removed", async () => {
  const repo = await unrecorded({ "notes.txt": "", "package.json": "{}" });
  const writes = (files) => ({ does: ({ cwd }) => new Folder(cwd).write(files) });
  const runner = fakeRunner(writes({ "notes.txt": "more", generated: "", "out/tool": "" }), writes({ "out2/x": "" }));
  repo.commit({ ".gitignore": "out*/\n" });
  const { run, store, work, edit, root } = await prepared(repo, { scope: "src" }, { runner });
  expect(["generated", "out/tool", "out2"].map((path) => new Folder(root).exists(path))).toEqual([true, true, false]);
  edit(REFACTOR);
  const tree = await work.snapshot();
  expect(await work.breach(tree, run.ground)).toBeUndefined();
  expect(changesOn(repo, await work.commit(tree))).toBe("M\tsrc/greet.sh");
  store.save({ ...run, step: { name: "ended", state: "passed", reason: "", remedy: "" } });
  expect((await prune({ cwd: repo.root, force: false })).removed).toEqual([root]);
});
