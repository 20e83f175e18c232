import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeDocument } from "../text/document-text.js";

const LOCKFILES = {
  pnpm: ["pnpm-lock.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
  npm: ["package-lock.json", "npm-shrinkwrap.json"],
};

export type PackageManager = keyof typeof LOCKFILES;

export const PACKAGE_LOCKFILES = Object.values(LOCKFILES).flat();

const MANAGERS = Object.keys(LOCKFILES) as PackageManager[];

interface PackageJson {
  name?: unknown;
  private?: unknown;
  main?: unknown;
  module?: unknown;
  exports?: unknown;
  bin?: unknown;
  packageManager?: unknown;
  workspaces?: unknown;
  scripts?: Record<string, unknown> | null;
}

/** Undefined also where it cannot be read: that is the package manager's to report. */
export function readPackage(folder: string): PackageJson | undefined {
  try {
    return parsePackage(decodeDocument(readFileSync(join(folder, "package.json"))));
  } catch {
    return undefined;
  }
}

export function parsePackage(text: string): PackageJson | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}

export function packageManagerIn(folder: string): PackageManager {
  return declaredManager(folder) ?? lockersOf(folder)[0] ?? "npm";
}

export function declaredManager(folder: string): PackageManager | undefined {
  const declared = String(readPackage(folder)?.packageManager);
  return MANAGERS.find((name) => declared.startsWith(`${name}@`));
}

export function hasLockfile(folder: string): boolean {
  return lockersOf(folder).length > 0;
}

/** The managers that have a lockfile in a folder. */
export function lockersOf(folder: string): PackageManager[] {
  return MANAGERS.filter((name) => LOCKFILES[name].some((file) => existsSync(join(folder, file))));
}

/** The manager whose lockfile has this name. */
export function lockerWith(file: string): PackageManager | undefined {
  return MANAGERS.find((name) => LOCKFILES[name].includes(file));
}
