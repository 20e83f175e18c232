import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { hasLockfile, type PackageManager, packageManagerIn, readPackage } from "../../util/package-json.js";
import type { Worktree } from "./worktree.js";

const CHECK_SCRIPTS = ["typecheck", "build", "test"];
const NPM_INIT_PLACEHOLDER = "no test specified";

const NPM_FLAGS = "--include=dev --no-audit --no-fund";
const INSTALLS: Readonly<Record<PackageManager, { locked: string; unlocked: string }>> = {
  npm: { locked: `npm ci ${NPM_FLAGS}`, unlocked: `npm install --no-package-lock ${NPM_FLAGS}` },
  pnpm: { locked: "pnpm install --frozen-lockfile", unlocked: "pnpm install" },
  yarn: { locked: "yarn install", unlocked: "yarn install" },
  bun: { locked: "bun install --frozen-lockfile", unlocked: "bun install" },
};

/** The commands that make a fresh worktree usable. */
export function installSteps(worktree: Worktree): { run: string; cwd: string }[] {
  const { top } = worktree;
  const cwd = packagesRoot(worktree);
  const { locked, unlocked } = INSTALLS[packageManagerIn(cwd)];
  return [
    ...(existsSync(join(top, ".gitmodules")) ? [{ run: "git submodule update --init --recursive", cwd: top }] : []),
    ...(existsSync(join(cwd, "package.json")) ? [{ run: hasLockfile(cwd) ? locked : unlocked, cwd }] : []),
  ];
}

/** The lockfile that a plain `npm install` would add to a project that keeps none, from the top level. */
export function strayLockfile(worktree: Worktree): string | undefined {
  const folder = packagesRoot(worktree);
  return hasLockfile(folder) ? undefined : relative(worktree.top, join(folder, "package-lock.json"));
}

export function detectChecks(worktree: Worktree): string[] {
  const scripts = readPackage(worktree.root)?.scripts ?? {};
  const manager = packageManagerIn(packagesRoot(worktree));
  const isCheck = (script: unknown): boolean => typeof script === "string" && !script.includes(NPM_INIT_PLACEHOLDER);
  return CHECK_SCRIPTS.filter((name) => isCheck(scripts[name])).map((name) => `${manager} run ${name}`);
}

/** In a monorepo the lockfile, and so the install, is above the project. */
function packagesRoot({ root, top }: Worktree): string {
  for (let folder = root; folder.length >= top.length; folder = dirname(folder)) {
    if (hasLockfile(folder) || readPackage(folder)?.workspaces) return folder;
  }
  return root;
}
