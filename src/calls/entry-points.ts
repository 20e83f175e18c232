// What a calls file's imports mean in one checkout.

import { statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { exports as resolveExports } from "resolve.exports";
import { records, tryGit } from "../git/git.js";
import { type Failure, forOperator } from "../model/failure.js";
import { ifPresent } from "../util/files.js";
import { readPackage } from "../util/package-json.js";
import type { CallScope } from "./protocol.js";

const EXTENSIONS = [".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".tsx", ".jsx"];

/** The specifiers by which others import the package in this folder. Patterns and data files are left out. */
export function publicSpecifiers(root: string): string[] {
  const { name, exports, main, module } = readPackage(root) ?? {};
  if (typeof name !== "string") return [];
  if (!exports) return main || module || existingFile(join(root, "index")) ? [name] : [];
  const subpaths = Object.keys(exports).filter((key) => key.startsWith("."));
  const specifiers = (subpaths.length > 0 ? subpaths.sort() : ["."]).flatMap((key) =>
    /\*|\/$/.test(key) ? [] : name + key.slice(1),
  );
  return specifiers.filter((specifier) => EXTENSIONS.some((end) => ownEntry(root, specifier)?.endsWith(end)));
}

/**
 * The absolute path for each of the scope's imports that is the checkout's own: a relative path, or its package's name.
 * The file need not exist, since a build may be yet to make it.
 */
export function ownFilesOf(root: string, { file, bindings }: CallScope): Map<string, string> {
  const folder = dirname(join(root, file));
  const files = new Map<string, string>();
  for (const from of new Set(bindings.map((binding) => binding.from))) {
    const path = /^\.\.?(\/|$)/.test(from) ? likeliestFile(resolve(folder, from)) : nearestOwnEntry(root, folder, from);
    if (path !== undefined) files.set(from, path);
  }
  return files;
}

/** Those of the files that git ignores, from the project root. They are builds. */
export async function builtAmong(root: string, files: Iterable<string>): Promise<string[]> {
  const input = [...files].map((path) => `./${relative(root, path)}\0`).join("");
  if (input === "") return [];
  const { stdout } = await tryGit({ cwd: root, input }, "check-ignore", "-z", "--stdin");
  return records(stdout).map((path) => path.slice("./".length));
}

export function unbuilt(file: string, built: string): Failure {
  const cause = `${file} imports ${built}, which git ignores, and there is no [setup] to build it`;
  return forOperator(cause, "add a [setup] that runs the build, or import the source instead");
}

function nearestOwnEntry(root: string, start: string, specifier: string): string | undefined {
  for (let folder = start; folder.length >= root.length; folder = dirname(folder)) {
    const entry = ownEntry(folder, specifier);
    if (entry !== undefined || folder === root) return entry;
  }
  return undefined;
}

function ownEntry(folder: string, specifier: string): string | undefined {
  const { name, exports, main, module } = readPackage(folder) ?? {};
  if (typeof name !== "string" || (specifier !== name && !specifier.startsWith(`${name}/`))) return undefined;
  const subpath = `.${specifier.slice(name.length)}`;
  const legacy = subpath === "." ? [main, module].find((path) => typeof path === "string" && path !== "") : undefined;
  const target = exports ? exported({ name, exports }, subpath) : legacy;
  return likeliestFile(join(folder, String(target ?? (subpath === "." ? "index" : subpath))));
}

function exported(manifest: { name: string; exports: unknown }, subpath: string): string | undefined {
  for (const require of [false, true]) {
    try {
      return resolveExports(manifest, subpath, { require })?.[0];
    } catch {
      // It is not exported under these conditions.
    }
  }
  return undefined;
}

function likeliestFile(path: string): string {
  return existingFile(path) ?? path;
}

/** TypeScript has a module import `a.ts` as `a.js`. */
export function existingFile(path: string): string | undefined {
  const stem = path.replace(/\.[cm]?jsx?$/, "");
  const candidates = [path, ...[stem, join(path, "index")].flatMap((start) => EXTENSIONS.map((end) => start + end))];
  return candidates.find((candidate) => ifPresent(() => statSync(candidate))?.isFile());
}
