import { describe, expect, test } from "vitest";
import { reasonIn } from "../../src/agents/hook/stop.js";
import { appendToJournal } from "../../src/baseline/journal.js";
import { Checks } from "../../src/loop/checks/checks.js";
import { isCrash } from "../../src/loop/checks/crash.js";
import { resultOfFuzz, resultOfGate } from "../../src/loop/checks/vise-checks.js";
import { temporaryFolder } from "../support/index.js";
import { fakeRunner, gateReply, replying } from "./fakes.js";

const [PASSES, FAILS] = [{}, { exit: 1, output: "wrong total" }];
const TIMES_OUT = { ending: { kind: "timed-out", seconds: 2 } };
const GREEN = replying(gateReply());
const judgment = (flaky) => ({ e: "gate", verdict: "indeterminate", counts: { flaky: flaky.length }, flaky });
const meetsFlake = (exit) => ({ exit, does: ({ cwd }) => appendToJournal(cwd, judgment(["greet"])) });

async function round(settings, ...answers) {
  const folder = temporaryFolder();
  folder.write({ ".vise/journal.jsonl": `${JSON.stringify(judgment(["earlier"]))}\n` });
  const usual = { root: folder.root, commands: [], crashPatterns: [/^OOM/m], forwarded: [], passed: [] };
  const runner = fakeRunner(...answers);
  const found = await new Checks({ ...usual, ...settings }, runner, { only: () => ({}) }, () => {}).round();
  return { ...found, folder, runs: runner.commands.length, kinds: found.results.map(({ kind }) => kind).join(" ") };
}

test.each([
  ["passes", [PASSES], "pass", "passed"],
  ["fails twice", [FAILS, FAILS], "fail", "exited with 1"],
  ["fails, then passes", [FAILS, PASSES], "inconclusive", "exited with 1, then passed"],
  ["fails, then times out", [FAILS, TIMES_OUT], "inconclusive", "exited with 1, then was inconclusive"],
  ["times out", [TIMES_OUT], "inconclusive", "timed out after 2 s"],
  ["is missing", [{ exit: 127, output: "sh: 1: check: not found" }], "inconclusive", "itself crashed"],
  ["prints a crash pattern", [{ exit: 1, output: "a\nOOM" }], "inconclusive", "itself crashed"],
  ["meets a flake", [meetsFlake(3)], "halt", "met a flaky probe (greet)"],
  ["meets a flake and hides it", [meetsFlake(0)], "halt", "met a flaky probe (greet)"],
  ["fails, then meets a flake", [FAILS, meetsFlake(3)], "halt", "met a flaky probe (greet)"],
])("a command that %s", async (_what, answers, kind, summary) => {
  const { results, runs } = await round({ commands: ["check"] }, ...answers);
  expect([results, runs]).toMatchObject([[{ kind, summary: `\`check\` ${summary}` }], answers.length]);
});

test("every check runs after a failure, whose output is kept for the agent", async () => {
  const { kinds, results } = await round({ commands: ["a", "b"], gated: true }, FAILS, FAILS, PASSES, GREEN);
  expect([kinds, results[0].errors]).toEqual(["fail pass pass", "wrong total"]);
});

test("nothing runs after a flake, and the journal keeps it", async () => {
  const { runs, folder } = await round({ commands: ["a", "b"], gated: true }, meetsFlake(3), GREEN);
  expect([runs, folder.lines(".vise/journal.jsonl").length]).toEqual([1, 2]);
});

test.each([
  [[], "pass"],
  [["behavior"], "fail"],
  [["unmet"], "fail"],
  [["metric"], "fail"],
  [["repairable"], "fail"],
  [["flake"], "halt"],
  [["flake", "behavior"], "halt"],
  [["flake", "unmet"], "halt"],
  [["operator", "behavior"], "halt"],
  [["unrecorded"], "halt"],
  [["usage"], "halt"],
])("a gate with the failures %j is a %s, and the hook agrees on who must act", (failures, kind) => {
  const reply = gateReply(...failures);
  expect(resultOfGate(reply).kind).toBe(kind);
  expect(reasonIn(reply) !== undefined).toBe(kind === "fail");
});

test.each([
  ["times out", TIMES_OUT],
  ["is cut short", { output: GREEN.output.slice(0, -2) }],
  ["prints green but fails", { ...GREEN, exit: 1 }],
])("a gate that %s is inconclusive", async (_what, answer) => {
  expect((await round({ gated: true }, answer)).kinds).toBe("inconclusive");
});

describe("coverage", () => {
  const settings = { gated: true, coverage: "coverage" };

  test("is measured only once the gate is green", async () => {
    expect(await round(settings, replying(gateReply("behavior")))).toMatchObject({ kinds: "fail", runs: 1 });
  });

  test.each([
    ["times out", TIMES_OUT],
    ["is refused", replying(gateReply("operator"))],
  ])("that %s is no pass", async (_what, answer) => {
    expect((await round(settings, GREEN, answer)).kinds).toBe("pass inconclusive");
  });
});

test.each([
  ["tsc --noEmit", "sh: 1: tsc: not found", true],
  ["npm run test", "sh: 1: vitest: not found", true],
  ["node ./check.js", "Error: Cannot find module '/work/tree/check.js'", true],
  ["sh check.sh", "sh: 0: cannot open check.sh: No such file", true],
  ["python3 -m pytest", "/usr/bin/python3: No module named pytest", true],
  ["python3 check.py", 'Traceback:\n  File "/w/check.py", line 2, in <module>\nKeyError: 1', true],
  ["python3 check.py", 'Traceback:\n  File "/w/check.py", line 2, in <module>\nAssertionError', false],
  ["python3 check.py", 'Traceback:\n  File "/w/check.py", line 2\n  File "/w/app.py", line 9\nKeyError: 1', false],
  ["node check.js", "Error: Cannot find module './parser.js'\nRequire stack:\n- /work/tree/check.js", false],
  ["sh check.sh", "check.sh: 3: frobnicate: not found", false],
  ["npm test", "Error: Cannot find module '/work/tree/new.test.js'", false],
])("%s printing %j has crashed: %s", (command, output, crashed) => {
  expect(isCrash(command, output, { test: "vitest run new.test.js" })).toBe(crashed);
});

test.each([
  ["clear", "proceed", "pass"],
  ["red", "revert", "fail"],
  ["indeterminate", "fix_probe", "fail"],
  ["indeterminate", "human", "halt"],
  ["indeterminate", "fix_invocation", "halt"],
])("fuzzing that is %s, with the action %s, is a %s", (verdict, action, kind) => {
  const reply = { verdict, next: { action, detail: "why" }, differences: [], notes: [], not_compared: [] };
  expect(resultOfFuzz(reply).kind).toBe(kind);
});

test("work that leaves no code to fuzz passes, however that is worded", () => {
  const next = { action: "fix_invocation", detail: "why" };
  expect(resultOfFuzz({ verdict: "indeterminate", next, notes: [], unchanged: true }).kind).toBe("pass");
});
