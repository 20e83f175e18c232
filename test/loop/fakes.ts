// Stand-ins for what the loop's parts talk to, so that its rules can be tested with no process.
import { expect } from "vitest";
import { loopOptionsOf } from "../../cli/loop/flags.js";
import { LOOP_VERBS } from "../../cli/loop/syntax.js";
import { Machine } from "../../src/loop/machine.js";
import { outcomeOf } from "../../src/reply/outcome.js";
import { judge } from "../../src/verdict/judge.js";
import { broke, evidence, printed, ran } from "../verdict/support.js";

/** The options of `vise loop run` with these flags, by their long names. */
export function optionsOf(flags = {}, cwd = ".") {
  expect(Object.keys(LOOP_VERBS.get("run").options)).toEqual(expect.arrayContaining(Object.keys(flags)));
  const values = (name) => [flags[name] ?? []].flat().map(String);
  const call = { common: { cwd }, operands: ["Simplify greet"], has: (name) => name in flags, values };
  return loopOptionsOf({ ...call, value: (name) => values(name)[0] }, () => {});
}

/** A run that is ready for its first turn. */
export function preparedRun(overrides = {}) {
  return {
    outcome: "Simplify greet",
    branch: "vise/simplify/1",
    fork: "fork",
    terms: { verify: [], scope: [], contracts: [] },
    ground: { tree: "initial", commands: [], gated: true, byproducts: [] },
    step: { name: "turn" },
    timeline: [],
    warnings: [],
    ...overrides,
  };
}

/** Plays a list, and then repeats its last item. */
function play(items) {
  let next = 0;
  return () => items[Math.min(next++, items.length - 1)];
}

/**
 * Drives the state machine. Each turn and each round may `leave` a tree; by default every turn leaves a new one. A
 * round is the kinds of its results, and a tree whose name starts with "forbidden" breaches a guard.
 */
export async function drive({
  turns = [{ kind: "done" }],
  rounds = ["pass"],
  run = preparedRun(),
  agent,
  edited,
  ...limits
}) {
  const seen = { log: [], prompts: [], waits: [], saved: [] };
  const [nextTurn, nextRound] = [play(turns), play(rounds)];
  let tree = edited ?? run.step.tree ?? run.ground.tree;
  const ports = {
    agent: {
      async turn(request) {
        seen.log.push("turn");
        const { leave, cost, ...turn } = agent ? await agent.turn(request) : nextTurn();
        tree = leave ?? `work${seen.prompts.length}`;
        seen.prompts.push(request.prompt);
        if (cost) request.spend({ input: 1, output: 0, cacheRead: 0, cacheWrite: 0, cost });
        return turn;
      },
    },
    checks: {
      async round() {
        seen.log.push("check");
        const round = nextRound();
        tree = round.leave ?? tree;
        const kinds = (round.kinds ?? round).split(" ").filter(Boolean);
        return {
          rewrote: round.leave !== undefined,
          breach: round.breach,
          results: kinds.map((kind) => ({ kind, summary: `a check said ${kind}`, errors: `output of ${kind}` })),
        };
      },
    },
    work: {
      snapshot: async () => tree,
      breach: async (now) => (now.startsWith("forbidden") ? "a contract was changed" : undefined),
      commit: async (accepted) => `commit of ${accepted}`,
    },
    store: { save: (now) => seen.saved.push(structuredClone(now)) },
    wait: async (ms) => seen.waits.push(ms),
    say: () => {},
  };
  const usual = { models: [{ model: "m", effort: "high" }], maxAttempts: 3, maxCost: Infinity };
  const ending = await new Machine(run, { ...usual, ...limits }, ports).drive();
  return { ...seen, ending, run, verdicts: run.timeline.map(({ verdict }) => verdict).join(" ") };
}

/** A runner that answers each command from a script. An answer's `does` is called in place of the command. */
export function fakeRunner(...answers) {
  const next = play(answers);
  const commands = [];
  async function run(command) {
    commands.push(command);
    const { exit = 0, output = "", ending = { kind: "exited", code: exit }, does } = next() ?? {};
    does?.(command);
    command.onOutput?.("stdout", Buffer.from(output));
    return { ending, output };
  }
  return { commands, run, vise: "vise", bin: "/nowhere", mark: {} };
}

/** A runner's answer that prints this reply. */
export const replying = (reply) => ({ exit: reply.exit, output: `${JSON.stringify(reply)}\n` });

/** The gate's reply when one probe fails in each of these ways. */
export function gateReply(...kinds) {
  const runs = Object.fromEntries(kinds.map((kind) => [kind, ran(printed("old"))]));
  const faults = new Map(kinds.map((kind) => [kind, broke(kind).failure]));
  return outcomeOf("verify", judge(evidence({ steady: ran(printed("old")), ...runs }, { faults })));
}

export const claudeEvents = (turns: number, result: object = {}, version = "2.1.277") => [
  { type: "system", subtype: "init", claude_code_version: version, session_id: "s1" },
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
