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

/** FNV-1a, in 32 bits. It is for where two texts may share a hash now and then. */
export function quickHashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}
