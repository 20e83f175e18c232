// What can be told of a project from any path inside it, without git, and whatever state its files are in.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { readLockfile } from "../baseline/load.js";
import { parseLockfile } from "../baseline/read-lockfile.js";
import { LOCKFILE, MANIFEST, OPERATOR_FILES } from "../model/paths.js";
import { readManifest } from "./manifest.js";
import { specFilesOf } from "./pin.js";
import { operatorFileTest, recordedOperatorFiles } from "./protect.js";

/** The nearest folder with a manifest or a lockfile, inside one repository. */
export function rootOf(path: string): string | undefined {
  if (existsSync(join(path, MANIFEST)) || existsSync(join(path, LOCKFILE))) return path;
  return path === dirname(path) || existsSync(join(path, ".git")) ? undefined : rootOf(dirname(path));
}

export function operatorFilesOnDisk(root: string): { includes: (path: string) => boolean; known: string[] } {
  // A damaged manifest or lockfile is the gate's to report. What can still be read stays protected.
  const manifest = attempt(() => readManifest(root));
  const recorded = recordedOperatorFiles(attempt(() => parseLockfile(readLockfile(root) ?? "")));
  const known = [...OPERATOR_FILES, ...recorded, ...(manifest?.probe.flatMap(specFilesOf) ?? [])];
  return { includes: operatorFileTest(manifest, recorded), known };
}

function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
