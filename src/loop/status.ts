import { existsSync } from "node:fs";
import { findProject } from "../git/project.js";
import { type Envelope, envelope } from "../reply/envelope.js";
import { refusalOf } from "../reply/errors.js";
import { explain } from "../reply/outcome.js";
import { clip } from "../text/phrases.js";
import { titleOf } from "./goal.js";
import { usageOf } from "./reply.js";
import { attemptsUsed, type LoopEnding, type LoopRun } from "./state/schema.js";
import { readRun, Store } from "./state/store.js";
import type { Usage } from "./usage.js";

export interface RunSummary extends Pick<LoopRun, "id" | "repository" | "branch" | "startedAt" | "updatedAt"> {
  title: string;
  state: LoopEnding["state"] | "running" | "interrupted";
  reason?: string | undefined;
  attempts: number;
  /** Until it is pruned. */
  worktree?: string | undefined;
  usage: Usage;
}

export interface LoopStatusReply extends Envelope {
  /** The latest update last. */
  runs: RunSummary[];
  usage: Usage;
  /** What is wrong with each state file that could not be read. The totals lack those runs. */
  unreadable?: string[];
}

/** Lists the stored runs. It takes no lock, so a run that is under way shows what it has spent so far. */
export async function loopStatus({
  cwd,
  all,
  since,
}: {
  cwd: string;
  all: boolean;
  since: Date;
}): Promise<LoopStatusReply> {
  const found: { run: LoopRun; store: Store }[] = [];
  const unreadable: string[] = [];
  for (const store of Store.all(all ? undefined : (await findProject("loop", cwd)).root)) {
    for (const file of store.files()) {
      try {
        const run = readRun(file);
        if (new Date(run.updatedAt) >= since) found.push({ run, store });
      } catch (error) {
        unreadable.push(explain(refusalOf(error).failure));
      }
    }
  }
  const runs = found.map(({ run, store }) => summaryOf(run, store));
  runs.sort((a, b) => Date.parse(a.updatedAt) - Date.parse(b.updatedAt));
  const interrupted = runs.some(({ state }) => state === "interrupted");
  const advice = interrupted ? "an interrupted run resumes when its command is run again" : "nothing is interrupted";
  return {
    ...envelope("loop", unreadable.length > 0 ? "human" : "proceed", unreadable[0] ?? advice),
    runs,
    usage: usageOf(...found.map(({ run }) => run)),
    ...(unreadable.length > 0 && { unreadable }),
  };
}

function summaryOf(run: LoopRun, store: Store): RunSummary {
  const { id, repository, branch, startedAt, updatedAt, step } = run;
  const worktree = store.worktreeOf(run);
  return {
    id,
    title: clip(titleOf(run.outcome), 200),
    state: step.name === "ended" ? step.state : store.isLocked ? "running" : "interrupted",
    reason: step.name === "ended" ? step.reason : undefined,
    attempts: attemptsUsed(run),
    repository,
    branch,
    worktree: existsSync(worktree) ? worktree : undefined,
    usage: usageOf(run),
    startedAt,
    updatedAt,
  };
}
