import { hashOf } from "../hash.js";
import { LOCKFILE } from "../layout.js";
import { decodeDocument } from "../text/decode.js";
import type { Baseline } from "../verdict/baseline.js";
import { readObjects } from "../workspace/objects.js";
import { blobPath } from "./blobs.js";
import { parseLockfile } from "./read-lockfile.js";

/** The baseline as a commit has it, if it has one. */
export async function baselineAt(root: string, commit: string): Promise<Baseline | undefined> {
  const [bytes] = (await readObjects(root, [`${commit}:./${LOCKFILE}`])).values();
  return bytes && parseLockfile(decodeDocument(bytes));
}

/** Those of the blobs that a commit has intact, by hash. */
export async function blobsAt(root: string, commit: string, hashes: Iterable<string>): Promise<Map<string, Buffer>> {
  const names = [...new Set(hashes)].map((hash) => `${commit}:./${blobPath(hash)}`);
  return new Map([...(await readObjects(root, names)).values()].map((bytes) => [hashOf(bytes), bytes]));
}
