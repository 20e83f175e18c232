// Findings are tried first the next time, so that a lucky run cannot lose one.

import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { STATE } from "../model/paths.js";
import { writeWithFolders } from "../util/files.js";

const FOLDER = `${STATE}/fuzz`;
const MOST = 100;

const schema = v.object({ v: v.literal(1), inputs: v.record(v.string(), v.array(v.string())) });

/** By the target's name. A file that is damaged holds none. */
export function keptFindings(root: string): Map<string, string[]> {
  try {
    return new Map(
      Object.entries(v.parse(schema, JSON.parse(readFileSync(join(root, FOLDER, "findings.json"), "utf8"))).inputs),
    );
  } catch {
    return new Map();
  }
}

export function keepFindings(root: string, found: ReadonlyMap<string, readonly string[]>): void {
  const all = keptFindings(root);
  for (const [name, inputs] of found) all.set(name, [...new Set([...inputs, ...(all.get(name) ?? [])])].slice(0, MOST));
  const path = join(root, FOLDER, "findings.json");
  // The folder ignores itself, since the project may have no line for it.
  writeWithFolders(join(root, FOLDER, ".gitignore"), "*\n");
  writeWithFolders(`${path}.${process.pid}`, `${JSON.stringify({ v: 1, inputs: Object.fromEntries(all) }, null, 2)}\n`);
  renameSync(`${path}.${process.pid}`, path);
}
