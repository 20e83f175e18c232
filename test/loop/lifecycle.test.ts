import { describe, expect, test } from "vitest";
import { readGoal } from "../../src/loop/goal.js";
import { alreadyPassed, resume } from "../../src/loop/lifecycle.js";
import { replyOf } from "../../src/loop/reply.js";
import { runLoop } from "../../src/loop/run.js";
import { readRun } from "../../src/loop/state/store.js";
import { refusalOf } from "../../src/reply/errors.js";
import { explain } from "../../src/reply/outcome.js";
import { temporaryFolder } from "../support/index.js";
import { optionsOf, preparedRun } from "./fakes.js";
import { useEnvironment } from "./in-process.js";
import { loopBranches, unrecorded } from "./support.js";

const HELD = { verify: ["a", "b"], scope: ["src"], contracts: [{ path: "c", hash: "1" }] };
const ended = (state, more = {}) => ({ name: "ended", state, ...more });

test.each([
  ["the same", {}, true],
  ["less", { verify: ["a"], scope: [], contracts: [] }, true],
  ["another check", { verify: ["a", "c"] }, false],
  ["the package's own checks", { verify: [] }, false],
  ["a changed contract", { contracts: [{ path: "c", hash: "2" }] }, false],
  ["another scope", { scope: ["lib"] }, false],
  ["any coverage", { minCoverage: 0 }, false],
  ["any fuzzing", { fuzz: 1 }, false],
  ["a baseline that it lacked", { gated: true }, false],
])("an earlier pass answers a request for %s: %j, %s", (_what, { gated, ...asked }, answers) => {
  const run = { step: ended("passed"), terms: HELD, ground: { commands: HELD.verify, gated: false } };
  const request = { constraints: { ...HELD, ...asked }, gated };
  expect(alreadyPassed(run, request)).toBe(answers);
  expect(alreadyPassed({ ...run, step: ended("failed") }, request)).toBe(false);
});

test.each([
  ["an outage", ended("void", { outage: "unreachable" }), {}, true],
  ["a cap, given room", ended("failed", { cap: "attempts" }), {}, true],
  ["a cap, given no more attempts", ended("failed", { cap: "attempts" }), { "max-attempts": 1 }, false],
  ["a cap, given no more money", ended("failed", { cap: "cost" }), { "max-cost": 2 }, false],
  ["a cap, with --force", ended("failed", { cap: "time" }), { force: true }, false],
  ["a cap, with another scope", ended("failed", { cap: "time" }), { scope: "src" }, false],
  ["a stall", ended("failed"), {}, false],
  ["a breach or a flake", ended("void"), {}, false],
])("whether a run goes on after %s", async (_what, step, flags, goesOn) => {
  const worktree = temporaryFolder();
  worktree.write({ ".git": "" });
  const usage = { input: 1, output: 0, cacheRead: 0, cacheWrite: 0, cost: 2 };
  const last = preparedRun({ step, prefix: "", timeline: [{ verdict: "fail", usage }] });
  const options = optionsOf(flags);
  const request = { options, fork: last.fork, constraints: { ...last.terms, scope: options.scope } };
  const resumed = await resume(last, request, { worktreeOf: () => worktree.root });
  expect(resumed).toEqual(goesOn ? { ...last, step: { name: "turn" } } : undefined);
});

test.each([
  [ended("passed"), 0, "proceed"],
  [ended("failed"), 1, "human"],
  [ended("void", { outage: "unreachable" }), 1, "human"],
  [ended("void", { outage: "refused" }), 2, "human"],
])("the reply to %j has exit %i", (ending, exit, action) => {
  const reply = replyOf(preparedRun({ terms: HELD }), ending, { store: { worktreeOf: () => "" }, history: [] });
  expect(reply).toMatchObject({ exit, passed: exit === 0, next: { action }, contract: true, scope: true });
});

test("a goal's id follows its text alone, and can name a branch", () => {
  const folder = temporaryFolder();
  folder.write({
    "a.md": "# Tidy up\n\nAll.\n",
    "b.md": "\uFEFF# Tidy up\r\n\r\nAll.\r\n",
    "c.md": "# Tidy up\n\nSome.\n",
  });
  const [a, b, c, foreign] = ["a.md", "b.md", "c.md", "日本語"].map((goal) => readGoal(goal, folder.root).id);
  expect(`${a} ${foreign}`).toMatch(/^tidy-up-[0-9a-f]{8} [0-9a-f]{8}$/);
  expect([b === a, c === a]).toEqual([true, false]);
});

test.each(['{"v":1,"id"', '{"v":1}', "null"])("the state file %s is corrupt", (text) => {
  const folder = temporaryFolder();
  folder.write({ "run.json": text });
  expect(() => readRun(folder.path("run.json"))).toThrow("run.json is corrupt");
});

describe("before anything is made", () => {
  async function refusalFor(repo, flags) {
    useEnvironment({ ...repo.env, XDG_STATE_HOME: undefined, AI_GATEWAY_API_KEY: undefined });
    const run = async () => runLoop(optionsOf({ verify: "true", ...flags }, repo.root));
    return run().catch((error) => explain(refusalOf(error).failure));
  }
  const command = { "agent-cmd": "true" };

  test.each([
    [{}, "AI_GATEWAY_API_KEY is not set"],
    [{ model: "sonet" }, 'unknown model "sonet"; the nearest alias is sonnet'],
    [{ model: "openai-compatible:x" }, "needs --base-url"],
    [{ model: "openai-compatible:x", "base-url": "http://127.0.0.1:9", "max-cost": 1 }, "add --price"],
    [{ ...command, "max-cost": 1 }, "reports no cost"],
    [{ ...command, from: "nowhere" }, 'no commit "nowhere"'],
    [{ ...command, contract: "absent.js" }, "the contract absent.js is not a file"],
    [{ ...command, link: "node_modules" }, "never linked"],
    [{ ...command, link: "test.sh" }, "not an ignored file"],
    [{ ...command, ladder: "a@hi" }, 'unknown effort "hi"'],
    [{ ...command, "min-coverage": 50 }, "no baseline"],
    [{ ...command, "max-attempts": 0 }, "--max-attempts cannot be"],
    [{ ...command, env: "OPENAI_API_KEY" }, "no check gets"],
    [{ ...command, "gate-crash-pattern": "(" }, "regular expression"],
  ])("%j is refused", async (flags, cause) => {
    const repo = await unrecorded();
    expect(await refusalFor(repo, flags)).toContain(cause);
    expect(loopBranches(repo)).toEqual([]);
  });

  test("a branch named vise is refused with the way out", async () => {
    const repo = await unrecorded();
    repo.git("branch", "vise");
    expect(await refusalFor(repo, command)).toContain("git branch -m vise");
  });
});
