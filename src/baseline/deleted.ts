import { existsSync } from "node:fs";
import { join } from "node:path";
import { askGit, git, records } from "../git/git.js";
import type { Project } from "../git/project.js";
import { hasObject, isShallow } from "../git/refs.js";
import { forOperator, Refusal } from "../model/failure.js";
import { BLOBS, LOCKFILE } from "../model/paths.js";

export const RESTORE_LOCKFILE = `restore the deleted baseline with \`git checkout HEAD -- ${LOCKFILE} ${BLOBS}\``;

/** Whether HEAD has a lockfile that the work tree lacks. git's status may not show that, so it is not asked. */
export async function isLockfileDeleted(root: string): Promise<boolean> {
  return !existsSync(join(root, LOCKFILE)) && (await hasObject(root, `HEAD:./${LOCKFILE}`));
}

/**
 * Where HEAD has no lockfile: the latest of its first parents that has one. Without such a commit, `hidden` says that
 * this clone lacks part of the history.
 */
export async function lastCommitWithLockfile(root: string): Promise<{ commit?: string; hidden?: boolean }> {
  // In a clone without trees, the search would fetch them one commit at a time.
  if (await askGit(root, "config", "--get-regexp", "^remote\\..*\\.partialclonefilter$", "tree:"))
    return { hidden: true };
  const deletion = (await git(root, "rev-list", "-1", "--first-parent", "HEAD", "--", LOCKFILE)).trim();
  if (!deletion) return { hidden: await isShallow(root) };
  return { commit: (await git(root, "rev-parse", `${deletion}^`)).trim() };
}

/** A project that was moved without its baseline would otherwise start afresh, and no change would be reviewed. */
export async function refuseAbandonedLockfile({ top }: Project): Promise<void> {
  const flags = ["-z", "--name-only", "--no-renames", "--diff-filter=D"];
  const [deleted] = records(await git(top, "diff", ...flags, "HEAD", "--", `:(glob)**/${LOCKFILE}`));
  if (deleted === undefined) return;
  const remedy = `if this project was moved, restore that file and ${BLOBS} from git and move them here; otherwise commit the deletion first`;
  throw new Refusal(
    LOCKFILE,
    forOperator(`this would be a first baseline, but ${deleted} has just been deleted`, remedy),
  );
}
