// Which version of each dependency a tree has, read from node_modules, so that no lockfile format has to be known.

import { realpathSync } from "node:fs";
import { join, relative } from "node:path";
import type { Tree } from "../../../compare/sides/packages.js";
import { readPackage } from "../../../util/package-json.js";
import { packagesRoot } from "./install.js";
import { packageFolders } from "./links.js";
import { declaredNames, entryOf, RUNTIME_LISTS } from "./package-graph.js";

/** Whether an installed package finds a peer may depend on the order of earlier installs. */
const INSTALLED_LISTS = ["dependencies", "optionalDependencies"];

/** Whether any dependency in `tree` has a version that it has not in `other`. */
export async function hasOtherVersions(tree: Tree, other: Tree): Promise<boolean> {
  const known = new Set(await resolutionsIn(other));
  return (await resolutionsIn(tree)).some((resolution) => !known.has(resolution));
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
  const entry = entryOf(from, name);
  return entry && realpathSync(entry);
}

/** Each is a user, a name and a version. A user is one of the repository's package.json files, or an installed package. */
async function resolutionsIn(tree: Tree): Promise<string[]> {
  const { top } = tree;
  const home = packagesRoot(tree);
  const folders = (await packageFolders(top)).map((folder) => join(top, folder));
  const own = new Set(folders.filter((root) => packagesRoot({ root, top }) === home));
  const resolutions: string[] = [];
  const users = new Set(own);
  // The set grows while it is walked.
  for (const folder of users) {
    const manifest = Object(readPackage(folder));
    const user = own.has(folder) ? relative(top, join(folder, "package.json")) : `${manifest.name}@${manifest.version}`;
    for (const name of declaredNames(
      folder,
      own.has(folder) ? [...RUNTIME_LISTS, "devDependencies"] : INSTALLED_LISTS,
    )) {
      const entry = entryOf(folder, name);
      if (!entry) continue;
      resolutions.push(`${user} ${name} ${Object(readPackage(entry)).version}`);
      users.add(realpathSync(entry));
    }
  }
  return resolutions;
}
