import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Baseline } from "../model/baseline.js";
import { contentsOf, isCallResult } from "../model/observation.js";
import { BLOBS } from "../model/paths.js";
import { hashFile, ifPresent } from "../util/files.js";
import { hashOf, hexOf } from "../util/hash.js";
import { callListsOf } from "./call-lists.js";

export function blobPath(hash: string): string {
  return `${BLOBS}/${hexOf(hash)}`;
}

export function blobsInUse(baseline: Baseline): Set<string> {
  const hashes = new Set([...callListsOf(baseline).values()].map(({ hash }) => hash));
  for (const { observation } of baseline.probes.values()) {
    if (isCallResult(observation.value)) continue;
    for (const { hash, large } of contentsOf(observation)) if (!large) hashes.add(hash);
  }
  return hashes;
}

/** The hashes that have a file, intact or not. */
export function blobsOnDisk(root: string): string[] {
  const names = ifPresent(() => readdirSync(join(root, BLOBS))) ?? [];
  return names.filter((name) => /^[0-9a-f]{64}$/.test(name)).map((name) => `sha256:${name}`);
}

export function checkBlob(root: string, hash: string): "intact" | "missing" | "altered" {
  const path = join(root, blobPath(hash));
  if (!ifPresent(() => statSync(path))?.isFile()) return "missing";
  return hashFile(path) === hash ? "intact" : "altered";
}

/** A blob's bytes, only if they are the ones that its name promises. */
export function readBlob(root: string, hash: string): Buffer | undefined {
  const bytes = ifPresent(() => readFileSync(join(root, blobPath(hash))));
  return bytes && hashOf(bytes) === hash ? bytes : undefined;
}
