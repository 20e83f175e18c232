// Loading a scope's imports and helpers.

import { createRequire, isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createJiti, type Jiti, type TransformOptions, type TransformResult } from "jiti";
import { isTypeScript } from "../../coverage/file-kinds.js";
import { builtFile } from "../../util/build-info.js";
import type { Binding, WorkerSetup } from "../protocol.js";
import type { Scope } from "./evaluate.js";

type Exports = Record<string, unknown>;

const requireHere = createRequire(import.meta.url);
const AsyncFunction = (async () => {}).constructor as new (
  ...source: string[]
) => (...args: unknown[]) => Promise<(source: string) => unknown>;

export class Loader {
  /** Each module that has loaded, as ES module syntax sees it, by its specifier. */
  readonly modules = new Map<string, Exports>();
  readonly #jiti: Jiti;
  readonly #path: string;

  /** `rewrite` sees the source of each file that Node cannot load as it is. */
  constructor(
    readonly setup: WorkerSetup,
    rewrite?: (source: string, path: string) => string,
  ) {
    this.#path = join(setup.root, setup.scope.file);
    const transform = (options: TransformOptions): TransformResult => {
      const source = rewrite && options.filename ? rewrite(options.source, options.filename) : options.source;
      // The compiler is large, and plain JavaScript needs none.
      return requireHere(builtFile("calls/babel.cjs"))({ ...options, source });
    };
    // A cached file would not be rewritten.
    const fsCache = !rewrite && join(setup.folder, "compiled");
    const options = { transform, fsCache, sourceMaps: setup.isCounted === true, interopDefault: false, jsx: true };
    try {
      this.#jiti = createJiti(this.#path, { ...options, tsconfigPaths: true });
    } catch {
      // A tsconfig.json may extend a package that is not installed, which matters only to imports that use its paths.
      this.#jiti = createJiti(this.#path, options);
    }
  }

  async import(specifier: string): Promise<Exports> {
    const known = this.modules.get(specifier);
    if (known) return known;
    const target = new Map(this.setup.ownFiles).get(specifier) ?? specifier;
    const imported = await this.#jiti.import<Exports>(target);
    // Node finds only some of a CommonJS module's names, so they are read from the module itself.
    const common = isBuiltin(target) ? undefined : requireHere.cache[fileURLToPath(this.#jiti.esmResolve(target))];
    const exports = asModule(common ? common.exports : imported);
    this.modules.set(specifier, exports);
    return exports;
  }

  isMissing({ from, imported }: Binding): boolean {
    return imported !== "*" && this.modules.get(from)?.[imported] === undefined;
  }

  /** Runs the helpers. Every import must have loaded. */
  async scope(): Promise<Scope> {
    const { bindings, helpers } = this.setup.scope;
    const named = bindings.filter(({ local }) => local !== undefined);
    const locals = named.map(({ local = "" }) => local);
    const values = named.map(({ from, imported }) =>
      imported === "*" ? this.modules.get(from) : this.modules.get(from)?.[imported],
    );
    const meta = { url: pathToFileURL(this.#path).href, filename: this.#path, dirname: dirname(this.#path) };
    const ownImport = Object.assign((specifier: string) => this.import(specifier), { meta });
    const body = `"use strict"; ${this.#javaScript(helpers)}\n; return (__source) => eval(__source);`;
    const evaluate = await new AsyncFunction(...locals, "__import", body)(...values, ownImport);

    const compiled = new Map<string, () => unknown>();
    return {
      isHelper: (name) => !locals.includes(name) && !(name in globalThis),
      run: (source) => {
        if (!compiled.has(source)) compiled.set(source, this.#compile(source, evaluate));
        return compiled.get(source)?.();
      },
    };
  }

  #compile(source: string, evaluate: (source: string) => unknown): () => unknown {
    const as = (head: string): (() => unknown) => evaluate(this.#javaScript(`${head} (${source}\n)`)) as () => unknown;
    try {
      return as("() =>");
    } catch {
      // It holds an `await`.
      return as("async () =>");
    }
  }

  #javaScript(source: string): string {
    if (!isTypeScript(this.#path) || /^(\(\) => \([\w$]+\n\))?$/.test(source)) return source;
    const { code, error } = requireHere(builtFile("calls/babel.cjs"))({ source, filename: this.#path, ts: true });
    if (error) throw new SyntaxError(error.message);
    return code;
  }
}

/** `module.exports` is the default export, and its properties are the named ones. */
function asModule(exports: unknown): Exports {
  const members: Exports = Object(exports);
  const isModule = members.__esModule === true || Reflect.get(members, Symbol.toStringTag) === "Module";
  if (isModule) return members;
  return new Proxy(
    {},
    {
      get: (_, key) => (key === "default" ? exports : key === "then" ? undefined : Reflect.get(members, key)),
      ownKeys: () => [...new Set([...Object.keys(members), "default"])],
      getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
    },
  );
}
