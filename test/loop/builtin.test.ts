import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { project, temporaryFolder } from "../support/index.js";
import { type Move, mockModel, TOKENS } from "./mock-model.js";
import { BREAKING, changesOn, FAITHFUL, GREETING, greeter, loop } from "./support.js";

const KEY = "dummy-key-0123456789";
const env = { AI_GATEWAY_API_KEY: KEY, ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY };
const write = (content: string): Move => ({ tool: "write", input: { path: "src/greet.sh", content } });
const DONE = { text: "Done." };
const times = (count: number) => Object.fromEntries(Object.entries(TOKENS).map(([name, n]) => [name, n * count]));

test("an edit that passes the tests but changes behavior is fed back, and the next one is committed", async () => {
  const repo = await greeter();
  const model = await mockModel([
    { tool: "read", input: { path: "src/greet.sh" }, thought: "Look first." },
    write(BREAKING),
    DONE,
    { tool: "edit", input: { path: "src/greet.sh", old_string: "Hello $1", new_string: "Hello, $1!" } },
    DONE,
  ]);
  const reply = await loop(repo, [...model.flags, "--verify", "sh test.sh", "--reasoning"], { env });
  expect(reply).toMatchObject({
    exit: 0,
    next: { action: "proceed" },
    passed: true,
    state: "passed",
    attempts: 2,
    finalModel: "sonnet",
    finalEffort: "xhigh",
    gate: { commands: ["sh test.sh", "vise gate"], source: "explicit" },
    vise: { verdict: "green" },
    timeline: [
      { attempt: 0, config: { model: "sonnet", effort: "high" }, verdict: "fail", usage: times(3) },
      { attempt: 1, config: { model: "sonnet", effort: "xhigh" }, verdict: "pass", usage: times(2) },
    ],
    usage: times(5),
  });
  // USD per million for this model: 2 in, 10 out, 0.1 read from the cache and 2.5 written to it.
  const answer = (1000 * 2 + 200 * 10 + 4000 * 0.1 + 500 * 2.5) / 1e6;
  const costs = [...reply.timeline, reply].map(({ usage }) => usage.cost);
  expect(costs).toEqual([3, 2, 5].map((count) => expect.closeTo(count * answer, 9)));

  expect(model.requests[1].text).toContain("name=$1");
  expect(model.requests[3].text).toContain("- Hello, Ada!\\n+ Hello Ada");
  expect(model.requests.map(({ body }) => body.providerOptions.anthropic.effort).join()).toBe(
    "high,high,high,xhigh,xhigh",
  );
  expect(reply.stderr).toMatch(/warning: `sh test.sh` passed on the untouched fork.*Look first.*write: src.*GATE RED/s);

  expect(changesOn(repo, reply.branch)).toBe("M\tsrc/greet.sh");
  expect(`${repo.git("show", `${reply.branch}:src/greet.sh`)}\n`).toBe(FAITHFUL);
  expect(repo.git("rev-parse", `${reply.branch}~`)).toBe(repo.git("rev-parse", "HEAD"));
  expect(repo.git("-C", reply.worktree, "status", "--porcelain")).toBe("");
});

test("the third attempt goes to opus, and the run fails at the cap", async () => {
  const model = await mockModel([1, 2, 3].flatMap((n) => [write(`echo ${n}\n`), DONE]));
  const reply = await loop(await greeter(), [...model.flags, "--model", "haiku", "--effort", "low"], { env });
  expect(reply).toMatchObject({ exit: 1, state: "failed", attempts: 3, finalModel: "opus", finalEffort: "medium" });
  expect(model.requests.at(-1).model).toMatch(/^anthropic\/claude-opus/);
});

test.each([
  ["sonnet", '"effort":"high"'],
  ["anthropic:claude-opus-4-5", '"output_config":{"effort":"high"}'],
  ["openai:gpt-5.2", '"effort":"high"'],
  ["openai-compatible:local", '"reasoning_effort":"high"'],
])("%s: a 429 and a cut stream use up no attempt, and a cut call does not run", async (name, effort) => {
  const repo = await greeter();
  const stray = { tool: "write", input: { path: "stray", content: "" } };
  const script: Move[] = [
    { ...stray, cut: "stream" },
    write(FAITHFUL),
    { ...stray, cut: "socket" },
    { status: 429 },
    DONE,
  ];
  const model = await mockModel(script);
  const reply = await loop(repo, [...model.flags, "--model", name, "-n", "1"], { env });
  expect(reply, reply.stderr).toMatchObject({ passed: true, attempts: 1, usage: { output: 2 * TOKENS.output } });
  expect(changesOn(repo, reply.branch)).toBe("M\tsrc/greet.sh");
  expect(model.requests[0].text).toContain(effort);
  expect("cost" in reply.usage).toBe(name !== "openai-compatible:local");
});

test("an empty turn never reaches the checks, although they would pass", async () => {
  const repo = project(GREETING);
  const model = await mockModel([{ text: "" }, DONE]);
  const reply = await loop(repo, [...model.flags, "--no-baseline", "--verify", "touch ~/checked"], { env });
  expect(reply).toMatchObject({ exit: 1, state: "failed", reason: expect.stringContaining("stalled") });
  expect(reply.timeline.map(({ errors }) => errors)).toEqual(["the turn was empty", "no file was changed"]);
  expect(repo.home.exists("checked")).toBe(false);
});

test("file tools stay in the worktree, and no key reaches the shell, the checks, the state or the output", async () => {
  const repo = project(GREETING);
  const outside = temporaryFolder();
  symlinkSync(outside.root, repo.path("outside"));
  repo.commit();
  repo.home.write({ secret: KEY });
  const model = await mockModel([
    { tool: "write", input: { path: "outside/planted", content: "" } },
    { tool: "write", input: { path: repo.path("planted"), content: "" } },
    { tool: "bash", input: { command: "env > ~/shell-env; cat ~/secret; echo > new" } },
    DONE,
    { status: 401 },
  ]);
  const check = "env > ~/check-env; cat ~/secret; false";
  const flags = [...model.flags, "-v", "--verify", check, "--env", "WANTED"];
  const reply = await loop(repo, flags, { env: { ...env, WANTED: "1", UNWANTED: "1" } });
  expect(reply).toMatchObject({ exit: 2, state: "void", attempts: 1, reason: expect.stringContaining("401") });
  expect(model.requests[2].text.match(/is outside the worktree/g)).toHaveLength(2);
  expect(outside.exists("planted")).toBe(false);
  const names = repo.home.lines("check-env").map((line) => line.split("=")[0]);
  expect(names.filter((name) => !["PWD", "SHLVL", "_"].includes(name)).sort()).toEqual([
    "CI",
    "HOME",
    "PATH",
    "WANTED",
  ]);
  const state = await repo.shell("cat ~/.local/state/vise/*/*/*.json");
  const sent = model.requests.map(({ text }) => text);
  expect(state.stdout).toContain("[key]");
  expect(JSON.stringify([reply, state, sent, repo.home.read("shell-env")])).not.toContain(KEY);
});

test("a cost cap ends a turn between two requests, and its half-done work is not accepted", async () => {
  const model = await mockModel([write(FAITHFUL), write(FAITHFUL), DONE]);
  const flags = [...model.flags, "--model", "openai-compatible:local", "--price", "100,250", "--max-cost", "1"];
  const reply = await loop(await greeter(), flags);
  expect(reply).toMatchObject({ exit: 1, reason: "the cost cap of $1 was reached", usage: { cost: 1.2 } });
  expect(model.requests).toHaveLength(2);
});

test("a time cap ends a request that hangs", async () => {
  const model = await mockModel([{ hang: true }]);
  const flags = [...model.flags, "--timeout", "4", "--no-baseline", "--verify", "true"];
  expect(await loop(project(), flags, { env })).toMatchObject({ exit: 1, reason: "the time cap of 4 s was reached" });
});

test("a provider that stays down ends the run, which then resumes with its work and its spend", async () => {
  const repo = await greeter();
  const model = await mockModel([write(FAITHFUL), ...Array(7).fill({ status: 503 }), DONE]);
  const down = await loop(repo, model.flags, { env });
  expect(down).toMatchObject({ exit: 1, state: "void", attempts: 0, usage: times(1) });
  expect(await loop(repo, model.flags, { env })).toMatchObject({ passed: true, branch: down.branch, usage: times(2) });
});
