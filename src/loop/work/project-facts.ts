// What the loop learns from the fork's own files.

import { join, posix, relative } from "node:path";
import { packagesRoot } from "../../git/checkouts/install.js";
import type { LinkedCheckout } from "../../git/checkouts/linked.js";
import { LOCKFILE } from "../../model/paths.js";
import { hasLockfile, packageManagerIn, readPackage } from "../../util/package-json.js";

const CHECK_SCRIPTS = ["typecheck", "build", "test"];
const NPM_INIT_PLACEHOLDER = "no test specified";

/** The lockfile that a plain `npm install` would add to a project that keeps none, from the top level. */
export function strayLockfile(worktree: LinkedCheckout): string | undefined {
  const folder = packagesRoot(worktree);
  return hasLockfile(folder) ? undefined : relative(worktree.top, join(folder, "package-lock.json"));
}

export function detectChecks(worktree: LinkedCheckout): string[] {
  const scripts = readPackage(worktree.root)?.scripts ?? {};
  const manager = packageManagerIn(packagesRoot(worktree));
  const isCheck = (script: unknown): boolean => typeof script === "string" && !script.includes(NPM_INIT_PLACEHOLDER);
  return CHECK_SCRIPTS.filter((name) => isCheck(scripts[name])).map((name) => `${manager} run ${name}`);
}

/** The folders in which the fork has a baseline, each as a prefix from the top level. */
export async function recordedProjects(worktree: LinkedCheckout): Promise<string[]> {
  const paths = await worktree.filesOfBase();
  return paths.flatMap((path) => (posix.basename(path) === LOCKFILE ? path.slice(0, -LOCKFILE.length) : []));
}
