// What a calls file's imports mean in one checkout.

import { statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { exports as resolveExports } from "resolve.exports";
import { records, tryGit } from "../../../git/git.js";
import { type Failure, forOperator } from "../../../model/failure.js";
import { ifPresent } from "../../../util/files.js";
import { readPackage } from "../../../util/package-json.js";
import type { CallScope, WorkerSetup } from "./protocol.js";
import { hasBundler } from "./worker/modules/toolchain.js";

const EXTENSIONS = [".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".tsx", ".jsx"];
const RELATIVE_IMPORT = /(?:from|require\(|import\(?)\s*["'](\.\.?(?:\/[^"'\n]*)?)["']/g;

/** Without one, `import` is tried and then `require`. */
type Condition = WorkerSetup["loadsBy"];
/** A path. False is for what the package does not export, and undefined for what is not the package's. */
type Entry = string | false | undefined;

/** The specifiers by which others import the package in this folder. Patterns and data files are left out. */
export function publicSpecifiers(root: string): string[] {
  const { name, exports, main, module } = readPackage(root) ?? {};
  if (typeof name !== "string") return [];
  if (!exports) return main || module || existingFile(join(root, "index")) ? [name] : [];
  const subpaths = Object.keys(exports).filter((key) => key.startsWith("."));
  const specifiers = (subpaths.length > 0 ? subpaths.sort() : ["."]).flatMap((key) =>
    /\*|\/$/.test(key) ? [] : name + key.slice(1),
  );
  return specifiers.filter((specifier) => EXTENSIONS.some((end) => String(ownEntry(root, specifier)).endsWith(end)));
}

/**
 * The absolute path for each of the scope's imports that is the checkout's own: a relative path, or its package's name.
 * The file need not exist, since a build may be yet to make it.
 */
export function ownFilesOf(root: string, scope: CallScope, condition?: Condition): Map<string, string> {
  return new Map(entriesOf(root, scope, condition).flatMap(([from, path]) => (path ? [[from, path] as const] : [])));
}

/** The scope's imports that name its own package, and that `exports` in package.json does not offer. */
export function unexportedOf(root: string, scope: CallScope, condition?: Condition): string[] {
  return entriesOf(root, scope, condition).flatMap(([from, path]) => (path === false ? from : []));
}

function entriesOf(root: string, { file, bindings }: CallScope, condition: Condition): [string, Entry][] {
  const folder = dirname(join(root, file));
  return [...new Set(bindings.map(({ from }) => from))].map((from) => [
    from,
    /^\.\.?(\/|$)/.test(from) ? likeliestFile(resolve(folder, from)) : nearestOwnEntry(root, folder, from, condition),
  ]);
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

function nearestOwnEntry(root: string, start: string, specifier: string, condition: Condition): Entry {
  for (let folder = start; folder.length >= root.length; folder = dirname(folder)) {
    const entry = ownEntry(folder, specifier, condition);
    if (entry !== undefined || folder === root) return entry;
  }
  return undefined;
}

function ownEntry(folder: string, specifier: string, condition?: Condition): Entry {
  const { name, exports, main, module } = readPackage(folder) ?? {};
  if (typeof name !== "string" || (specifier !== name && !specifier.startsWith(`${name}/`))) return undefined;
  const subpath = `.${specifier.slice(name.length)}`;
  if (exports) {
    const target = exported({ name, exports }, subpath, condition);
    return target !== undefined && declaredFile(folder, target, []);
  }
  const legacy = subpath === "." ? [main, module].find((path) => typeof path === "string" && path !== "") : undefined;
  if (legacy) return declaredFile(folder, String(legacy), [".js", ".json", "/index.js"]);
  const path = join(folder, subpath === "." ? "index" : subpath);
  // Node's `import` adds no extension to a subpath.
  const isExact = subpath !== "." && condition !== "require" && !hasBundler(path, folder);
  const likeliest = likeliestFile(path);
  return isExact && !isCompiledSource(likeliest) ? path : likeliest;
}

function exported(manifest: { name: string; exports: unknown }, subpath: string, only: Condition): string | undefined {
  for (const require of only ? [only === "require"] : [false, true]) {
    try {
      return resolveExports(manifest, subpath, { require })?.[0];
    } catch {
      // It is not exported under these conditions.
    }
  }
  return undefined;
}

/** The file that package.json names, with one of the endings that Node would try, or the source that compiles to it. */
function declaredFile(folder: string, target: string, endings: readonly string[]): string {
  const path = join(folder, target);
  const found = ["", ...endings].map((end) => path + end).find(isFile);
  if (found) return found;
  const source = existingFile(path);
  return source && isCompiledSource(source) && isFile(join(folder, "tsconfig.json")) ? source : path;
}

function likeliestFile(path: string): string {
  return existingFile(path) ?? path;
}

/** TypeScript has a module import `a.ts` as `a.js`. */
export function existingFile(path: string): string | undefined {
  const stem = path.replace(/\.[cm]?jsx?$/, "");
  const candidates = [path, ...[stem, join(path, "index")].flatMap((start) => EXTENSIONS.map((end) => start + end))];
  return candidates.find(isFile);
}

export function isCompiledSource(path: string): boolean {
  return /\.([cm]?tsx?|jsx)$/.test(path);
}

/** Where the relative imports in a file's text point. Their extensions may be missing. */
export function relativeImportsIn(path: string, text: string): string[] {
  return [...text.matchAll(RELATIVE_IMPORT)].map(([, from = ""]) => resolve(dirname(path), from));
}

function isFile(path: string): boolean {
  return ifPresent(() => statSync(path))?.isFile() === true;
}
