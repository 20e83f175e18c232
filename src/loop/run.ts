import { hasObject } from "../git/refs.js";
import { forOperator, Refusal } from "../model/failure.js";
import { refusalOf } from "../reply/errors.js";
import { type AgentSetup, chooseAgent } from "./agents/choose.js";
import { hasUnknownCost } from "./budget.js";
import { discard, finish, freshRun, resume, standingPass } from "./lifecycle.js";
import { capped, ended, Machine } from "./machine.js";
import type { LoopOptions } from "./options.js";
import { prepare } from "./prepare.js";
import { type LoopReply, replyOf, usageOf } from "./reply.js";
import { type Request, requestOf } from "./request.js";
import { Runner } from "./shell/runner.js";
import { attemptsUsed, type InitialTree, type LoopEnding, type PreparedRun } from "./state/schema.js";
import { readRun, Store } from "./state/store.js";
import { tokensOf } from "./usage.js";
import { LoopWiring } from "./wiring.js";

/** Runs an agent in a worktree of its own until the checks accept its work, or a cap is reached. */
export async function runLoop(options: LoopOptions): Promise<LoopReply> {
  const request = await requestOf(options);
  const store = Store.of(request.project.root, request.goal.id);
  const lock = await store.tryToLock();
  if (!lock) {
    const cause = `another vise is working on ${request.goal.id}`;
    throw new Refusal("@running", forOperator(cause, "wait for it; `vise loop status` shows how far it is"));
  }
  try {
    return await runLocked(request, store);
  } finally {
    lock.release();
  }
}

async function runLocked(request: Request, store: Store): Promise<LoopReply> {
  const { options, project } = request;
  const history = store.files().map(readRun);
  const passed = options.force ? undefined : await standingPass(history, request);
  if (passed?.step.name === "ended") {
    const hasBranch = await hasObject(project.root, `refs/heads/${passed.branch}`);
    const already = hasBranch ? `on ${passed.branch}` : `as commit ${passed.step.commit}, whose branch is gone`;
    return replyOf(passed, passed.step, { store, history, already });
  }

  const setup = await chooseAgent(options);
  const { timeout } = options;
  const signal = timeout === undefined ? new AbortController().signal : AbortSignal.timeout(Math.ceil(timeout * 1000));
  const runner = new Runner(store.folder, project.top, signal);
  try {
    const last = history.at(-1);
    const run = (last && (await resume(last, request, store))) ?? freshRun(request);
    store.save(run);
    const wiring = new LoopWiring(run, options, { checkout: project.top, store, runner, signal });
    const ground = run.ground ?? (await prepareOrDiscard(wiring, request));
    const ending = await drive(Object.assign(run, { ground }), wiring, setup);
    await finish(run, ending, store);
    return replyOf(run, ending, { store, history });
  } finally {
    runner.close();
  }
}

async function prepareOrDiscard(wiring: LoopWiring, request: Request): Promise<InitialTree> {
  const { store, signal } = wiring.resources;
  try {
    return await prepare(wiring, request);
  } catch (error) {
    await discard(wiring.run, store);
    if (!signal.aborted) throw error;
    throw new Refusal("@timeout", forOperator("the time cap was reached before the agent began", "raise --timeout"));
  }
}

async function drive(run: PreparedRun, wiring: LoopWiring, setup: AgentSetup): Promise<LoopEnding> {
  const { store, signal } = wiring.resources;
  const { timeout, maxAttempts, maxCost = Infinity } = wiring.options;
  const ports = await wiring.ports(run, setup);
  const machine = new Machine(run, { models: setup.models, maxAttempts, maxCost }, ports);
  const ending = await machine.drive().catch(async (error): Promise<LoopEnding> => {
    if (signal.aborted) return capped("time", `the time cap of ${timeout} s was reached`, "a new --timeout");
    const { cause, remedy } = refusalOf(error).failure;
    return ended("void", run.step.name === "commit" ? `the work could not be committed: ${cause}` : cause, remedy);
  });

  const hasSpent = tokensOf(usageOf(run)) > 0 || run.timeline.some(hasUnknownCost);
  const neverBegan = ending.outage === "refused" && attemptsUsed(run) === 0 && !hasSpent;
  if (!neverBegan || (await ports.work.snapshot()) !== run.ground.tree) return ending;
  await discard(run, store);
  throw new Refusal("@agent", forOperator(ending.reason, ending.remedy));
}
