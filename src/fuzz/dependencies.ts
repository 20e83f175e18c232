// The packages of the two sides.

import { realpathSync } from "node:fs";
import { entryOf } from "../git/checkouts/package-graph.js";
import { readPackage } from "../util/package-json.js";

/** The folders, on each side, of the project's direct dependencies whose versions differ. */
export function upgradedPackages(old: string, now: string): { old: string[]; now: string[] } {
  const names = Object.keys({ ...Object(readPackage(old)).dependencies, ...Object(readPackage(now)).dependencies });
  const pairs = names.map((name) => [folderOf(old, name), folderOf(now, name)]);
  const versionIn = (folder: string | undefined): unknown => folder && Object(readPackage(folder)).version;
  const upgraded = pairs.filter(([before, after]) => versionIn(before) !== versionIn(after));
  return { old: upgraded.flatMap(([folder]) => folder ?? []), now: upgraded.flatMap(([, folder]) => folder ?? []) };
}

function folderOf(from: string, name: string): string | undefined {
  const entry = entryOf(from, name);
  return entry && realpathSync(entry);
}
