import { expect, test } from "vitest";
import { chooseAgent } from "../../src/loop/agents/choose.js";
import { usageOf } from "../../src/loop/reply.js";
import { temporaryFolder, until } from "../support/index.js";
import { drive, fakeRunner, optionsOf } from "./fakes.js";
import { useEnvironment } from "./in-process.js";
import { DONE, invalid, KEYS, type Move, mockModel, TOKENS, write } from "./mock-model.js";

/** Drives the machine with the built-in agent, which works in an empty folder. */
async function driveModel(model, flags, { signal = new AbortController().signal, ...script } = {}) {
  useEnvironment(KEYS);
  const folder = temporaryFolder();
  const { models, createAgent } = await chooseAgent(optionsOf({ "base-url": model.url, ...flags }));
  const place = { top: folder.root, root: folder.root, runner: fakeRunner(), environment: { only: () => ({}) } };
  const thoughts = [];
  const say = (kind, text) => kind === "thought" && thoughts.push(text);
  const result = await drive({ agent: createAgent({ ...place, signal, say }), models, ...script });
  return { ...result, thoughts, folder, usage: usageOf(result.run) };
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

const QUOTA = { type: "insufficient_quota", code: "insufficient_quota", message: "You exceeded your current quota." };
const [CLAUDE, GPT, LOCAL] = ["anthropic:claude-opus-4-5", "openai:gpt-5.2", "openai-compatible:local"];

test.each([
  [GPT, "add credit", { status: 429, error: QUOTA }],
  [GPT, "add credit", { error: QUOTA }],
  [CLAUDE, "add credit", invalid("Your credit balance is too low to access the Anthropic API.")],
  [CLAUDE, "add credit", invalid("You have reached your specified API usage limits.")],
  ["sonnet", "add credit", { status: 402 }],
  ["sonnet", "set AI_GATEWAY_API_KEY", { status: 401 }],
  [CLAUDE, "set ANTHROPIC_API_KEY", { status: 401 }],
  [GPT, "leave out --reasoning", invalid("Your organization must be verified to generate reasoning summaries.")],
  [LOCAL, "correct --model", { status: 404 }],
  [LOCAL, "correct that", invalid("Unknown field")],
])("%s: a final error ends the run at once, uses up no attempt, and says: %s", async (name, remedy, error) => {
  const model = await mockModel([write("a"), error]);
  const { ending, verdicts } = await driveModel(model, { model: name });
  expect([ending.outage, verdicts, model.requests.length]).toEqual(["refused", "unfinished", 2]);
  expect(JSON.stringify(ending)).toContain(remedy);
});

test.each([
  [CLAUDE, invalid("prompt is too long: 200251 tokens > 200000 maximum")],
  [GPT, { error: { type: "invalid_request_error", code: "context_length_exceeded", message: "Too much input." } }],
  [LOCAL, invalid("request (8293 tokens) exceeds the available context size (8192 tokens)")],
  ["sonnet", { status: 413 }],
])("%s: a full context costs an attempt, and ends the run if the prompt alone fills it", async (name, error) => {
  const { verdicts, ending } = await driveModel(await mockModel([write("a"), error, error]), { model: name });
  expect(verdicts).toMatch(/^fail.+unfinished$/);
  expect(JSON.stringify(ending)).toContain("a larger context");
});

test("a model that rejects an effort works under --no-effort, which the refusal names", async () => {
  const flags = { model: "openai-compatible:llama3" };
  const { ending } = await driveModel(await mockModel([DONE]), flags);
  expect(JSON.stringify(ending)).toContain("add --no-effort");
  expect((await driveModel(await mockModel([DONE]), { ...flags, "no-effort": true })).verdicts).toBe("pass");
});

test.each([
  [{}, []],
  [{ reasoning: true }, ["Hm.", "Hm."]],
])("OpenAI need store nothing, and gives a summary only under --reasoning: %j", async (flags, expected) => {
  const model = await mockModel([write("a"), DONE]);
  const { verdicts, thoughts } = await driveModel(model, { model: GPT, ...flags });
  expect([verdicts, thoughts, model.requests[0].body.store]).toEqual(["pass", expected, false]);
  expect(model.requests[1].text).toContain('"encrypted_content":"sealed"');
});

test("every alias has a price, and a fast model does not get the ordinary one's", async () => {
  useEnvironment(KEYS);
  const capped = (model) => chooseAgent(optionsOf({ model, "max-cost": 1, "base-url": "http://127.0.0.1:1" }));
  for (const alias of "haiku sonnet opus fable luna terra sol astra glm".split(" ")) await capped(alias);
  await expect(capped("gateway:anthropic/claude-opus-5.5-fast")).rejects.toThrow("is not known");
});

test.each([
  ["sonnet,opus", [true, false]],
  ["sonnet,gateway:anthropic/claude-opus-5.5-fast", [false, true]],
])("--price is for the models that the list lacks, or else overrides the first: %s", async (ladder, isFree) => {
  const flags = { ladder, price: "0,0" };
  const { run } = await driveModel(await mockModel([DONE, DONE]), flags, { rounds: ["fail", "pass"] });
  expect(run.timeline.map(({ usage }) => usage.cost === 0)).toEqual(isFree);
});

test.each([null, {}, { prompt_tokens: 0, completion_tokens: 0 }])("a usage of %j stops a capped run", async (usage) => {
  const model = await mockModel([{ ...write("a"), usage }, DONE]);
  const { ending } = await driveModel(model, { model: LOCAL, price: "1,1" }, { maxCost: 1 });
  expect([ending.reason, model.requests.length]).toEqual([expect.stringContaining("reports no usage"), 1]);
});

test.each([
  [{ cut: "stream" }, 1],
  [{ cut: "socket" }, 1],
  [{ status: 503 }, 2],
])("an answer that is cut off counts towards the cap, and a rejected request does not: %j", async (end, requests) => {
  const model = await mockModel([{ ...write("a"), ...end }, DONE]);
  await driveModel(model, { model: LOCAL, price: "10000,10000" }, { maxCost: 1 });
  expect(model.requests.length).toBe(requests);
});
