// Whether a change reaches the dependencies, and what decides each side's install if it does.

import { existsSync, lstatSync, readlinkSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Both } from "../../../compare/side.js";
import type { Change } from "../../../compare/sides/packages.js";
import { tryGit } from "../../../git/git.js";
import { hashFile, ifPresent } from "../../../util/files.js";
import { digestOf } from "../../../util/hash.js";
import { PACKAGE_LOCKFILES, parsePackage, readPackage } from "../../../util/package-json.js";
import { changedCopies } from "./changed-copies.js";
import { packagesRoot } from "./install.js";
import { packageFolders } from "./links.js";
import { pathDependencies } from "./package-graph.js";
import { usesPnp } from "./plug-and-play.js";

/** The fields of a package.json that decide what is installed. */
const FIELDS = [
  ...["dependencies", "devDependencies", "optionalDependencies", "overrides", "resolutions"],
  ...["patchedDependencies", "pnpm", "workspaces"],
];
const SETTINGS = [...PACKAGE_LOCKFILES, "pnpm-workspace.yaml", ".pnpmfile.cjs"];
/** Where patch-package, pnpm, Yarn and Bun keep their patches. */
const PATCH = /(^|\/)patches\/.*\.patch$/;

/** Undefined where the user's packages serve both sides. */
export async function locksOf(change: Change): Promise<Both<string> | undefined> {
  const { project, commit } = change;
  const home = packagesRoot(project);
  const inputs = await changedInputs(change);
  // Plug'n'Play's paths hold only where it was installed.
  if (inputs.length === 0 && !usesPnp(home)) return undefined;
  const isInstalled = usesPnp(home) || existsSync(join(home, "node_modules"));
  if (!isInstalled && !(await hasRuntimeDependencies(change))) return undefined;
  return { old: commit, new: digestOf([commit, inputs.map((path) => [path, contentOf(join(project.top, path))])]) };
}

/** The changed files that an install reads, from the top level. */
export async function changedInputs(change: Change): Promise<string[]> {
  const { project, changes } = change;
  const { top } = project;
  const paths = changes.flatMap(({ path, renamedFrom }) => [path, renamedFrom ?? []].flat());
  if (paths.length === 0) return [];
  const users = (await packageFolders(top)).map((folder) => join(top, folder));
  const tarballs = users.flatMap((user) =>
    pathDependencies(user).map(({ path }) => relative(top, resolve(user, path))),
  );
  const inputs = new Set(changedCopies(project, users, paths));
  for (const path of paths) {
    const isInput =
      basename(path) === "package.json"
        ? fieldsOf(await packageAt(change, path)) !== fieldsOf(readPackage(join(top, dirname(path))))
        : isInstallInput(path) || tarballs.includes(path);
    if (isInput) inputs.add(path);
  }
  return [...inputs].sort();
}

/** A lockfile, a patch or a package manager's settings. */
export function isInstallInput(path: string): boolean {
  return SETTINGS.includes(basename(path)) || PATCH.test(path);
}

function fieldsOf(manifest: unknown): string {
  return JSON.stringify(FIELDS.map((field) => Object(manifest)[field]));
}

async function packageAt({ project, commit }: Change, path: string): Promise<unknown> {
  const { stdout } = await tryGit(project.top, "cat-file", "blob", `${commit}:${path}`);
  return parsePackage(stdout.replace(/^\uFEFF/, ""));
}

/** Where the user has installed nothing, tools for development are not worth an install. */
async function hasRuntimeDependencies(change: Change): Promise<boolean> {
  const { root, prefix } = change.project;
  const manifests = [readPackage(root), await packageAt(change, `${prefix}package.json`)];
  return manifests.some((manifest) => Object.keys({ ...Object(manifest).dependencies }).length > 0);
}

function contentOf(path: string): string | undefined {
  const stats = ifPresent(() => lstatSync(path));
  if (stats?.isSymbolicLink()) return readlinkSync(path);
  return stats?.isFile() ? hashFile(path) : undefined;
}
