// The packages of the two sides.

import { realpathSync } from "node:fs";
import { packagesRoot } from "../git/checkouts/install.js";
import { installPackages } from "../git/checkouts/old-packages.js";
import { entryOf } from "../git/checkouts/package-graph.js";
import { StandaloneCheckout } from "../git/checkouts/standalone.js";
import type { Project } from "../git/project.js";
import { Refusal, repairable } from "../model/failure.js";
import type { CommandRunner } from "../process/command-runner.js";
import { hasLockfile, packageManagerIn, readPackage } from "../util/package-json.js";
import { firstStale, type Installs, resolutionsIn } from "./installed-versions.js";

type Tree = Pick<Project, "root" | "top">;

/** It is kept with the old side, as JSON. */
export interface FreshInstalls extends Installs {
  /** Why the working tree's dependencies did not install. */
  failure?: string;
}

/** The folders, on each side, of the project's direct dependencies whose versions differ. */
export function upgradedPackages(old: string, now: string): { old: string[]; now: string[] } {
  const names = Object.keys({ ...Object(readPackage(old)).dependencies, ...Object(readPackage(now)).dependencies });
  const pairs = names.map((name) => [folderOf(old, name), folderOf(now, name)]);
  const versionIn = (folder: string | undefined): unknown => folder && Object(readPackage(folder)).version;
  const upgraded = pairs.filter(([before, after]) => versionIn(before) !== versionIn(after));
  return { old: upgraded.flatMap(([folder]) => folder ?? []), now: upgraded.flatMap(([, folder]) => folder ?? []) };
}

/** Installs the working tree's dependencies in a copy, to learn what they are. `old` has been installed. */
export async function freshInstalls(
  old: Tree,
  project: Project,
  folder: string,
  runnerIn: (copy: Tree) => CommandRunner,
): Promise<FreshInstalls> {
  const copy = await StandaloneCheckout.ofWorkingTree(project, folder);
  const known = { old: await resolutionsIn(old), isLocked: hasLockfile(packagesRoot(copy)) };
  try {
    const name = "a copy of the working tree";
    await installPackages(copy, { project, changes: [], runner: runnerIn(copy), name, remedy: "" });
    return { ...known, wanted: await resolutionsIn(copy) };
  } catch (error) {
    if (!(error instanceof Refusal && error.key === "@install")) throw error;
    return { ...known, wanted: [], failure: error.failure.cause };
  }
}

/** The new side uses what is installed, so an upgrade that is not would be compared with itself. Gives notes. */
export async function refuseUninstalledUpgrade(project: Project, installs: FreshInstalls): Promise<string[]> {
  const installed = await resolutionsIn(project);
  const install = `run ${packageManagerIn(packagesRoot(project))} install`;
  const stale = firstStale(installs, installed);
  if (stale) {
    const [user, name, version] = stale.resolution;
    const cause = `${user} gets ${name} ${version} in a fresh install, but ${stale.found} is installed`;
    // An install over the old one may keep it, as npm's does after --package-lock-only.
    throw new Refusal("@fuzz", repairable(cause, `remove node_modules and ${install}`));
  }
  if (installs.failure === undefined) return [];
  // A lockfile that package.json has outrun does not install. Neither does a tarball that git ignores, which is no fault.
  const old = new Set(installs.old.map(String));
  if (installed.every((resolution) => old.has(String(resolution))))
    throw new Refusal(
      "@fuzz",
      repairable(`the dependencies have changed but the installed ones have not, and ${installs.failure}`, install),
    );
  return [`the installed packages were not checked, since ${installs.failure}`];
}

function folderOf(from: string, name: string): string | undefined {
  const entry = entryOf(from, name);
  return entry && realpathSync(entry);
}
