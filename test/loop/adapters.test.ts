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
async function driveAgent(flags, answers, script = {}) {
  const bin = temporaryFolder();
  bin.write({ claude: "#!", codex: "#!" });
  useEnvironment({ PATH: bin.root });
  const { models, createAgent } = await chooseAgent(optionsOf(flags));
  const runner = fakeRunner(...answers);
  const agent = createAgent({ root: "/tree", runner, environment: { whole: {} }, say: () => {} });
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

test("an agent's command that fails uses an attempt", async () => {
  const { run } = await driveAgent({ "agent-cmd": "agent" }, [{ exit: 3, output: "oops" }], { maxAttempts: 1 });
  expect(run.timeline).toMatchObject([{ verdict: "fail", errors: "the agent's command exited with 3: oops" }]);
});

test("a CLI that is not installed is refused", async () => {
  useEnvironment({ PATH: temporaryFolder().root });
  await expect(chooseAgent(optionsOf({ agent: "claude" }))).rejects.toThrow("claude is not on PATH");
});
