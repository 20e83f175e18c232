import { join } from "node:path";
import type { Baseline } from "../model/baseline.js";
import { forOperator, Refusal } from "../model/failure.js";
import { LOCKFILE } from "../model/paths.js";
import { decodeDocument } from "../text/document-text.js";
import { listOf } from "../text/phrases.js";
import { errorCode, MIB, messageOf, readBounded } from "../util/files.js";
import { hashOf } from "../util/hash.js";
import { blobPath, blobsInUse, checkBlob, readBlob } from "./blobs.js";
import { DamagedBaseline, NO_CALLS, parseLockfile } from "./read-lockfile.js";

export const LOCKFILE_LIMIT = 128 * MIB;

export interface StoredBaseline {
  baseline: Baseline;
  text: string;
  /** The hashes of the blobs in use, each checked against its content. */
  blobs: ReadonlySet<string>;
  /** The `lock:` hash. */
  lockHash: string;
}

/** The project's baseline, whole and verified. Undefined means only that there is no lockfile. */
export function loadBaseline(root: string, manifestText: string): StoredBaseline | undefined {
  const text = readLockfile(root);
  if (text === undefined) return undefined;
  const baseline = parseLockfile(text, (hash) => readBlob(root, hash));
  const blobs = blobsInUse(baseline);
  const damage: string[] = [];
  for (const hash of blobs) {
    const state = checkBlob(root, hash);
    if (state !== "intact") damage.push(`${blobPath(hash)} is ${state}`);
  }
  if (damage.length > 0)
    throw new DamagedBaseline(`the baseline has a damaged blob: ${listOf(damage, 2)}`, { mayBeMerged: true });
  return { baseline, text, blobs, lockHash: lockHashOf(manifestText, text) };
}

/** The lockfile names every blob by its content, so once those are verified this covers them too. */
export function lockHashOf(manifestText: string, lockfileText: string): string {
  return hashOf(`${hashOf(manifestText)}\n${hashOf(lockfileText)}\n`);
}

/** The lockfile's content with its blobs unchecked, for those who leave it to the gate to report damage. */
export function baselineIfReadable(root: string): Baseline | undefined {
  try {
    return parseLockfile(readLockfile(root) ?? "", (hash) => readBlob(root, hash) ?? NO_CALLS);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export function readLockfile(root: string): string | undefined {
  try {
    const bytes = readBounded(join(root, LOCKFILE), LOCKFILE_LIMIT);
    return bytes && decodeDocument(bytes);
  } catch (error) {
    if (errorCode(error) === "ERR_ENCODING_INVALID_ENCODED_DATA") {
      throw new DamagedBaseline(`${LOCKFILE} is not UTF-8 text`);
    }
    const remedy = "make it readable, or restore it from git";
    throw new Refusal(LOCKFILE, forOperator(`${LOCKFILE} cannot be read: ${messageOf(error)}`, remedy));
  }
}
