import { expect, test } from "vitest";
import { chooseAgent } from "../../src/loop/agents/choose.js";
import { usageOf } from "../../src/loop/reply.js";
import { temporaryFolder, until } from "../support/index.js";
import { drive, fakeRunner, optionsOf } from "./fakes.js";
import { useEnvironment } from "./in-process.js";
import { DONE, KEYS, type Move, mockModel, TOKENS, write } from "./mock-model.js";

/** Drives the machine with the built-in agent, which works in an empty folder. */
async function driveModel(model, flags, { signal = new AbortController().signal, ...script } = {}) {
  useEnvironment(KEYS);
  const folder = temporaryFolder();
  const { models, createAgent } = await chooseAgent(optionsOf({ "base-url": model.url, ...flags }));
  const place = { top: folder.root, root: folder.root, runner: fakeRunner(), environment: { only: () => ({}) } };
  const result = await drive({ agent: createAgent({ ...place, signal, say: () => {} }), models, ...script });
  return { ...result, folder, usage: usageOf(result.run) };
}

test("the third attempt goes to opus", async () => {
  const model = await mockModel([DONE, DONE, DONE]);
  const { run } = await driveModel(model, { model: "haiku", effort: "low" }, { rounds: ["fail"] });
  expect(run.timeline[2].config).toEqual({ model: "opus", effort: "medium" });
  expect(model.requests[2].model).toMatch(/^anthropic\/claude-opus/);
});

test.each([
  ["sonnet", '"effort":"high"'],
  ["anthropic:claude-opus-4-5", '"output_config":{"effort":"high"}'],
  ["openai:gpt-5.2", '"effort":"high"'],
  ["openai-compatible:local", '"reasoning_effort":"high"'],
])("%s: a 429 and a cut stream use up no attempt, and a cut call does not run", async (name, effort) => {
  const stray = { tool: "write", input: { path: "stray", content: "" } };
  const script: Move[] = [
    { ...stray, cut: "stream" },
    write("new"),
    { ...stray, cut: "socket" },
    { status: 429 },
    DONE,
  ];
  const model = await mockModel(script);
  const { verdicts, usage, folder, waits } = await driveModel(model, { model: name });
  expect([verdicts, usage.output, waits]).toEqual(["pass", 2 * TOKENS.output, [1000, 1000, 0]]);
  expect(folder.snapshot(".")).toEqual({ "src/greet.sh": "new" });
  expect(model.requests[0].text).toContain(effort);
  expect("cost" in usage).toBe(name !== "openai-compatible:local");
});

test("an empty turn never reaches the checks", async () => {
  const { run, log } = await driveModel(await mockModel([{ text: "" }]), {}, { maxAttempts: 1 });
  expect([run.timeline[0].errors, log]).toEqual(["the turn was empty", ["turn"]]);
});

test("a cost cap ends a turn between two requests", async () => {
  const model = await mockModel([write("a"), write("b"), DONE]);
  const { ending, usage } = await driveModel(
    model,
    { model: "openai-compatible:local", price: "100,250" },
    { maxCost: 1 },
  );
  expect([ending.reason, usage.cost, model.requests.length]).toEqual(["the cost cap of $1 was reached", 1.2, 2]);
});

test("the time cap's signal ends a request that hangs", async () => {
  const [model, cap] = [await mockModel([{ hang: true }]), new AbortController()];
  const driving = driveModel(model, {}, { signal: cap.signal });
  await until(() => model.requests.length > 0);
  cap.abort(new Error("time is up"));
  await expect(driving).rejects.toThrow("time is up");
});

test("a provider that stays down is an outage, and what was spent is kept", async () => {
  const { ending, usage } = await driveModel(await mockModel([write("a"), ...Array(7).fill({ status: 503 })]), {});
  expect([ending.outage, usage]).toMatchObject(["unreachable", TOKENS]);
});
