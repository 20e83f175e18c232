import { existsSync } from "node:fs";
import { LinkedCheckout } from "../git/checkouts/linked.js";
import { git } from "../git/git.js";
import { findProject } from "../git/project.js";
import { removeScratch } from "../process/scratch.js";
import { type Envelope, envelope } from "../reply/envelope.js";
import { refusalOf } from "../reply/errors.js";
import type { LoopRun } from "./state/schema.js";
import { readRun, Store } from "./state/store.js";
import { Work } from "./work/agent-changes.js";

export interface PruneReply extends Envelope {
  removed: string[];
  kept: { worktree: string; reason: string }[];
}

/** Removes the worktrees of finished runs. Branches and state files stay. */
export async function prune({ cwd, force }: { cwd: string; force: boolean }): Promise<PruneReply> {
  const { removed, kept }: Pick<PruneReply, "removed" | "kept"> = { removed: [], kept: [] };
  for (const store of Store.all((await findProject("loop", cwd)).root)) {
    const lock = await store.tryToLock();
    // A run that was killed in a round leaves this.
    if (lock) removeScratch(store.cloneFolder);
    for (const file of store.files()) {
      const top = file.replace(/\.json$/, "");
      if (!existsSync(top)) continue;
      const reason = lock ? await removeUnlessNeeded(file, top, force) : "its outcome is being worked on";
      if (reason) kept.push({ worktree: top, reason });
      else removed.push(top);
    }
    lock?.release();
  }
  const advice = force
    ? "prune again when those runs have ended"
    : "--force removes finished runs' uncommitted work too";
  const detail = kept.length > 0 ? advice : "no worktree is left";
  return { ...envelope("loop", "proceed", detail), removed, kept };
}

/** Gives the reason where it does not remove. */
async function removeUnlessNeeded(file: string, top: string, force: boolean): Promise<string | undefined> {
  try {
    const run = readRun(file);
    const worktree = new LinkedCheckout(top, run);
    if (run.step.name !== "ended") return "its run was interrupted, and can resume";
    if (!force && (await holdsWork(worktree, run))) return "it holds uncommitted work";
    await worktree.remove();
    return undefined;
  } catch (error) {
    return refusalOf(error).failure.cause;
  }
}

/** Whether it has anything that is neither on its branch nor as the agent found it. */
async function holdsWork(worktree: LinkedCheckout, run: LoopRun): Promise<boolean> {
  const ground = run.ground ?? { installed: run.fork, apart: [], furnishings: [] };
  const tree = await (await Work.open(worktree, run, ground)).snapshot();
  const committed = (await git(worktree.top, "rev-parse", `refs/heads/${run.branch}^{tree}`)).trim();
  return (tree !== committed && tree !== run.ground?.tree) || (await worktree.editedRepositories()).length > 0;
}
