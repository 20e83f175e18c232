// How a run begins and ends, and what it makes of the earlier runs of its goal.

import { isDeepStrictEqual } from "node:util";
import { LinkedCheckout } from "../git/checkouts/linked.js";
import { tryGit } from "../git/git.js";
import { ended } from "./machine.js";
import type { LoopOptions } from "./options.js";
import { changedPremise } from "./premises.js";
import { usageOf } from "./reply.js";
import type { Request } from "./request.js";
import { attemptsUsed, type LoopEnding, type LoopRun } from "./state/schema.js";
import { type Store, timestampOf } from "./state/store.js";

/** The latest pass that answers this request. */
export async function standingPass(history: readonly LoopRun[], request: Request): Promise<LoopRun | undefined> {
  for (const run of history.filter((run) => alreadyPassed(run, request)).reverse()) {
    const change = await changedPremise(run, request);
    if (!change) return run;
    request.options.say("step", `it passed on ${run.branch}, but ${change}`);
  }
  return undefined;
}

/** A pass says nothing of a check, contract or scope that it was not held to. */
export function alreadyPassed({ step, terms, ground }: LoopRun, { constraints: asked, gated }: Request): boolean {
  return (
    step.name === "ended" &&
    step.state === "passed" &&
    (!gated || ground?.gated === true) &&
    (asked.minCoverage ?? -1) <= (terms.minCoverage ?? -1) &&
    (asked.fuzz ?? 0) <= (terms.fuzz ?? 0) &&
    // Without --verify, the checks are the package's own.
    (asked.verify.length > 0 || terms.verify.length === 0) &&
    asked.verify.every((command) => ground?.commands.includes(command)) &&
    asked.contracts.every((contract) => terms.contracts.some((held) => isDeepStrictEqual(held, contract))) &&
    (asked.scope.length === 0 || isDeepStrictEqual(asked.scope, terms.scope))
  );
}

/** The last run, if it was cut short and can go on. One that cannot is closed. */
export async function resume(last: LoopRun, request: Request, store: Store): Promise<LoopRun | undefined> {
  const { step } = last;
  const { options, constraints, fork } = request;
  if (step.name === "ended" && !canGoOn(last, step, options)) return undefined;
  const worktree = worktreeOf(last, store);
  if (!last.ground && !(await isEdited(worktree))) return void (await discard(last, store));
  const isSame = (options.from === undefined || fork === last.fork) && isDeepStrictEqual(last.terms, constraints);
  if (last.ground && isSame && !options.force && worktree.exists) {
    options.say("step", `resuming ${last.branch}`);
    const change = await changedPremise(last, request);
    if (change)
      options.say("warning", `${change} since this run began; it keeps its own fork, and --force starts afresh`);
    return { ...last, step: step.name === "ended" ? { name: "turn" } : step };
  }
  if (step.name !== "ended") await finish(last, ended("void", "a later run replaced it", "see that run"), store);
  if (worktree.exists) options.say("step", `starting afresh; the earlier work stays in ${worktree.top}`);
  return undefined;
}

/** One that git cannot read was never finished, so nobody has worked in it. */
async function isEdited(worktree: LinkedCheckout): Promise<boolean> {
  const changes = worktree.tree().then((tree) => worktree.changed(worktree.base, tree, "--diff-filter=d"));
  return (await changes.catch(() => [])).length > 0;
}

function canGoOn(run: LoopRun, { outage, cap }: LoopEnding, { maxAttempts, maxCost = Infinity }: LoopOptions): boolean {
  // A run whose cost is unknown is taken up, so that the machine can say what it needs and its work is not left behind.
  const hasRoom = attemptsUsed(run) < maxAttempts && (usageOf(run).cost ?? 0) < maxCost;
  return outage !== undefined || (cap !== undefined && hasRoom);
}

export function freshRun({ goal, project, fork, constraints }: Request): LoopRun {
  const startedAt = new Date().toISOString();
  return {
    v: 1,
    id: goal.id,
    outcome: goal.text,
    repository: project.root,
    prefix: project.prefix,
    fork,
    branch: `vise/${goal.id}/${timestampOf({ startedAt })}`,
    startedAt,
    updatedAt: startedAt,
    terms: constraints,
    step: { name: "prepare" },
    timeline: [],
    warnings: [],
  };
}

/** For a run in which no agent has worked. A branch to which someone has committed stays. */
export async function discard(run: LoopRun, store: Store): Promise<void> {
  await worktreeOf(run, store).remove();
  await tryGit(run.repository, "update-ref", "-d", `refs/heads/${run.branch}`, run.fork);
  store.forget(run);
}

export async function finish(run: LoopRun, ending: LoopEnding, store: Store): Promise<void> {
  run.step = ending;
  store.save(run);
  if (ending.state === "passed") return;
  // What the agent committed was not accepted, so it becomes uncommitted work, unless the agent broke the worktree.
  await Promise.allSettled([worktreeOf(run, store).moveBranch(run.fork)]);
}

function worktreeOf(run: LoopRun, store: Store): LinkedCheckout {
  return new LinkedCheckout(store.worktreeOf(run), run);
}
