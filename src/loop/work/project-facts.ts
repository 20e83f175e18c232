// What the loop learns from the fork's own files.

import { join, posix, relative } from "node:path";
import { baselineAt, textAt } from "../../baseline/at-ref.js";
import type { DisposableCheckout } from "../../git/checkouts/disposable.js";
import type { LinkedCheckout } from "../../git/checkouts/linked.js";
import { packagesRoot } from "../../languages/javascript/packages/install.js";
import { TomlDocument } from "../../manifest/document.js";
import { type Manifest, parseManifest } from "../../manifest/manifest.js";
import { OperatorFiles } from "../../manifest/operator-files.js";
import { LOCKFILE, MANIFEST } from "../../model/paths.js";
import { hasLockfile, packageManagerIn, readPackage } from "../../util/package-json.js";

const CHECK_SCRIPTS = ["typecheck", "build", "test"];
const NPM_LOCKFILE = "package-lock.json";
const NPM_INIT_PLACEHOLDER = "no test specified";

/** The lockfile that a plain `npm install` would add to a project that keeps none, from the top level. */
export function strayLockfile(worktree: LinkedCheckout): string | undefined {
  const folder = packagesRoot(worktree);
  return hasLockfile(folder) ? undefined : relative(worktree.top, join(folder, NPM_LOCKFILE));
}

/** What is kept apart from the work is the operator's links, and perhaps the stray lockfile. */
export function linksAmong(apart: readonly string[]): string[] {
  return apart.filter((path) => posix.basename(path) !== NPM_LOCKFILE);
}

export function detectChecks(worktree: LinkedCheckout): string[] {
  const manager = packageManagerIn(packagesRoot(worktree));
  return Object.keys(checkScriptsOf(readPackage(worktree.root))).map((name) => `${manager} run ${name}`);
}

export function checkScriptsOf(packageJson: ReturnType<typeof readPackage>): Record<string, unknown> {
  const scripts = packageJson?.scripts ?? {};
  const isCheck = (script: unknown): boolean => typeof script === "string" && !script.includes(NPM_INIT_PLACEHOLDER);
  return Object.fromEntries(
    CHECK_SCRIPTS.filter((name) => isCheck(scripts[name])).map((name) => [name, scripts[name]]),
  );
}

export async function manifestAt(root: string, commit: string): Promise<Manifest | undefined> {
  const text = await textAt(root, commit, MANIFEST);
  return text === undefined ? undefined : parseManifest(new TomlDocument(MANIFEST, text));
}

export async function operatorFilesAt(root: string, commit: string): Promise<OperatorFiles> {
  return new OperatorFiles(await manifestAt(root, commit), await baselineAt(root, commit));
}

/** The folders in which the fork has a baseline, each as a prefix from the top level. */
export async function recordedProjects(worktree: DisposableCheckout): Promise<string[]> {
  const paths = await worktree.filesOfBase();
  return paths.flatMap((path) => (posix.basename(path) === LOCKFILE ? path.slice(0, -LOCKFILE.length) : []));
}
