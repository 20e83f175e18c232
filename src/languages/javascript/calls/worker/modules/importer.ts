// Loads a module as its users do: plain JavaScript by Node alone, and by a compiler only what the project compiles.

import { existsSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { errorCode, messageOf } from "../../../../../util/files.js";
import { existingFile, isCompiledSource } from "../../entry-points.js";
import type { WorkerSetup } from "../../protocol.js";
import type { Compiler, Rewrite } from "./compiler.js";
import { type Exports, exportsAt, requireHere } from "./namespace.js";
import { dependenciesAt, foldersAbove, hasBundler } from "./toolchain.js";

/** Under `nativeOnly`, for a module that vise would have compiled. Its cause is Node's own refusal. */
export class NeedsCompiler extends Error {}

export class Importer {
  #compiler: Compiler | undefined;

  /** `rewrite` sees the source of each file that is compiled. */
  constructor(
    readonly setup: WorkerSetup,
    readonly rewrite: Rewrite | undefined,
  ) {}

  /** `specifier` is as the calls file has it. */
  async import(specifier: string): Promise<Exports> {
    if (isBuiltin(specifier)) return exportsAt(specifier, await import(specifier));
    const { ownFiles, top, nativeOnly, loadsBy } = this.setup;
    const path = new Map(ownFiles).get(specifier) ?? (await this.#compiled()).resolve(specifier);
    // A compiler would find another file in the place of one that is gone.
    if (!existsSync(path)) throw new Error(`Cannot find module '${path}'`);
    const isCompiled = isCompiledSource(path) || hasBundler(path, top);
    if (nativeOnly && isCompiledSource(path)) throw new NeedsCompiler(`${path} is not plain JavaScript`);
    if (isCompiled && !nativeOnly) return this.compile(path);
    try {
      const isRequired = loadsBy === "require" || path.endsWith(".json");
      return exportsAt(path, isRequired ? requireHere(path) : await import(pathToFileURL(path).href));
    } catch (error) {
      if (!isCompiled && !showsCompiledSource(error, top)) throw error;
      if (nativeOnly) throw new NeedsCompiler(messageOf(error));
      return this.compile(path);
    }
  }

  /** Loads the file as a bundler would, whatever the project has. */
  async compile(path: string): Promise<Exports> {
    return (await this.#compiled()).import(path);
  }

  async #compiled(): Promise<Compiler> {
    const { Compiler } = await import("./compiler.js");
    this.#compiler ??= new Compiler(this.setup, this.rewrite);
    return this.#compiler;
  }
}

/** Whether Node gave up because plain JavaScript leads to TypeScript or JSX. */
function showsCompiledSource(error: unknown, top: string): boolean {
  const message = messageOf(error);
  if (errorCode(error) === "ERR_UNKNOWN_FILE_EXTENSION") return isCompiledSource(message);
  // `require` takes a file of any name for JavaScript, and puts that name before the error.
  if (error instanceof SyntaxError)
    return message === "Unexpected token '<'" || /^.*\.([cm]?tsx?|jsx):\d+\n/.test(error.stack ?? "");
  const missing = missingPathOf(error);
  const source = missing === undefined ? undefined : existingFile(missing);
  return source !== undefined && isCompiledSource(source) && (source.endsWith(".jsx") || usesTypeScript(source, top));
}

function missingPathOf(error: unknown): string | undefined {
  const { url, requireStack } = Object(error);
  if (typeof url === "string" && url.startsWith("file:")) return fileURLToPath(url);
  const [, name] = /^(?:Cannot find module|Directory import) '([./][^']*)'/.exec(messageOf(error)) ?? [];
  return name && resolve(dirname(requireStack?.[0] ?? "/"), name);
}

/** Without this, `a.ts` in the place of `a.js` is only a file that has been renamed. */
function usesTypeScript(path: string, top: string): boolean {
  const isConfigured = foldersAbove(path, top).some((folder) => existsSync(join(folder, "tsconfig.json")));
  return isConfigured || "typescript" in dependenciesAt(path, top);
}
