import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseLockfile } from "../baseline/read-lockfile.js";
import { type Revision, revisionsOf } from "../git/file-history.js";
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
  const parentToFollow = ({ bytes, parents }: Revision): Revision["parents"][number] | undefined => {
    later ??= bytes && readable(bytes);
    return parents.find((parent) => {
      const earlier = readable(parent.bytes);
      if (earlier && later && altersResults(earlier, later)) return false;
      later = earlier ?? later;
      return true;
    });
  };

  for (let step = await revisions.next(); !step.done; ) {
    const revision = step.value;
    if (revision.hidesParents) throw new Refusal("@git", HIDDEN);
    const parent = parentToFollow(revision);
    if (!parent) return revision.commit;
    step = await revisions.next(parent);
  }
  return resolveRef("coverage", root, "HEAD");
}

function readable(bytes: Buffer): Baseline | undefined {
  try {
    return parseLockfile(decodeDocument(bytes));
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
