import { createHash, type Hash } from "node:crypto";

const PREFIX = "sha256:";

export function startHash(): Hash {
  return createHash("sha256");
}

export function finishHash(hash: Hash): string {
  return PREFIX + hash.digest("hex");
}

export function hashOf(data: string | Uint8Array): string {
  return finishHash(startHash().update(data));
}

export function hexOf(hash: string): string {
  return hash.slice(PREFIX.length);
}

/** A short name for anything that JSON can hold, for the key of a cache. */
export function digestOf(value: unknown): string {
  return hexOf(hashOf(JSON.stringify(value))).slice(0, 16);
}
