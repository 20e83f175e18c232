import { expect, test } from "vitest";
import { Folder, pathWith } from "../support/index.js";
import { BREAKING, FAITHFUL, greeter, loop } from "./support.js";

type Call = { edit?: string; events: object[]; exit?: number };

/** A PATH on which `name` is a stand-in that plays one call after another, and notes how it was called. */
function standIn(name: string, calls: Call[]) {
  const bin = new Folder(pathWith("git", "sh"));
  bin.write({
    [name]: `#!${process.execPath}
      const fs = require("node:fs");
      const log = __dirname + "/calls";
      fs.appendFileSync(log, JSON.stringify({ args: process.argv.slice(2).join(" "), prompt: fs.readFileSync(0, "utf8") }) + "\\n");
      const { edit, events, exit } = ${JSON.stringify(calls)}[fs.readFileSync(log, "utf8").split("\\n").length - 2];
      if (edit) fs.writeFileSync("src/greet.sh", edit);
      console.log("a notice that is no JSON");
      for (const event of events) console.log(JSON.stringify(event));
      process.exitCode = exit;`,
  });
  return { env: { PATH: bin.root }, calls: () => bin.lines("calls").map((line) => JSON.parse(line)) };
}

const claudeEvents = (turns: number, result: object = {}) => [
  { type: "system", subtype: "init", session_id: "s1" },
  {
    type: "assistant",
    message: { content: [{ type: "tool_use", name: "Edit", input: { file_path: "src/greet.sh" } }] },
  },
  {
    type: "result",
    subtype: "success",
    is_error: false,
    session_id: "s1",
    total_cost_usd: turns * 0.25,
    modelUsage: {
      m: { inputTokens: turns * 10, outputTokens: turns, cacheReadInputTokens: 7, cacheCreationInputTokens: 0 },
    },
    ...result,
  },
];

test("Claude Code resumes its session, and its running totals are counted once", async () => {
  const claude = standIn("claude", [
    { edit: BREAKING, events: claudeEvents(1) },
    { edit: FAITHFUL, events: claudeEvents(2, { is_error: true, result: "Overloaded", api_error_status: 529 }) },
    { events: claudeEvents(3) },
  ]);
  const reply = await loop(await greeter(), ["--agent", "claude", "--max-cost", "2", "-v"], claude);
  expect(reply).toMatchObject({
    passed: true,
    usage: { input: 30, output: 3, cacheRead: 7, cost: 0.75 },
    timeline: [{ usage: { input: 10, cost: 0.25 } }, { usage: { input: 20, cost: 0.5 } }],
    stderr: expect.stringContaining("Edit: src/greet.sh"),
  });
  const [first, second] = claude.calls();
  expect(first.args).toMatch(/^-p --output-format stream-json --verbose --effort high --permission-mode acceptEdits /);
  expect(second.args).toMatch(/--effort xhigh .* --resume s1 --max-budget-usd 1.75$/);
  expect(second.prompt).toContain("+ Hello Ada");
});

test.each([
  [{ is_error: true, result: "Invalid API key", api_error_status: 401 }, 2, "Invalid API key"],
  [{ is_error: true, subtype: "error_max_budget_usd" }, 1, "cost cap"],
])("Claude Code's result %j is no pass, whatever it edited", async (result, exit, reason) => {
  const claude = standIn("claude", [{ edit: FAITHFUL, events: claudeEvents(1, result) }]);
  const reply = await loop(await greeter(), ["--agent", "claude", "--max-cost", "2"], claude);
  expect(reply).toMatchObject({ exit, passed: false, reason: expect.stringContaining(reason) });
});

const codexEvents = (turns: number) => [
  { type: "thread.started", thread_id: "t1" },
  { type: "item.completed", item: { type: "file_change", changes: [{ path: "src/greet.sh" }] } },
  {
    type: "turn.completed",
    usage: { input_tokens: turns * 100, cached_input_tokens: turns * 60, output_tokens: turns * 5 },
  },
];

test("Codex resumes its thread, a failed turn uses no attempt, and its cost stays unknown", async () => {
  const codex = standIn("codex", [
    { events: [{ type: "turn.failed", error: { message: "stream disconnected" } }], exit: 1 },
    { edit: BREAKING, events: codexEvents(1) },
    { edit: FAITHFUL, events: codexEvents(2) },
  ]);
  const reply = await loop(await greeter(), ["--agent", "codex", "--ladder", "small@low,large@max"], codex);
  expect(reply).toMatchObject({ passed: true, attempts: 2, finalModel: "large" });
  expect(reply.usage).toEqual({ input: 80, output: 10, cacheRead: 120, cacheWrite: 0 });
  expect(codex.calls()[2].args).toBe(
    `exec --json --model large --sandbox workspace-write --cd ${reply.worktree} --config model_reasoning_effort=max resume t1`,
  );
});

test("a rerun keeps what the earlier run spent", async () => {
  const repo = await greeter();
  const claude = standIn("claude", [
    { edit: BREAKING, events: claudeEvents(1) },
    { edit: FAITHFUL, events: claudeEvents(2) },
  ]);
  const run = () => loop(repo, ["--agent", "claude", "-n", "1"], claude);
  expect(await run()).toMatchObject({ state: "failed" });
  expect(await run()).toMatchObject({ passed: true, usage: { cost: 0.5 }, earlierUsage: { cost: 0.25 } });
  expect((await repo.json("loop status")).usage.cost).toBe(0.75);
});
