// Loads TypeScript, JSX and the source of a bundled project, through jiti.

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Jiti, TransformOptions } from "jiti";
import createJiti from "jiti/core";
import { ifPresent, writeWithFolders } from "../../../../../util/files.js";
import { hashOf, hexOf } from "../../../../../util/hash.js";
import { existingFile, relativeImportsIn } from "../../entry-points.js";
import type { WorkerSetup } from "../../protocol.js";
import { type CompiledFile, compileFile } from "./compile-file.js";
import { type Exports, exportsAt, isEsModule, requireHere } from "./namespace.js";
import { isOwnFile } from "./toolchain.js";

export type Rewrite = (source: string, path: string) => string;

const STYLE_SHEET = /\.(css|scss|sass|less|styl|pcss)$/;
const MEDIA = /\.(svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|otf|mp[34]|webm)$/;

export class Compiler {
  readonly #jiti: Jiti;
  readonly #files = new Map<string, CompiledFile>();
  readonly #checked = new Set<string>();
  /** The files that lead to no `import.meta.env`. */
  readonly #withoutEnvironment = new Set<string>();

  constructor(
    readonly setup: WorkerSetup,
    readonly rewrite: Rewrite | undefined,
  ) {
    const transform = (options: TransformOptions): CompiledFile => this.#compile(options);
    const options = {
      transform,
      fsCache: false,
      sourceMaps: setup.isCounted === true,
      interopDefault: false,
      jsx: true,
    };
    const runtime = {
      onError(error: unknown): never {
        throw error;
      },
      nativeImport: (id: string) => this.#importNatively(id),
      createRequire: (parent: string): NodeJS.Require => {
        const require = createRequire(parent);
        // jiti takes what it finds here for a compiled module, so a CommonJS one would lack its default on a second import.
        const cache = new Proxy(require.cache, {
          get: (all, path: string) => (this.#files.has(path) || setup.rules < 3 ? all[path] : undefined),
        });
        return Object.assign((id: string) => assetAt(id) ?? require(id), require, { cache });
      },
    };
    const parent = join(setup.root, setup.scope.file);
    try {
      this.#jiti = createJiti(parent, { ...options, tsconfigPaths: true }, runtime);
    } catch {
      // A tsconfig.json may extend a package that is not installed, which matters only to imports that use its paths.
      this.#jiti = createJiti(parent, options, runtime);
    }
  }

  /** The file that a specifier means in the calls file, or in `parent`. */
  resolve(specifier: string, parent?: string): string {
    const found = this.#jiti.esmResolve(specifier, parent ? { parentURL: pathToFileURL(parent) } : {});
    return found.startsWith("file:") ? fileURLToPath(found) : found;
  }

  async import(path: string): Promise<Exports> {
    const imported = await this.#jiti.import(path);
    for (const [importer, file] of this.#files) {
      if (this.#checked.has(importer) || !isOwnFile(importer, this.setup.top)) continue;
      this.#checked.add(importer);
      for (const each of file.imports) await this.#checkImport(importer, each, file);
    }
    return exportsAt(path, imported);
  }

  #compile(options: TransformOptions): CompiledFile {
    const { filename: path = "" } = options;
    const source = this.rewrite?.(options.source, path) ?? options.source;
    // It saves a worker's successors from compiling the same source.
    const cached = join(this.setup.folder, "compiled", hexOf(hashOf(JSON.stringify({ ...options, source }))));
    const known = ifPresent(() => readFileSync(cached, "utf8"));
    const isWhole = known?.endsWith("\n");
    const file: CompiledFile =
      known && isWhole ? JSON.parse(known) : compileFile({ ...options, source }, path, this.setup);
    if (!isWhole) writeWithFolders(cached, `${JSON.stringify(file)}\n`);
    this.#files.set(path, file);
    return file;
  }

  /** jiti compiles a script for which this rejects. */
  async #importNatively(id: string): Promise<unknown> {
    if (!isAbsolute(id)) return import(id);
    const asset = assetAt(id);
    if (asset) return asset;
    // Entries of rules 2 hold what Node's own view of a module gave.
    if (this.setup.rules < 3) return import(pathToFileURL(id).href);
    if (this.#leadsToEnvironment(id)) throw new Error("Node has no import.meta.env");
    const imported = await import(pathToFileURL(id).href);
    const isForNode = [...this.#files.values()].some(({ isNodeModule }) => isNodeModule);
    return isForNode ? imported : exportsAt(id, imported);
  }

  #leadsToEnvironment(entry: string): boolean {
    const paths = new Set([entry]);
    // A Set's iteration reaches what is added to it.
    for (const path of paths) {
      if (this.#withoutEnvironment.has(path) || !/\.m?js$/.test(path) || !isOwnFile(path, this.setup.top)) continue;
      const text = readFileSync(path, "utf8");
      if (text.includes("import.meta.env")) return true;
      for (const target of relativeImportsIn(path, text)) paths.add(existingFile(target) ?? entry);
    }
    for (const path of paths) this.#withoutEnvironment.add(path);
    return false;
  }

  /** jiti links nothing, and so would take imports that every toolchain refuses. */
  async #checkImport(
    importer: string,
    { from, names }: CompiledFile["imports"][number],
    { isNodeModule }: CompiledFile,
  ): Promise<void> {
    const place = relative(this.setup.root, importer);
    const path = this.resolve(from, importer);
    const isExact = /\.[cm]?[jt]sx?$/.test(from) || resolve(dirname(importer), from) === path;
    if (isNodeModule && from.startsWith(".") && !isExact)
      throw new Error(`${place} imports "${from}" with no file extension, which Node refuses in an ES module`);
    if (names.length === 0 || !/\.[cm]?[jt]sx?$/.test(path) || !isOwnFile(path, this.setup.top)) return;
    const common = requireHere.cache[path];
    // A CommonJS module promises no names.
    if ((common && !this.#files.has(path)) || !existsSync(path)) return;
    const exports = common ? common.exports : await this.#jiti.import(path);
    if (!isEsModule(exports)) return;
    const isType = (name: string): boolean => [...this.#files.values()].some(({ types }) => types.includes(name));
    const lacking = names.find((name) => !(name in exports) && !isType(name));
    if (lacking) throw new SyntaxError(`${place} imports ${lacking} from "${from}", which does not export it`);
  }
}

/** What a bundler gives for a file that is not code. Each class of a style sheet has its own name. */
function assetAt(path: string): Exports | undefined {
  if (MEDIA.test(path)) return { default: `/${basename(path)}` };
  if (!STYLE_SHEET.test(path)) return undefined;
  const nameOf = (key: string | symbol): unknown => (typeof key === "string" && key !== "then" ? key : undefined);
  const classes = new Proxy({}, { get: (_, key) => nameOf(key) });
  return new Proxy({}, { get: (_, key) => (key === "default" ? classes : nameOf(key)) });
}
