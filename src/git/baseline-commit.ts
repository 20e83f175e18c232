import { LOCKFILE } from "../model/paths.js";
import { git, records } from "./git.js";
import type { Project } from "./project.js";

/**
 * The tracked files that are known to have changed since the baseline, from the project's root. A shallow clone may
 * hide further ones, so this serves for advice and never for a verdict.
 */
export async function editedSinceBaseline({ root, head }: Project): Promise<string[]> {
  if (!head) return [];
  const editedSince = async (commit: string): Promise<string[]> =>
    records(await git(root, "diff", "--name-only", "--no-renames", "--relative", "-z", commit, "--"));
  const edited = await editedSince(await baselineCommit(root));
  // A baseline that is not committed yet is newer than every commit.
  return edited.includes(LOCKFILE) ? editedSince("HEAD") : edited;
}

/** The commit that last changed the lockfile, or HEAD while it has never been committed. */
async function baselineCommit(root: string): Promise<string> {
  const found = await git(root, "log", "-1", "--no-show-signature", "--no-follow", "--format=%H", "--", LOCKFILE);
  return found.trim() || "HEAD";
}
