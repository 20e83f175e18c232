// How a run begins and ends, and what it makes of the earlier runs of its goal.

import { isDeepStrictEqual } from "node:util";
import { LinkedCheckout } from "../git/checkouts/linked.js";
import { tryGit } from "../git/git.js";
import { ended } from "./machine.js";
import type { LoopOptions } from "./options.js";
import { usageOf } from "./reply.js";
import type { Request } from "./request.js";
import { attemptsUsed, type LoopEnding, type LoopRun } from "./state/schema.js";
import { type Store, timestampOf } from "./state/store.js";

/** A pass says nothing of a check, contract or scope that it was not held to. */
export function alreadyPassed({ step, terms, ground }: LoopRun, { constraints: asked, gated }: Request): boolean {
  return (
    step.name === "ended" &&
    step.state === "passed" &&
    (!gated || ground?.gated === true) &&
    (asked.minCoverage ?? -1) <= (terms.minCoverage ?? -1) &&
    // Without --verify, the checks are the package's own.
    (asked.verify.length > 0 || terms.verify.length === 0) &&
    asked.verify.every((command) => ground?.commands.includes(command)) &&
    asked.contracts.every((contract) => terms.contracts.some((held) => isDeepStrictEqual(held, contract))) &&
    (asked.scope.length === 0 || isDeepStrictEqual(asked.scope, terms.scope))
  );
}

/** The last run, if it was cut short and can go on. One that cannot is closed. */
export async function resume(
  last: LoopRun,
  { options, constraints, fork }: Request,
  store: Store,
): Promise<LoopRun | undefined> {
  const { step } = last;
  if (step.name === "ended" && !canGoOn(last, step, options)) return undefined;
  if (!last.ground) return void (await discard(last, store));
  const isSame = (options.from === undefined || fork === last.fork) && isDeepStrictEqual(last.terms, constraints);
  if (isSame && !options.force && worktreeOf(last, store).exists) {
    options.say("step", `resuming ${last.branch}`);
    return { ...last, step: step.name === "ended" ? { name: "turn" } : step };
  }
  if (step.name !== "ended") await finish(last, ended("void", "a later run replaced it", "see that run"), store);
  return undefined;
}

function canGoOn(run: LoopRun, { outage, cap }: LoopEnding, { maxAttempts, maxCost = Infinity }: LoopOptions): boolean {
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

/** For a run in which no agent has worked. */
export async function discard(run: LoopRun, store: Store): Promise<void> {
  await worktreeOf(run, store).remove();
  await tryGit(run.repository, "update-ref", "-d", `refs/heads/${run.branch}`);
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
