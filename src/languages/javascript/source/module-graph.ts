// Which of a checkout's files lead to which. It reads no configuration, and errs toward more links than there are.

import { readFileSync, statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import { ifPresent } from "../../../util/files.js";
import { append } from "../../../util/lists.js";
import { parsePackage } from "../../../util/package-json.js";
import { isSource } from "./scripts.js";

export interface Links {
  specifiers: string[];
  imports: string[];
  /** The files that some other string in it names, as one that it starts or reads. */
  mentions: string[];
  /** The paths of relative imports that are no file of the repository's, such as a build's. */
  missing: string[];
  /** It imports by a name that it computes. */
  isDynamic: boolean;
  /** It imports a package of the repository's whose entry point is built. */
  isThroughBuild: boolean;
}

const EXTENSIONS = [".js", ".ts", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json", ".vue", ".svelte"];
const IMPORT =
  /(?:\bfrom|\bimport|\b\w*[rR]equire\w*(?:\.resolve)?|\bimportActual|\besmock)\s*(?:<[^>\n]*>)?\s*\(?\s*(["'`])([^"'`\n]+)\1/g;
const TYPE_IMPORT = /^\s*(import|export) type\b[^;"']*["'][^"']*["']/gm;
const PATH = /["'`]((?:<rootDir>\/|[\w.@~-]*\/)*[\w.-]+\.\w{1,6}|\.\.?\/[\w./-]*)["'`]/g;
const DYNAMIC =
  /\b(?:require|import)\s*\(\s*(?!["'][^"']*["']\s*[,)]|\/\*)|\bimport\.meta\.glob|\brequire\.context|autoload|require-?(all|dir)/i;
const NO_LINKS: Links = {
  specifiers: [],
  imports: [],
  mentions: [],
  missing: [],
  isDynamic: false,
  isThroughBuild: false,
};

/** Paths are from git's top level. */
export class ModuleGraph {
  readonly files: ReadonlySet<string>;
  readonly #texts = new Map<string, string | undefined>();
  readonly #links = new Map<string, Links>();
  /** Each file under every name that an import may end in. */
  readonly #byName = new Map<string, string[]>();
  /** The folders of the repository's own packages, and the names of all that they depend on. */
  readonly #packages = new Map<string, string>();
  readonly #dependencies = new Set<string>();

  constructor(
    readonly top: string,
    files: readonly string[],
  ) {
    this.files = new Set(files);
    for (const path of files) {
      const name = posix.basename(path);
      const stem = name.replace(/\.[^.]*$/, "");
      for (const key of new Set([name, stem === "index" ? posix.basename(posix.dirname(path)) : stem]))
        append(this.#byName, key, path);
      if (name !== "package.json") continue;
      const manifest = Object(parsePackage(this.textOf(path) ?? ""));
      if (typeof manifest.name === "string") this.#packages.set(manifest.name, posix.dirname(path));
      for (const each of Object.keys({ ...manifest.dependencies, ...manifest.devDependencies }))
        this.#dependencies.add(each);
    }
  }

  textOf(path: string): string | undefined {
    const file = join(this.top, path);
    if (!this.#texts.has(path))
      this.#texts.set(
        path,
        this.files.has(path) && ifPresent(() => statSync(file))?.isFile() ? readFileSync(file, "utf8") : undefined,
      );
    return this.#texts.get(path);
  }

  linksOf(path: string): Links {
    const links = this.#links.get(path) ?? (isSource(path) ? this.#read(path) : NO_LINKS);
    this.#links.set(path, links);
    return links;
  }

  /** The files that these lead to, and they themselves. */
  reachedFrom(paths: Iterable<string>, next = (path: string) => this.linksOf(path).imports): Set<string> {
    const reached = new Set(paths);
    // The set grows while it is walked.
    for (const path of reached) for (const target of next(path)) reached.add(target);
    return reached;
  }

  /** The files that the strings in a text may name. */
  mentionedIn(text: string, path: string): string[] {
    return [...text.matchAll(PATH)].flatMap(([, name = ""]) => {
      const beside = this.#fileAt(posix.join(posix.dirname(path), name));
      return beside ?? this.#endingIn(name.replace(/^(<rootDir>\/|\.\.?\/)+/, ""));
    });
  }

  /** What an import may mean. There are none for a package that is installed, and several where an alias is unclear. */
  resolve(specifier: string, from: string): string[] {
    const bare = specifier.replace(/\?.*/, "");
    if (isRelative(bare)) {
      const path = posix.join(posix.dirname(from), bare);
      const file = this.#fileAt(path);
      return file ? [file] : this.#entriesOf(path.replace(/\/$/, ""));
    }
    const name = /^(@[^/]+\/)?[^/]*/.exec(bare)?.[0] ?? "";
    const folder = this.#packages.get(name);
    if (folder !== undefined)
      return [this.#fileAt(posix.join(folder, bare.slice(name.length), "/")) ?? this.#entriesOf(folder)].flat();
    if (isBuiltin(bare) || this.#dependencies.has(name)) return [];
    const whole = this.#endingIn(bare);
    return whole.length > 0
      ? whole
      : this.#endingIn(bare.replace(/^[@~#$]\/?/, "")).concat(this.#endingIn(bare.replace(/^[@~#$][^/]*\//, "")));
  }

  /** The one module of the project's that an import means: a file, which may be a build's, or the name of a package. */
  moduleOf(specifier: string, from: string): string | undefined {
    const [file, ...others] = this.resolve(specifier, from);
    if (file !== undefined && others.length === 0) return file;
    if (isRelative(specifier)) return posix.join(posix.dirname(from), specifier).replace(/\/$/, "");
    return file && specifier;
  }

  #read(path: string): Links {
    const text = (this.textOf(path) ?? "").replace(TYPE_IMPORT, "");
    const specifiers = [...new Set([...text.matchAll(IMPORT)].map(([, , specifier = ""]) => specifier))];
    const found = specifiers.map((specifier) => ({ specifier, files: this.resolve(specifier, path) }));
    return {
      specifiers,
      imports: [...new Set(found.flatMap(({ files }) => files))],
      mentions: this.mentionedIn(text, path),
      missing: found.flatMap(({ specifier, files }) =>
        files.length === 0 && isRelative(specifier) ? posix.join(posix.dirname(path), specifier) : [],
      ),
      isDynamic: DYNAMIC.test(text),
      isThroughBuild: found.some(
        ({ files }) => files.some((file) => posix.basename(file) === "package.json") && files.length > 1,
      ),
    };
  }

  /** TypeScript has a module import `a.ts` as `a.js`. */
  #fileAt(given: string): string | undefined {
    const path = given.replace(/\/$/, "");
    const starts = [path, path.replace(/\.[cm]?jsx?$/, ""), posix.join(path, "index")];
    return [path, ...starts.flatMap((start) => EXTENSIONS.map((end) => start + end))].find((each) =>
      this.files.has(each),
    );
  }

  /** The files that a package names. Where those are built, all of its source may be behind them. */
  #entriesOf(folder: string): string[] {
    const path = posix.join(folder, "package.json");
    if (!this.files.has(path)) return [];
    const { main, module, exports } = Object(parsePackage(this.textOf(path) ?? ""));
    const names =
      JSON.stringify([exports, module, main]).match(/(?<=[:[,]")[^"*]+(?<!\.d\.[cm]?ts|\.json)(?="(?!:))/g) ?? [];
    const entries = names.map((name) => this.#fileAt(posix.join(folder, name)));
    if (names.length > 0 && entries.every((entry) => entry !== undefined)) return [...new Set(entries)];
    return [
      path,
      ...[...this.files].filter((each) => isSource(each) && (folder === "." || each.startsWith(`${folder}/`))),
    ];
  }

  #endingIn(tail: string): string[] {
    const stem = tail.replace(/\.[cm]?jsx?$/, "");
    const ends = (path: string): boolean => [tail, stem].some((each) => `/${path}`.endsWith(`/${each}`));
    return [...new Set([posix.basename(tail), posix.basename(stem)])]
      .flatMap((name) => this.#byName.get(name) ?? [])
      .filter((path) => ends(path) || ends(path.replace(/(\/index)?\.[^./]*$/, "")));
  }
}

export function isRelative(specifier: string): boolean {
  return /^\.\.?(\/|$)/.test(specifier);
}
