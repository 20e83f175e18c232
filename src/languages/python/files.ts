// The Python files of one side: which are tests, and which import which. It errs toward more imports than there are.

import { posix } from "node:path";
import { append } from "../../util/lists.js";

const TEST = /(^|\/)(test_[^/]*|[^/]*_tests?|tests?)\.py$/;
const OF_TESTS = /(^|\/)(tests?|testing|unit_?tests)\/|(^|\/)conftest\.py$/;
const IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|(?:.*\\\n)*.*)/gm;
/** As in a patch, or in a framework's settings. */
const DOTTED = /["']([A-Za-z_]\w*(?:\.\w+)+)[:"']/g;
const IMPORTS_TESTS = /^[ \t]*(from|import)[ \t].*\b(tests?|testing)\b/m;
const SETTINGS = ["pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"];

export interface Texts {
  files: ReadonlySet<string>;
  textOf(path: string): string | undefined;
}

export function isPython(path: string): boolean {
  return path.endsWith(".py");
}

/** Paths are from git's top level. */
export class PythonFiles {
  readonly tests: string[];
  /** The modules that are no part of the tests. */
  readonly program: string[];
  readonly #byName = new Map<string, string[]>();
  /** Whatever its folder is called, what the program imports is a part of it. */
  readonly #usedByProgram = new Set<string>();
  readonly #imports = new Map<string, string[]>();

  constructor(
    readonly texts: Texts,
    readonly prefix: string,
  ) {
    const modules = [...texts.files].filter(isPython);
    for (const path of modules) append(this.#byName, posix.basename(moduleOf(path)), path);
    const importing = modules.filter((path) => !this.isOfTests(path) && IMPORTS_TESTS.test(this.textOf(path)));
    for (const path of importing) for (const target of this.#importsOf(path)) this.#usedByProgram.add(target);
    this.program = modules.filter((path) => !this.isOfTests(path));
    const settings = SETTINGS.map((name) => texts.textOf(prefix + name) ?? "").join("\n");
    const isDoctest = (path: string): boolean =>
      settings.includes("doctest-modules") && this.textOf(path).includes(">>>");
    const hasTests = (path: string): boolean =>
      TEST.test(path) || (settings.includes("python_files") && this.isOfTests(path));
    this.tests = modules.filter(
      (path) =>
        path.startsWith(prefix) &&
        (isDoctest(path) || (hasTests(path) && this.isOfTests(path) && /\btest/i.test(this.textOf(path)))),
    );
  }

  /** A package may have a folder named `testing` for its users, so that only counts outside one. */
  isOfTests(path: string): boolean {
    const isForUsers =
      /\/testing\//.test(path) && this.rootOf(path) !== posix.dirname(path.replace(/\/testing\/.*/, "/x"));
    return (
      (TEST.test(path) && /def test|TestCase/.test(this.textOf(path))) ||
      (OF_TESTS.test(path) && !isForUsers && !this.#usedByProgram.has(path))
    );
  }

  textOf(path: string): string {
    return this.texts.textOf(path) ?? "";
  }

  /** The folders from which the packages of these modules are imported, and the `src` of a project that has one. */
  rootsFor(paths: readonly string[]): string[] {
    const source = `${this.prefix}src`;
    const isLayout =
      this.program.some((path) => path.startsWith(`${source}/`)) && !this.texts.files.has(`${source}/__init__.py`);
    const inPackages = paths.filter(
      (path) => this.rootOf(path) !== posix.dirname(path) && !(isLayout && path.startsWith(`${source}/`)),
    );
    return [...new Set([...(isLayout ? [source] : []), ...inPackages.map((path) => this.rootOf(path))])];
  }

  /** The folder from which a module is imported. */
  rootOf(path: string): string {
    const folder = posix.dirname(path);
    return folder !== "." && this.texts.files.has(`${folder}/__init__.py`) ? this.rootOf(folder) : folder;
  }

  /** All that loads with a test file. */
  reachOf(test: string): Set<string> {
    const reached = new Set([test, ...this.#inFoldersAbove(test, "conftest.py")]);
    // The set grows while it is walked.
    for (const path of reached) for (const target of this.#importsOf(path)) reached.add(target);
    return reached;
  }

  #importsOf(path: string): string[] {
    const known = this.#imports.get(path);
    if (known) return known;
    const text = this.textOf(path);
    const names = [...text.matchAll(IMPORT)].flatMap(([, from, list = ""]) => {
      const items = [...list.replace(/#.*|\bas\s+\w+/g, "").matchAll(/[\w.]+/g)].map(([name]) => name);
      return from === undefined
        ? items
        : [from, ...items.map((item) => `${from}${from.endsWith(".") ? "" : "."}${item}`)];
    });
    const mentioned = [...text.matchAll(DOTTED)].flatMap(([, name = ""]) => [name, name.replace(/\.\w+$/, "")]);
    const targets = [...names, ...mentioned].flatMap((name) => this.#resolve(name, path));
    const all = [
      ...new Set([path, ...targets].flatMap((target) => [target, ...this.#inFoldersAbove(target, "__init__.py")])),
    ];
    this.#imports.set(path, all);
    return all;
  }

  #resolve(name: string, importer: string): string[] {
    const dots = /^\.*/.exec(name)?.[0].length ?? 0;
    const tail = name.slice(dots).replaceAll(".", "/");
    const wanted = dots > 0 ? posix.join(importer, "../".repeat(dots), tail).replace(/\/$/, "") : tail;
    const candidates = this.#byName.get(posix.basename(wanted)) ?? [];
    return candidates.filter(
      (path) => moduleOf(path) === wanted || (dots === 0 && moduleOf(path).endsWith(`/${wanted}`)),
    );
  }

  #inFoldersAbove(path: string, name: string): string[] {
    const folders = path.split("/").slice(0, -1);
    return [0, ...folders.map((_, at) => at + 1)]
      .map((depth) => [...folders.slice(0, depth), name].join("/"))
      .filter((each) => this.texts.files.has(each));
  }
}

function moduleOf(path: string): string {
  return path.replace(/(\/__init__)?\.py$/, "");
}
