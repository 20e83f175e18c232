import { blobsAt, textAt } from "../baseline/at-ref.js";
import { blobPath, blobsInUse } from "../baseline/blobs.js";
import { readLockfile } from "../baseline/load.js";
import { parseLockfile } from "../baseline/read-lockfile.js";
import { compareBaselines } from "../diff/baselines.js";
import { resolveRef } from "../git/refs.js";
import { type Failure, forOperator } from "../model/failure.js";
import { LOCKFILE, MANIFEST } from "../model/paths.js";
import type { Session } from "../run/session.js";
import { listOf } from "../text/phrases.js";

/** A branch can re-record its own regression. This notices, by comparing the judge itself with a trusted ref's. */
export async function movedSince(ref: string, { command, project, manifest }: Session): Promise<Failure | undefined> {
  const { root } = project;
  const commit = await resolveRef(command, root, ref);
  const [theirManifest, theirLock] = await Promise.all([
    textAt(root, commit, MANIFEST),
    textAt(root, commit, LOCKFILE),
  ]);
  if (theirLock === undefined) {
    return forOperator(
      `${ref} has no baseline to compare with`,
      `merge a recorded baseline into ${ref} first, or name another ref`,
    );
  }

  const ourLock = readLockfile(root);
  const moved = theirManifest === manifest.document.text ? [] : [MANIFEST];
  if (ourLock === undefined) {
    moved.push(`${LOCKFILE} (deleted)`);
  } else if (ourLock !== theirLock) {
    moved.push(`${LOCKFILE}${changedIds(theirLock, ourLock)}`);
  } else {
    // Ours have been verified against their names.
    const inUse = blobsInUse(parseLockfile(ourLock));
    const theirs = await blobsAt(root, commit, inUse);
    moved.push(...[...inUse].filter((hash) => !theirs.has(hash)).map(blobPath));
  }
  if (moved.length === 0) return undefined;
  const views = moved.map((what) =>
    what === MANIFEST ? `\`git diff ${ref} -- ${MANIFEST}\`` : `\`vise diff ${ref}\``,
  );
  const remedy = `a person reviews it with ${[...new Set(views)].join(" and ")}; if it is ${ref} that moved, merge it in`;
  return forOperator(`the judge differs from the one at ${ref}: ${listOf(moved)}`, remedy);
}

function changedIds(before: string, after: string): string {
  try {
    const ids = compareBaselines(parseLockfile(before), parseLockfile(after)).map(({ id }) => id);
    return ids.length > 0 ? ` (${listOf([...new Set(ids)], 10)})` : "";
  } catch {
    // That they differ is the finding. A lockfile that cannot be read only leaves it without detail.
    return "";
  }
}
