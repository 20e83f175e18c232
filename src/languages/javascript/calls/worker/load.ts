// Loading a scope's imports and helpers.

import { isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { isTypeScript } from "../../../../coverage/file-kinds.js";
import type { Binding, WorkerSetup } from "../protocol.js";
import type { Scope } from "./evaluate.js";
import { transform } from "./modules/babel.js";
import type { Importer } from "./modules/importer.js";
import type { Exports } from "./modules/namespace.js";

const AsyncFunction = (async () => {}).constructor as new (
  ...source: string[]
) => (...args: unknown[]) => Promise<(source: string) => unknown>;

export class Loader {
  /** Each module that has loaded, as ES module syntax sees it, by its specifier. */
  readonly modules = new Map<string, Exports>();
  readonly #path: string;

  constructor(
    readonly setup: WorkerSetup,
    readonly importer: Importer,
  ) {
    this.#path = join(setup.root, setup.scope.file);
  }

  async import(specifier: string): Promise<Exports> {
    const exports = this.modules.get(specifier) ?? (await this.importer.import(specifier));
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
    const isHelper = (name: string): boolean => !locals.includes(name) && !(name in globalThis);
    return {
      isHelper,
      isPlatform: (name) => !isHelper(name) && !named.some(({ local, from }) => local === name && !isBuiltin(from)),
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
    const { code, error } = transform({ source, filename: this.#path, ts: true });
    if (error) throw new SyntaxError(error.message);
    return code;
  }
}
