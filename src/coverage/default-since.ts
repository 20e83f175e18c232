import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseLockfileAt } from "../baseline/at-ref.js";
import { type Revision, revisionsOf, type Version } from "../git/file-history.js";
import type { Project } from "../git/project.js";
import { resolveRef } from "../git/refs.js";
import type { Baseline } from "../model/baseline.js";
import { forOperator, Refusal } from "../model/failure.js";
import { LOCKFILE } from "../model/paths.js";
import { decodeDocument } from "../text/document-text.js";
import { UNRECORDED } from "../verdict/judge.js";
import { altersResults } from "./altered-results.js";

const HIDDEN = forOperator(
  `this shallow clone hides the commit that last changed a result in ${LOCKFILE}`,
  "name one with --since REF, or run `git fetch --unshallow`",
);

/**
 * The last commit that changed or removed a recorded result, or else the one that added the lockfile. It is HEAD while
 * the lockfile has never been committed.
 */
export async function defaultSince({ root, top, prefix }: Project): Promise<string> {
  if (!existsSync(join(root, LOCKFILE))) throw new Refusal(LOCKFILE, UNRECORDED);
  // A lockfile that cannot be read shows nothing, so the next readable one stands for it.
  let later: Baseline | undefined;
  const revisions = revisionsOf(top, prefix + LOCKFILE);
  const parentToFollow = async ({ commit, bytes, parents }: Revision): Promise<Version | undefined> => {
    later ??= bytes && (await readable(top, { commit, path: prefix + LOCKFILE, bytes }));
    for (const parent of parents) {
      const earlier = await readable(top, parent);
      if (earlier && later && altersResults(earlier, later)) continue;
      later = earlier ?? later;
      return parent;
    }
    return undefined;
  };

  for (let step = await revisions.next(); !step.done; ) {
    const revision = step.value;
    if (revision.hidesParents) throw new Refusal("@git", HIDDEN);
    const parent = await parentToFollow(revision);
    if (!parent) return revision.commit;
    step = await revisions.next(parent);
  }
  return resolveRef("coverage", root, "HEAD");
}

async function readable(top: string, { commit, path, bytes }: Version): Promise<Baseline | undefined> {
  try {
    return await parseLockfileAt(top, commit, decodeDocument(bytes), dirname(path));
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
