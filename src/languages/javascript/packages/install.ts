import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { DisposableCheckout } from "../../../git/checkouts/disposable.js";
import { hasLockfile, type PackageManager, readPackage } from "../../../util/package-json.js";
import { managerOf } from "./manager.js";

const NPM_FLAGS = "--include=dev --no-audit --no-fund";
const INSTALLS: Readonly<Record<PackageManager, { locked: string; unlocked: string }>> = {
  npm: { locked: `npm ci ${NPM_FLAGS}`, unlocked: `npm install --no-package-lock ${NPM_FLAGS}` },
  pnpm: { locked: "pnpm install --frozen-lockfile", unlocked: "pnpm install" },
  yarn: { locked: "yarn install", unlocked: "yarn install" },
  bun: { locked: "bun install --frozen-lockfile", unlocked: "bun install" },
};

/** The shell commands that make a fresh checkout usable. The caller runs them, under its own limits and environment. */
export function installSteps(
  checkout: Pick<DisposableCheckout, "top" | "root" | "lacksSubmodules">,
): { run: string; cwd: string }[] {
  const { top, lacksSubmodules } = checkout;
  const cwd = packagesRoot(checkout);
  return [
    ...(lacksSubmodules ? [{ run: "git submodule update --init --recursive", cwd: top }] : []),
    ...packageSteps(cwd, managerOf(cwd)),
  ];
}

export function packageSteps(cwd: string, manager: PackageManager): { run: string; cwd: string }[] {
  const { locked, unlocked } = INSTALLS[manager];
  return existsSync(join(cwd, "package.json")) ? [{ run: hasLockfile(cwd) ? locked : unlocked, cwd }] : [];
}

/** In a monorepo the lockfile, and so the install, is above the project. */
export function packagesRoot({ root, top }: Pick<DisposableCheckout, "top" | "root">): string {
  for (let folder = root; folder.length >= top.length; folder = dirname(folder)) {
    if (hasLockfile(folder) || readPackage(folder)?.workspaces) return folder;
  }
  return root;
}
