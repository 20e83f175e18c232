// The packages of the two sides.

import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { FileChange } from "../git/changes.js";
import { readPackage } from "../util/package-json.js";

const LOCKFILE = /^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/;
const LISTS = ["dependencies", "devDependencies", "optionalDependencies", "overrides", "resolutions"] as const;

/** Whether the old side needs other packages than those that are installed. */
export function haveDependenciesChanged(changes: readonly FileChange[], oldTop: string, top: string): boolean {
  const listsIn = (folder: string): string => JSON.stringify(LISTS.map((list) => Object(readPackage(folder))[list]));
  return changes.some(({ path }) => {
    if (basename(path) !== "package.json") return LOCKFILE.test(basename(path));
    return listsIn(join(oldTop, dirname(path))) !== listsIn(join(top, dirname(path)));
  });
}

/** The folders, on each side, of the project's direct dependencies whose versions differ. */
export function upgradedPackages(old: string, now: string): { old: string[]; now: string[] } {
  const names = Object.keys({ ...Object(readPackage(old)).dependencies, ...Object(readPackage(now)).dependencies });
  const pairs = names.map((name) => [folderOf(old, name), folderOf(now, name)]);
  const versionIn = (folder: string | undefined): unknown => folder && Object(readPackage(folder)).version;
  const upgraded = pairs.filter(([before, after]) => versionIn(before) !== versionIn(after));
  return { old: upgraded.flatMap(([folder]) => folder ?? []), now: upgraded.flatMap(([, folder]) => folder ?? []) };
}

function folderOf(from: string, name: string): string | undefined {
  const folder = join(from, "node_modules", name);
  if (existsSync(folder)) return realpathSync(folder);
  return from === dirname(from) ? undefined : folderOf(dirname(from), name);
}
