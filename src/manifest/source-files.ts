// Reads a project's code far enough to see which files it leads to. It may withhold a green, and never earns one.

import { lstatSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { canonical } from "../model/paths.js";
import { encodeName } from "../util/file-names.js";
import { KIB } from "../util/files.js";
import { readPackage } from "../util/package-json.js";

export const SOURCE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|pyc?|rb|php|pl|lua|r|go|rs|java|kt|scala|cs|swift|[ch](?:pp|c)?|exs?|hs|(?:ba|z)?sh|awk|sed|jq|mk|jar|wasm|so|dll)$/i;

const MOST_BYTES = 256 * KIB;
const ENDINGS = ["", ".js", ".mjs", ".cjs", ".ts", ".mts", ".tsx", ".rb", "/index.js", "/index.ts", "/__main__.py"];
const IMPORT = /\b(?:from|import|require|require_relative)\s*\(?\s*["'`]([^"'`\n]{1,200})["'`]/g;
const QUOTED_PATH = /["'`]([\w.@-]+(?:\/[\w.@-]+){1,20})["'`]/g;

/** Any word of a command may arrive here, so whatever cannot be looked up is no file. */
export function statsAt(root: string, path: string): Stats | undefined {
  try {
    return statSync(encodeName(join(root, path)));
  } catch {
    return undefined;
  }
}

/** Empty for a file that is too large to be written by hand. */
export function sourceText(root: string, path: string): string {
  const stats = statsAt(root, path);
  return stats?.isFile() && stats.size <= MOST_BYTES ? readFileSync(encodeName(join(root, path)), "utf8") : "";
}

/** The files that the package.json in a folder offers as its library and its programs. */
export function entryPointsOf(root: string, folder: string): string[] {
  const { exports, main, bin } = readPackage(join(root, folder)) ?? {};
  return stringsIn([exports, main, bin]).map((path) => posix.join(folder, path));
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** The file that an interpreter loads for a path, which may lack its ending or be a package's folder. */
export function moduleAt(root: string, path: string): string | undefined {
  const spellings = [...ENDINGS.map((ending) => canonical(path + ending)), path.replace(/js$/, "ts")];
  return [...spellings, ...entryPointsOf(root, path)].find((file) => statsAt(root, file)?.isFile());
}

/** The project's files that one file imports. */
export function importsOf(root: string, file: string): string[] {
  const folder = posix.dirname(file);
  return [...sourceText(root, file).matchAll(IMPORT)].flatMap(([statement, name = ""]) => {
    const isRelative = name.startsWith(".") || statement.startsWith("require_relative");
    const path = isRelative ? posix.join(folder, name) : ownPackage(root, folder, name);
    return (path && moduleAt(root, path)) || [];
  });
}

/** The files whose paths one file quotes, as it does to start them. */
export function pathsQuotedIn(root: string, file: string): string[] {
  return [...sourceText(root, file).matchAll(QUOTED_PATH)]
    .flatMap(([, path = ""]) => [canonical(path), posix.join(posix.dirname(file), path)])
    .filter((path) => statsAt(root, path)?.isFile());
}

/** The folder of a package that is imported by name, if that is the importer's own or one of its workspace. */
function ownPackage(root: string, folder: string, specifier: string): string | undefined {
  const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
  if (readPackage(join(root, folder))?.name === name) return folder;
  const link = posix.join(folder, "node_modules", name);
  if (statsAt(root, link) && lstatSync(join(root, link)).isSymbolicLink()) {
    return relative(root, realpathSync(join(root, link)));
  }
  return folder === "." || folder.startsWith("..") ? undefined : ownPackage(root, posix.dirname(folder), specifier);
}
