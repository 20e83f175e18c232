import type { BaselineChange } from "../diff/baselines.js";
import type { BytesOf } from "../diff/edits.js";
import { readObjects } from "../git/objects.js";
import type { Baseline } from "../model/baseline.js";
import { contentsOf, isCallResult } from "../model/observation.js";
import { LOCKFILE } from "../model/paths.js";
import { decodeDocument } from "../text/document-text.js";
import { errorCode } from "../util/files.js";
import { hashOf } from "../util/hash.js";
import { blobPath } from "./blobs.js";
import { callListHashes, DamagedBaseline, parseLockfile } from "./read-lockfile.js";

/** A file of the project as a commit has it, if it has it. */
export async function textAt(root: string, commit: string, path: string): Promise<string | undefined> {
  const [bytes] = (await readObjects(root, [`${commit}:./${path}`])).values();
  return bytes && decodeDocument(bytes);
}

export async function baselineAt(root: string, commit: string): Promise<Baseline | undefined> {
  const text = await textAt(root, commit, LOCKFILE).catch((error) => {
    throw errorCode(error) === "ERR_ENCODING_INVALID_ENCODED_DATA"
      ? new DamagedBaseline(`${LOCKFILE} is not UTF-8 text`)
      : error;
  });
  return text === undefined ? undefined : parseLockfileAt(root, commit, text);
}

/** A commit's lockfile, with the calls that its blobs list. */
export async function parseLockfileAt(root: string, commit: string, text: string, folder?: string): Promise<Baseline> {
  const hashes = callListHashes(text);
  const lists = hashes.length > 0 ? await blobsAt(root, commit, hashes, folder) : undefined;
  return parseLockfile(text, (hash) => lists?.get(hash));
}

/** Those of the blobs that a commit has intact, by hash. `folder` is where the project was then. */
export async function blobsAt(
  root: string,
  commit: string,
  hashes: Iterable<string>,
  folder = ".",
): Promise<Map<string, Buffer>> {
  const names = [...new Set(hashes)].map((hash) => `${commit}:${folder}/${blobPath(hash)}`);
  const blobs = await readObjects(root, names, (name, stored) => name.endsWith(blobPath(hashOf(stored))));
  return new Map([...blobs.values()].map((bytes) => [hashOf(bytes), bytes]));
}

/** Finds both sides of some changes: the old one in a commit, the new one through `others`. */
export async function bytesAt(
  root: string,
  commit: string,
  changes: readonly BaselineChange[],
  others: BytesOf,
): Promise<BytesOf> {
  const needed = changes.flatMap(({ observations }) => (observations ? contentsOf(observations.before) : []));
  const committed = await blobsAt(
    root,
    commit,
    needed.filter((content) => !isCallResult(content)).map(({ hash }) => hash),
  );
  return (hash) => committed.get(hash) ?? others(hash);
}
