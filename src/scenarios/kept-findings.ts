// Findings are tried first the next time, so that a lucky run cannot lose one.

import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { STATE } from "../model/paths.js";
import { writeWithFolders } from "../util/files.js";

export const FUZZ_STATE = `${STATE}/fuzz`;
const FINDINGS = "findings.json";
const MOST = 100;

/** By the target's name. */
export function keptFindings(root: string): Map<string, string[]> {
  return new Map(
    Object.entries(keptState(root, FINDINGS, { inputs: v.record(v.string(), v.array(v.string())) })?.inputs ?? {}),
  );
}

export function keepFindings(root: string, found: ReadonlyMap<string, readonly string[]>): void {
  const all = keptFindings(root);
  for (const [name, inputs] of found) all.set(name, [...new Set([...inputs, ...(all.get(name) ?? [])])].slice(0, MOST));
  keepState(root, FINDINGS, { inputs: Object.fromEntries(all) });
}

/** A file that is damaged holds nothing. */
export function keptState<Entries extends v.ObjectEntries>(
  root: string,
  name: string,
  entries: Entries,
): v.InferOutput<v.ObjectSchema<Entries, undefined>> | undefined {
  try {
    const state = JSON.parse(readFileSync(join(root, FUZZ_STATE, name), "utf8"));
    return state.v === 1 ? v.parse(v.object(entries), state) : undefined;
  } catch {
    return undefined;
  }
}

export function keepState(root: string, name: string, state: object): void {
  const path = join(root, FUZZ_STATE, name);
  // The folder ignores itself, since the project may have no line for it.
  writeWithFolders(join(root, FUZZ_STATE, ".gitignore"), "*\n");
  writeWithFolders(`${path}.${process.pid}`, `${JSON.stringify({ v: 1, ...state }, null, 2)}\n`);
  renameSync(`${path}.${process.pid}`, path);
}
