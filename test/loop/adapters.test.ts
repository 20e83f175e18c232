import { expect, test } from "vitest";
import { chooseAgent } from "../../src/loop/agents/choose.js";
import { usageOf } from "../../src/loop/reply.js";
import { temporaryFolder } from "../support/index.js";
import { claudeEvents, drive, fakeRunner, optionsOf } from "./fakes.js";
import { useEnvironment } from "./in-process.js";

const printing = (events, exit = 0) => ({
  exit,
  output: ["a notice that is no JSON", ...events.map((event) => JSON.stringify(event))].join("\n"),
});

/** Drives the machine with the agent that the flags choose, whose program gives these answers. */
async function driveAgent(flags, answers, { root = "/tree", ...script } = {}) {
  const bin = temporaryFolder();
  bin.write({ claude: "#!", codex: "#!" });
  useEnvironment({ PATH: bin.root });
  const { models, createAgent } = await chooseAgent(optionsOf(flags));
  const runner = fakeRunner(...answers);
  const agent = createAgent({ top: "/tree", root, runner, environment: { whole: {} }, say: () => {} });
  const result = await drive({ agent, models, ...script });
  return { ...result, commands: runner.commands, args: runner.commands.map(({ run }) => run.replaceAll("'", "")) };
}

test("Claude Code resumes its session, and its running totals are counted once", async () => {
  const overloaded = { is_error: true, result: "Overloaded", api_error_status: 529 };
  const answers = [claudeEvents(1), claudeEvents(2, overloaded), claudeEvents(3)].map((events) => printing(events));
  const { run, args, commands } = await driveAgent({ agent: "claude" }, answers, {
    rounds: ["fail", "pass"],
    maxCost: 2,
  });
  expect(run.timeline).toMatchObject([
    { usage: { input: 10, cost: 0.25 } },
    { verdict: "pass", usage: { input: 20, cost: 0.5 } },
  ]);
  expect(usageOf(run)).toMatchObject({ input: 30, output: 3, cacheRead: 7, cost: 0.75 });
  expect(args[0]).toMatch(
    /claude -p --output-format stream-json --verbose --effort high --permission-mode acceptEdits /,
  );
  expect(args[1]).toMatch(/--effort xhigh .* --resume s1 --max-budget-usd 1.75$/);
  expect(commands[1].input).toContain("output of fail");
});

test.for([
  ["codex", "gpt-5.4", "high xhigh xhigh"],
  ["codex", "gpt-6-luna", "high xhigh max"],
  ["claude", "claude-opus-4-5", "high high high"],
])("%s asks %s for no more effort than it takes", async ([agent, model, efforts]) => {
  const bin = temporaryFolder();
  bin.write({ [agent]: "#!" });
  useEnvironment({ PATH: bin.root });
  const { models } = await chooseAgent(optionsOf({ agent, model }));
  expect(models.map(({ effort }) => effort).join(" ")).toBe(efforts);
});

const codexEvents = (turns: number) => [
  { type: "thread.started", thread_id: "t1" },
  { type: "item.completed", item: { type: "file_change", changes: [{ path: "src/greet.sh" }] } },
  {
    type: "turn.completed",
    usage: { input_tokens: turns * 100, cached_input_tokens: turns * 60, output_tokens: turns * 5 },
  },
];

const codexFailure = (message) => printing([{ type: "turn.failed", error: { message } }], 1);

test("Codex resumes its thread, a failed turn uses no attempt, and its cost stays unknown", async () => {
  const answers = [codexFailure("stream disconnected"), printing(codexEvents(1)), printing(codexEvents(2))];
  const flags = { agent: "codex", ladder: "small@low,large@max" };
  const { run, verdicts, args } = await driveAgent(flags, answers, { rounds: ["fail", "pass"] });
  expect([verdicts, usageOf(run)]).toEqual(["fail pass", { input: 80, output: 10, cacheRead: 120, cacheWrite: 0 }]);
  expect(args[2]).toMatch(
    /codex exec --json --model large --sandbox workspace-write --cd \/tree --config model_reasoning_effort=max resume t1$/,
  );
});

const claudeError = (result) => printing(claudeEvents(1, { is_error: true, ...result }));

test.each([
  [
    { agent: "claude" },
    "a bad key",
    claudeError({ result: "Invalid API key", api_error_status: 401 }),
    { outage: "refused", reason: expect.stringContaining("Invalid API key") },
  ],
  [{ agent: "claude" }, "its budget", claudeError({ subtype: "error_max_budget_usd" }), { cap: "cost" }],
  [{ agent: "claude" }, "its limit on turns", claudeError({ subtype: "error_max_turns" }), { cap: "attempts" }],
  [{ agent: "claude" }, "success and exit 1", printing(claudeEvents(1), 1), { outage: "unreachable" }],
  [{ agent: "claude" }, "no result", printing(claudeEvents(1).slice(0, -1)), { outage: "unreachable" }],
  [{ agent: "codex" }, "a bad key", codexFailure("401 Unauthorized"), { outage: "refused" }],
  [{ agent: "codex" }, "an empty turn", printing(codexEvents(1).slice(-1)), { cap: "attempts" }],
  [{ "agent-cmd": "agent" }, "exit 127", { exit: 127 }, { outage: "refused" }],
])("the work of %j is not judged after %s", async (flags, _what, answer, ending) => {
  const result = await driveAgent(flags, [answer]);
  expect(result.ending).toMatchObject(ending);
  expect(result.log).not.toContain("check");
});

test.each([
  [["2.1.276", "2.1.276", "2.1.276"], 1.5],
  [["2.1.99", "2.1.99", "2.1.99"], 1.5],
  [["2.1.276", "2.1.277", "2.1.277"], 1],
  [["2.1.277", "2.1.1000", "2.2.0"], 0.75],
])("Claude Code's totals restart at each resume before 2.1.277: %j", async (versions, cost) => {
  const answers = versions.map((version, at) => printing(claudeEvents(at + 1, {}, version)));
  const { run } = await driveAgent({ agent: "claude" }, answers, { rounds: ["fail"] });
  expect(usageOf(run).cost).toBe(cost);
});

const CLAUDE = { agent: "claude" };
const CODEX = { agent: "codex", price: "1,1" };
const killed = (events) => ({ ...printing(events), ending: { kind: "killed", signal: 9 } });
const brokenStream = { type: "turn.failed", error: { message: "stream disconnected before completion" } };
const crash = { subtype: "error_during_execution", is_error: true, total_cost_usd: 0, modelUsage: {} };

test.each([
  ["Claude Code is killed", CLAUDE, killed(claudeEvents(1).slice(0, -1))],
  ["Claude Code is killed before its first answer", CLAUDE, killed(claudeEvents(1).slice(0, 1))],
  ["Claude Code crashes", CLAUDE, printing(claudeEvents(1, crash), 1)],
  ["Codex is killed", CODEX, killed(codexEvents(1).slice(0, -1))],
  ["Codex fails midway", CODEX, printing([...codexEvents(1).slice(0, -1), brokenStream], 1)],
  ["Codex counts no tokens", CODEX, printing(codexEvents(0))],
])("a turn with no reported cost uses up the cap, and a higher one goes on: %s", async (_what, flags, answer) => {
  const { run, ending, commands } = await driveAgent(flags, [answer], { maxCost: 0.3, rounds: ["fail"] });
  expect(commands).toHaveLength(1);
  expect(ending).toMatchObject({ cap: "cost", reason: expect.stringContaining("is unknown") });
  expect(ending.remedy).toContain("a higher --max-cost");

  const resumed = { ...run, step: { name: "turn" }, lastFailure: undefined };
  const next = await driveAgent(CLAUDE, [printing(claudeEvents(1))], { run: resumed, maxCost: 1 });
  expect(next.args).toEqual([expect.stringMatching(/--max-budget-usd 0.7$/)]);
  expect([next.ending.state, usageOf(next.run).cost]).toEqual(["passed", undefined]);
});

test.each([
  ["Codex with no price", { agent: "codex" }, printing(codexEvents(1))],
  ["a command", { "agent-cmd": "agent" }, {}],
])("no cap can be kept on a run that has used %s", async (_what, flags, answer) => {
  const { run } = await driveAgent(flags, [answer], { rounds: ["fail"], maxAttempts: 1 });
  const { ending, commands } = await driveAgent(CLAUDE, [], { run: { ...run, step: { name: "turn" } }, maxCost: 99 });
  expect([commands, ending.remedy]).toEqual([[], expect.stringContaining("no --max-cost")]);
});

/** Claude Code tells of a failed request in a message of its own making, and again in the result. */
const claudeFailure = (error, result, api_error_status) =>
  printing(
    [
      { type: "assistant", error, message: { content: [{ type: "text", text: result }] } },
      { type: "result", ...crash, subtype: "success", result, api_error_status },
    ],
    1,
  );

/** It gives the reason only to a host that asks for it. */
const startupFailure = (reason) => ({
  exit: 1,
  does({ env, onOutput }) {
    const result = { type: "result", ...crash, errors: ["cannot start"], startup_failure_reason: reason };
    if (env.CLAUDE_CODE_STARTUP_FAILURE_RESULTS) onOutput("stdout", Buffer.from(JSON.stringify(result)));
  },
});

test.each([
  ["an expired login", CLAUDE, claudeFailure("authentication_failed", "OAuth token has expired", 401), "sign in"],
  ["a spent quota", CLAUDE, claudeFailure("rate_limit", "You've hit your limit · resets 3pm", 429), "add credit"],
  [
    "a spending limit",
    CLAUDE,
    claudeFailure("unknown", "You have reached your specified API usage limits.", 400),
    "add credit",
  ],
  ["no credit", CLAUDE, claudeFailure("billing_error", "Credit balance is too low", 400), "add credit"],
  ["an old version", CLAUDE, startupFailure("cli_version_too_old"), "update Claude Code"],
  ["a bad setting", CLAUDE, startupFailure("proxy_invalid"), "start the agent's CLI yourself"],
  ["an expired login", CODEX, codexFailure("Your access token could not be refreshed."), "sign in"],
  ["a spent quota", CODEX, codexFailure("You've hit your usage limit. Try again later."), "add credit"],
  ["insufficient_quota", CODEX, codexFailure("Quota exceeded. Check your plan and billing details."), "add credit"],
  ["an empty workspace", CODEX, codexFailure("Your workspace is out of credits."), "add credit"],
  ["a missing key", CODEX, codexFailure("Missing environment variable: `KEY`."), "set that variable"],
  ["no login, and no event", CODEX, { exit: 1, output: "Not logged in" }, "sign in"],
])("a final error ends the run at once with its remedy: %s, %j", async (_what, flags, answer, remedy) => {
  const { ending, waits } = await driveAgent(flags, [answer], { maxCost: 1 });
  expect([ending.outage, ending.remedy, waits]).toEqual(["refused", expect.stringContaining(remedy), []]);
});

test.each([
  ["a rate limit", CLAUDE, claudeFailure("rate_limit", "API Error: Rate limit reached", 429)],
  [
    "throttling",
    CLAUDE,
    claudeFailure("rate_limit", "Server is temporarily limiting requests (not your usage limit)", 429),
  ],
  ["a lost session", CLAUDE, startupFailure("resume_target_not_found")],
  ["a rate limit", CODEX, codexFailure("exceeded retry limit, last status: 429, request id: a-401-b")],
])("a passing error before any answer is free, and is waited out: %s, %j", async (_what, flags, answer) => {
  const success = printing(flags === CLAUDE ? claudeEvents(1) : codexEvents(1));
  const { ending, run, waits } = await driveAgent(flags, [answer, success], { maxCost: 1 });
  expect([ending.state, waits]).toEqual(["passed", [1000]]);
  expect(usageOf(run).cost).toBeGreaterThan(0);
});

test.each([
  [CLAUDE, claudeEvents, / --add-dir \/tree --resume s1$/],
  [CODEX, codexEvents, / --cd \/tree\/app .* --add-dir \/tree resume t1$/],
])("%j may write to the packages beside its project", async (flags, events, expected) => {
  const { args } = await driveAgent(flags, [printing(events(1))], { root: "/tree/app", rounds: ["fail", "pass"] });
  expect(args[1]).toMatch(expected);
});

test("an agent's command that fails uses an attempt", async () => {
  const { run } = await driveAgent({ "agent-cmd": "agent" }, [{ exit: 3, output: "oops" }], { maxAttempts: 1 });
  expect(run.timeline).toMatchObject([{ verdict: "fail", errors: "the agent's command exited with 3: oops" }]);
});

test("a CLI that is not installed is refused", async () => {
  useEnvironment({ PATH: temporaryFolder().root });
  await expect(chooseAgent(optionsOf({ agent: "claude" }))).rejects.toThrow("claude is not on PATH");
});
