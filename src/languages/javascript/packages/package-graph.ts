// Which package imports which, as their manifests declare it and Node finds it.

import { existsSync, lstatSync, realpathSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { isAmong } from "../../../model/paths.js";
import { append } from "../../../util/lists.js";
import { readPackage } from "../../../util/package-json.js";

export const RUNTIME_LISTS = ["dependencies", "peerDependencies", "optionalDependencies"];
const PATH_SPECIFIER = /^(?:file:|link:|portal:|(?=\.\.?\/))(.+)/;

/** The entry of a `node_modules` that this name means in a folder. It may be a link. */
export function entryOf(from: string, name: string): string | undefined {
  const entry = join(from, "node_modules", name);
  if (existsSync(entry)) return entry;
  return from === dirname(from) ? undefined : entryOf(dirname(from), name);
}

/** The entries for what the package in this real folder has in these lists of its manifest. */
export function declaredEntries(folder: string, lists: readonly string[]): string[] {
  return declaredNames(folder, lists).flatMap((name) => entryOf(folder, name) ?? []);
}

export function declaredNames(folder: string, lists: readonly string[]): string[] {
  const manifest = Object(readPackage(folder));
  return lists.flatMap((list) => Object.keys({ ...manifest[list] }));
}

/** The dependencies that a package gives as the path of a folder or a tarball, with that path as it is written. */
export function pathDependencies(folder: string): { name: string; path: string }[] {
  const manifest = Object(readPackage(folder));
  return [...RUNTIME_LISTS, "devDependencies"]
    .flatMap((list) => Object.entries({ ...manifest[list] }))
    .flatMap(([name, specifier]) => {
      const path = PATH_SPECIFIER.exec(String(specifier))?.[1];
      return path ? { name, path } : [];
    });
}

/** Whether an entry is a link to source of the repository, as a workspace's packages are. */
export function isWorkspaceLink(top: string, entry: string): boolean {
  if (!lstatSync(entry).isSymbolicLink()) return false;
  const real = realpathSync(entry);
  return isAmong(real, [top]) && !relative(top, real).split("/").includes("node_modules");
}

/** The real folders of the installed packages that need a workspace package, directly or through others. */
export function dependentsOfWorkspace(top: string, entries: readonly string[]): Set<string> {
  const installed = new Set(entries.flatMap((entry) => (isWorkspaceLink(top, entry) ? [] : realpathSync(entry))));
  const importers = new Map<string, string[]>();
  const dependents = new Set<string>();
  // Both sets grow while they are walked.
  for (const folder of installed) {
    for (const entry of declaredEntries(folder, RUNTIME_LISTS)) {
      const real = realpathSync(entry);
      if (isWorkspaceLink(top, entry)) dependents.add(folder);
      else installed.add(real);
      append(importers, real, folder);
    }
  }
  for (const folder of dependents) for (const importer of importers.get(folder) ?? []) dependents.add(importer);
  return dependents;
}
