// Which versions git is joining, or has just joined.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Sides } from "../merge/three-way.js";
import { forOperator, Refusal } from "../model/failure.js";
import { askGit, git, records } from "./git.js";

/** Each goes before `:path`. Unrelated histories have no base. */
export type Revisions = Sides<string | undefined>;

/** `isCommitted` means that the merge is HEAD. */
export async function mergeSides(
  root: string,
  path: string,
): Promise<{ revisions: Revisions; isCommitted: boolean } | undefined> {
  const commitOf = async (ref: string): Promise<string | undefined> =>
    (await askGit(root, "rev-parse", "--verify", "--quiet", ref))?.trim();
  const between = async (ours: string, theirs: string): Promise<Revisions> => ({
    base: (await askGit(root, "merge-base", ours, theirs))?.trim(),
    ours,
    theirs,
  });
  const pending = (revisions: Revisions) => ({ revisions, isCommitted: false });

  if (await commitOf("MERGE_HEAD")) return pending(await between("HEAD", "MERGE_HEAD"));
  // REBASE_HEAD can outlast its rebase.
  const picked =
    (await commitOf("CHERRY_PICK_HEAD")) ?? ((await isRebasing(root)) ? await commitOf("REBASE_HEAD") : undefined);
  if (picked) return pending({ base: await commitOf(`${picked}^`), ours: "HEAD", theirs: picked });
  if (await commitOf("REVERT_HEAD"))
    return pending({ base: "REVERT_HEAD", ours: "HEAD", theirs: await commitOf("REVERT_HEAD^") });
  // A squash or a stash leaves its sides only in the index.
  if ((await unmergedFiles(root)).includes(path)) return pending({ base: ":1", ours: ":2", theirs: ":3" });

  if (!(await commitOf("HEAD^2"))) return undefined;
  if (!(await commitOf("HEAD^3"))) return { revisions: await between("HEAD^1", "HEAD^2"), isCommitted: true };
  throw new Refusal("@git", forOperator("HEAD merges more than two branches", "merge them one at a time"));
}

export async function unmergedFiles(root: string): Promise<string[]> {
  const stages = records(await git(root, "ls-files", "--unmerged", "-z"));
  return [...new Set(stages.map((stage) => stage.slice(stage.indexOf("\t") + 1)))];
}

async function isRebasing(root: string): Promise<boolean> {
  const paths = await git(root, "rev-parse", "--git-path", "rebase-merge", "--git-path", "rebase-apply");
  return paths
    .trimEnd()
    .split("\n")
    .some((path) => existsSync(resolve(root, path)));
}
