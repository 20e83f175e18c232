import { randomUUID } from "node:crypto";
import { join } from "node:path";
import fs from "fs-extra";
import type { Baseline } from "../model/baseline.js";
import { forOperator, Refusal, repairable } from "../model/failure.js";
import { ATTRIBUTES, BLOBS, LOCKFILE, TMP } from "../model/paths.js";
import { MIB } from "../util/files.js";
import { hashOf } from "../util/hash.js";
import { blobPath, blobsInUse, blobsOnDisk, checkBlob } from "./blobs.js";
import { callListsOf } from "./call-lists.js";
import { LOCKFILE_LIMIT } from "./load.js";

const EXACT_BLOBS = "# Blobs are exact bytes: git must not convert their line endings.\nblobs/* -text -ident\n";
const WRITES_AT_ONCE = 16;

/**
 * Writes blobs, then the lockfile, then prunes. The lockfile's rename is the only moment of change, so a crash
 * leaves the old baseline or the new one, whole.
 */
export async function saveBaseline(
  root: string,
  { baseline, text }: { baseline: Baseline; text: string },
  bytesOf: (hash: string) => Buffer | undefined,
): Promise<void> {
  if (Buffer.byteLength(text) > LOCKFILE_LIMIT) {
    const cause = `${LOCKFILE} would be over the limit of ${LOCKFILE_LIMIT / MIB} MiB`;
    throw new Refusal(LOCKFILE, forOperator(cause, "declare fewer cases or dependencies"));
  }

  const inUse = blobsInUse(baseline);
  const lists = new Map([...callListsOf(baseline).values()].map(({ hash, bytes }) => [hash, bytes]));
  await fs.ensureDir(join(root, BLOBS));
  const pending = [...inUse].filter((hash) => checkBlob(root, hash) !== "intact");
  while (pending.length > 0) {
    const batch = pending
      .splice(-WRITES_AT_ONCE)
      .map((hash) => writeBlob(root, hash, lists.get(hash) ?? bytesOf(hash)));
    // No write may still be under way when a failure releases the run lock.
    await Promise.allSettled(batch);
    await Promise.all(batch);
  }
  if (!(await fs.pathExists(join(root, ATTRIBUTES)))) await writeDurably(root, ATTRIBUTES, EXACT_BLOBS);
  await syncFolder(join(root, BLOBS));

  await writeDurably(root, LOCKFILE, text);
  await syncFolder(root);
  for (const hash of blobsOnDisk(root)) if (!inUse.has(hash)) await fs.remove(join(root, blobPath(hash)));
}

async function writeBlob(root: string, hash: string, bytes: Buffer | undefined): Promise<void> {
  if (bytes && hashOf(bytes) === hash) return writeDurably(root, blobPath(hash), bytes);
  const cause = "observed output vanished from vise's scratch folder before it was stored";
  throw new Refusal("@scratch", repairable(cause, "make sure that nothing cleans the temporary folder during a run"));
}

export async function writeDurably(root: string, path: string, data: string | Buffer): Promise<void> {
  const draft = join(root, TMP, randomUUID());
  try {
    await fs.promises.writeFile(draft, data, { flush: true });
    await fs.rename(draft, join(root, path));
  } catch (error) {
    await fs.remove(draft);
    throw error;
  }
}

/** A rename survives a power cut only once its folder is on disk. */
async function syncFolder(path: string): Promise<void> {
  const folder = await fs.open(path, "r");
  await fs.fsync(folder).finally(() => fs.close(folder));
}
