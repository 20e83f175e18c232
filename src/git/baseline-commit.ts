import { existsSync } from "node:fs";
import { join } from "node:path";
import { forOperator, Refusal } from "../model/failure.js";
import { LOCKFILE } from "../model/paths.js";
import { UNRECORDED } from "../verdict/judge.js";
import { git, records } from "./git.js";
import type { Project } from "./project.js";
import { isShallow } from "./refs.js";

/** The commit that last changed the lockfile, or HEAD while it has never been committed. */
export async function baselineCommit({ root }: Project): Promise<string> {
  if (!existsSync(join(root, LOCKFILE))) throw new Refusal(LOCKFILE, UNRECORDED);
  const { commit, mayBeOlder } = await findBaselineCommit(root);
  if (!mayBeOlder) return commit;
  const cause = `this shallow clone hides the commit that last changed ${LOCKFILE}`;
  throw new Refusal("@git", forOperator(cause, "name one with --since REF, or run `git fetch --unshallow`"));
}

/**
 * The tracked files that are known to have changed since the baseline, from the project's root. A shallow clone may
 * hide further ones, so this serves for advice and never for a verdict.
 */
export async function editedSinceBaseline({ root }: Project): Promise<string[]> {
  const editedSince = async (commit: string): Promise<string[]> =>
    records(await git(root, "diff", "--name-only", "--no-renames", "--relative", "-z", commit, "--"));
  try {
    const edited = await editedSince((await findBaselineCommit(root)).commit);
    // A baseline that is not committed yet is newer than every commit.
    return edited.includes(LOCKFILE) ? await editedSince("HEAD") : edited;
  } catch (error) {
    // There is no commit yet, or git cannot read the history.
    if (error instanceof Refusal) return [];
    throw error;
  }
}

async function findBaselineCommit(root: string): Promise<{ commit: string; mayBeOlder: boolean }> {
  const found = await git(root, "log", "-1", "--no-show-signature", "--no-follow", "--format=%H %P", "--", LOCKFILE);
  const [commit, parent] = found.trim().split(" ");
  if (!commit) return { commit: (await git(root, "rev-parse", "HEAD")).trim(), mayBeOlder: false };
  // The oldest commit of a shallow clone seems to add every file.
  return { commit, mayBeOlder: !parent && (await isShallow(root)) };
}
