// How the project's own configuration has a file compiled.

import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createFilesMatcher, createPathsMatcher, parseTsconfig, type TsConfigResult } from "get-tsconfig";
import { readPackage } from "../../../../../util/package-json.js";
import { existingFile } from "../../entry-points.js";
import { dependenciesAt, foldersAbove, isOwnFile } from "./toolchain.js";

export interface Settings {
  options: NonNullable<TsConfigResult["config"]["compilerOptions"]>;
  /** `useDefineForClassFields`, or its default. */
  definesFields: boolean;
  /** Whether Node is to run the compiler's output as an ES module. */
  isNodeModule: boolean;
  /** The file that `paths` or `baseUrl` give for a specifier. */
  aliased(specifier: string): string | undefined;
}

const NODE_MODULES = /^node(\d\d|next)$/i;
const cache = new Map<string, string>();

export function settingsFor(path: string, top: string): Settings {
  const folders = isOwnFile(path, top) ? foldersAbove(path, top) : [];
  const tsconfig = configFor(path, folders);
  const options = tsconfig?.config.compilerOptions ?? {};
  const isForNode = NODE_MODULES.test(options.module ?? "") || /^node(16|next)$/i.test(options.moduleResolution ?? "");
  const isEsm =
    /\.m[jt]s$/.test(path) ||
    (!/\.c[jt]s$/.test(path) && Object(folders.map(readPackage).find(Boolean)).type === "module");
  // Before version 6, TypeScript's default target was ES5.
  const isOldCompiler = /^\D*[1-5]\b/.test(String(dependenciesAt(path, top).typescript));
  const target = options.target ?? (tsconfig && isOldCompiler && !isForNode ? "es5" : "esnext");
  const matchPaths = tsconfig && createPathsMatcher(tsconfig);
  return {
    options,
    definesFields: options.useDefineForClassFields ?? !/^es([356]|201\d|202[01])$/i.test(target),
    isNodeModule: isForNode && isEsm,
    aliased: (specifier) => matchPaths?.(specifier).map(existingFile).find(Boolean),
  };
}

/** The nearest one, or the one among its references that includes the file. */
function configFor(path: string, folders: readonly string[]): TsConfigResult | undefined {
  const names = folders.flatMap((folder) => ["tsconfig.json", "jsconfig.json"].map((name) => join(folder, name)));
  const nearest = read(names.find((name) => existsSync(name)));
  if (!nearest) return undefined;
  const referenced = (nearest.config.references ?? []).flatMap((reference) => {
    const target = resolve(dirname(nearest.path), reference.path);
    return read(target.endsWith(".json") ? target : join(target, "tsconfig.json")) ?? [];
  });
  return referenced.find((each) => createFilesMatcher(each, true)(path)) ?? nearest;
}

function read(path: string | undefined): TsConfigResult | undefined {
  try {
    return path === undefined ? undefined : { path, config: parseTsconfig(path, cache) };
  } catch {
    // It may extend a package that is not installed, and then it says nothing.
    return undefined;
  }
}
