// Blobs that a merge has pruned, though the joined lockfile needs them.

import { git } from "../git/git.js";
import type { Baseline } from "../model/baseline.js";
import { BLOBS } from "../model/paths.js";
import { append } from "../util/lists.js";
import { blobsAt } from "./at-ref.js";
import { readBlob } from "./blobs.js";
import { callListHashes, parseLockfile } from "./read-lockfile.js";

/** Those of the blobs that any commit of this clone has intact, by hash. */
export async function blobsFromHistory(root: string, hashes: readonly string[]): Promise<Map<string, Buffer>> {
  const found = new Map<string, Buffer>();
  if (hashes.length === 0) return found;
  const everywhere = ["--all", "--reflog", "--full-history", "-m", "--root", "--no-show-signature"];
  const log = await git(
    root,
    "log",
    ...everywhere,
    "--no-renames",
    "--diff-filter=AM",
    "--name-only",
    "--relative",
    "--format=%H",
    "--",
    BLOBS,
  );
  const wanted = new Set(hashes);
  const byCommit = new Map<string, string[]>();
  let commit = "";
  for (const line of log.split("\n").filter(Boolean)) {
    const hash = `sha256:${line.slice(BLOBS.length + 1)}`;
    if (/^[0-9a-f]+$/.test(line)) commit = line;
    else if (wanted.has(hash)) append(byCommit, commit, hash);
  }
  for (const [commit, added] of byCommit) {
    const lacking = added.filter((hash) => !found.has(hash));
    for (const [hash, bytes] of await blobsAt(root, commit, lacking)) if (wanted.has(hash)) found.set(hash, bytes);
  }
  return found;
}

export async function parseWithHistory(root: string, text: string): Promise<Baseline> {
  const lost = await blobsFromHistory(
    root,
    callListHashes(text).filter((hash) => !readBlob(root, hash)),
  );
  return parseLockfile(text, (hash) => lost.get(hash) ?? readBlob(root, hash));
}
