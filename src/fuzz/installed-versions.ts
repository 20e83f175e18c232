// Which version of each dependency a tree has, read from node_modules, so that no lockfile format has to be known.

import { realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { packagesRoot } from "../git/checkouts/install.js";
import { declaredNames, entryOf, RUNTIME_LISTS } from "../git/checkouts/package-graph.js";
import { packageFolders } from "../git/checkouts/packages.js";
import type { Project } from "../git/project.js";
import { append } from "../util/lists.js";
import { readPackage } from "../util/package-json.js";

/** The `user` of a dependency is the path of one of the repository's package.json files, or a package as NAME@VERSION. */
export type Resolution = [user: string, name: string, version: string];

export interface Installs {
  /** What a fresh install gives at the old commit, and with the working tree's package.json files and lockfile. */
  old: Resolution[];
  wanted: Resolution[];
  isLocked: boolean;
}

/** Whether an installed package finds a peer may depend on the order of earlier installs. */
const INSTALLED_LISTS = ["dependencies", "optionalDependencies"];

export async function resolutionsIn(tree: Pick<Project, "root" | "top">): Promise<Resolution[]> {
  const { top } = tree;
  const home = packagesRoot(tree);
  const folders = (await packageFolders(top)).map((folder) => join(top, folder));
  const own = new Set(folders.filter((root) => packagesRoot({ root, top }) === home));
  const resolutions: Resolution[] = [];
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
      resolutions.push([user, name, String(Object(readPackage(entry)).version)]);
      users.add(realpathSync(entry));
    }
  }
  return resolutions;
}

/** The first dependency that the change gives a new version, and that is installed at another. */
export function firstStale(
  { old, wanted, isLocked }: Installs,
  installed: readonly Resolution[],
): { resolution: Resolution; found: string } | undefined {
  const [before, now] = [versionsOf(old), versionsOf(installed)];
  for (const resolution of wanted) {
    const [user, name, version] = resolution;
    const [olds, [found, ...others]] = [before(user, name), now(user, name)];
    if (found === undefined || [...olds, found, ...others].includes(version)) continue;
    // With no lockfile, a fresh install takes the newest version in range, and an earlier one is not stale.
    const isNearerToOld = olds.some((each) => sharedParts(found, each) > sharedParts(found, version));
    if (isLocked || (user.endsWith("package.json") && isNearerToOld)) return { resolution, found };
  }
  return undefined;
}

function versionsOf(resolutions: readonly Resolution[]): (user: string, name: string) => string[] {
  const versions = new Map<string, string[]>();
  for (const [user, name, version] of resolutions) append(versions, `${user} ${name}`, version);
  return (user, name) => versions.get(`${user} ${name}`) ?? [];
}

function sharedParts(one: string, other: string): number {
  const parts = other.split(".");
  const first = one.split(".").findIndex((part, at) => part !== parts[at]);
  return first < 0 ? parts.length : first;
}
