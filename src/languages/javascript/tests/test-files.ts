// Which files of a checkout are tests, which only serve tests, and what each test can reach.

import { posix } from "node:path";
import { isTestFile, isTypeDeclaration } from "../../../coverage/file-kinds.js";
import { append } from "../../../util/lists.js";
import type { ModuleGraph } from "../source/module-graph.js";
import { isSource } from "../source/scripts.js";

const NAMED_AS_TEST = /(^|[/._-])(tests?|specs?)\.\w+$|(^|\/)test-[^/]*$|(^|\/)(specs?|__(fixtures|snapshots)__)\//;
const CONFIGURATION = /(^|\/)(package\.json|\.mocharc[^/]*|\.taprc|[^/]*\.(config|workspace)\.\w+)$/;
const DATA_FOLDER = /(^|\/)(__)?(fixtures?|snapshots?|cases)(__)?\//;
const FOR_DEVELOPMENT = /(^|[/._-])(mocks?|testing|stories|bench\w*|examples?|scripts)([/._-]|$)/;
const FILE_IN_COMMAND = /(?<=[\s"'=])([\w./-]+\.\w+)(?=[\s"'])/g;
const DECLARES_TESTS =
  /(^|;)[ \t]*(await )?((test|it|describe|suite|specify|tape|tap)\b|require\(["'](tape|ava|node:test)["']\))[\w.]*\s*[(`]/m;
const DECLARES_HOOKS = /^[ \t]*(before|after)(All|Each)?\s*\(/m;

const USES_RUNNER = new RegExp(
  `${DECLARES_TESTS.source}|${DECLARES_HOOKS.source}|["'](vitest|msw|sinon|@testing-library|@jest|(node:)?assert)\\b|\\bjest\\.`,
  "m",
);

const STARTS_PROGRAMS = /child_process|["'](execa|nano-spawn|cross-spawn|tinyexec|zx|shelljs)["']|\bWorker\b|\breaddir/;
const EXPORTS = /^[ \t]*(export\b|(module\.)?exports\b[\w.$]*\s*=)/m;

interface Surroundings {
  /** The project's folder, with a slash unless it is the top level. */
  prefix: string;
  /** The files that the test script runs. */
  programs: readonly string[];
  changed: ReadonlySet<string>;
}

/** Paths are from git's top level. */
export class TestFiles {
  /** Those that a runner or the script may start. */
  readonly tests: string[];
  /** Those that are instrumented: the tests, and the helpers, mocks and setup files that they use. */
  readonly code: Set<string>;
  /** What the runner's configuration loads before every test. */
  readonly #setup: string[];
  /** The files that look like tests, and that the program itself imports. */
  readonly #used: Set<string>;
  /** The tests whose names do not say so. */
  readonly #unnamed: ReadonlySet<string>;
  readonly #importers = new Map<string, string[]>();
  readonly #testFolders = new Map<string, boolean>();

  constructor(
    readonly graph: ModuleGraph,
    { prefix, programs, changed }: Surroundings,
  ) {
    const sources = [...graph.files].filter((path) => isSource(path) && !isTypeDeclaration(path));
    const scripts = graph.reachedFrom(programs, (path) => this.#importsOf(path).filter((each) => this.#onlyRuns(each)));
    // Whatever its name, a script that only runs things is a test. One that has changed may be the program, as a server is.
    const actsAsTest = (path: string): boolean =>
      scripts.has(path) ? !changed.has(path) : this.#has(DECLARES_TESTS, path) || this.#has(DECLARES_HOOKS, path);
    this.#unnamed = new Set(
      sources.filter(
        (path) => path.startsWith(prefix) && !looksLikeTest(path) && actsAsTest(path) && this.#onlyRuns(path),
      ),
    );
    this.#used = this.#usedByProgram(sources);

    const own = sources.filter((path) => path.startsWith(prefix) && this.isOfTests(path) && !DATA_FOLDER.test(path));
    this.#setup = this.#setupAmong(
      own.filter((path) => !scripts.has(path)),
      prefix,
    );
    this.tests = this.#startedAmong(own, scripts).filter((path) => !this.#setup.includes(path));
    for (const test of this.tests) for (const target of this.#importsOf(test)) append(this.#importers, target, test);

    const mocks = own.filter((path) => /(^|\/)__mocks__\//.test(path));
    const usable = new Set(own);
    this.code = graph.reachedFrom([...this.tests, ...this.#setup, ...mocks], (path) =>
      this.#importsOf(path).filter((target) => usable.has(target)),
    );
  }

  /** A test, or a helper, fixture or snapshot. The runner's configuration is each side's own. */
  isOfTests(path: string): boolean {
    return (
      (this.#looksLikeTest(path) || this.#unnamed.has(path)) &&
      !this.#used.has(path) &&
      !CONFIGURATION.test(path.replace(/.*fixtures?\/.*/, ""))
    );
  }

  /** The files that a test may load or start. Undefined means any. */
  reachOf(test: string): Set<string> | undefined {
    const { graph } = this;
    const reached = graph.reachedFrom([test, ...this.#setup], (path) => {
      const { imports, mentions } = graph.linksOf(path);
      return [...imports, ...mentions];
    });
    const isOpen = (path: string): boolean => graph.linksOf(path).isDynamic || graph.linksOf(path).missing.length > 0;
    return this.startsPrograms(test) || [...reached].some(isOpen) ? undefined : reached;
  }

  startsPrograms(test: string): boolean {
    return [...this.textOf(test)].some((path) => this.code.has(path) && this.#has(STARTS_PROGRAMS, path));
  }

  /** These tests, and those that only load them, as an index of tests does. */
  withImporters(tests: readonly string[]): Set<string> {
    const importersOf = (path: string): string[] => this.#importers.get(path) ?? [];
    return this.graph.reachedFrom(tests, importersOf);
  }

  exportsAnything(path: string): boolean {
    return this.#has(EXPORTS, path);
  }

  /** The test's own file, and the helpers and fixtures that it names. */
  textOf(test: string): Set<string> {
    return this.graph.reachedFrom([test], (path) => {
      const { imports, mentions } = this.graph.linksOf(path);
      return [...imports, ...mentions].filter((target) => this.isOfTests(target));
    });
  }

  #usedByProgram(sources: readonly string[]): Set<string> {
    const program = sources.filter(
      (path) =>
        !this.#looksLikeTest(path) &&
        !this.#unnamed.has(path) &&
        !CONFIGURATION.test(path) &&
        !FOR_DEVELOPMENT.test(path),
    );
    return this.graph.reachedFrom(program, (path) =>
      this.#importsOf(path).filter((target) => !this.#has(DECLARES_TESTS, target)),
    );
  }

  #setupAmong(files: readonly string[], prefix: string): string[] {
    const { graph } = this;
    const applies = (path: string): boolean =>
      path.startsWith(prefix) || prefix.startsWith(posix.dirname(`/${path}`).slice(1));
    const configured = [...graph.files]
      .filter((path) => CONFIGURATION.test(path) && applies(path))
      .flatMap((path) => graph.mentionedIn((graph.textOf(path) ?? "").replace(FILE_IN_COMMAND, '"$1"'), path));
    return files.filter(
      (path) => !this.#has(DECLARES_TESTS, path) && (configured.includes(path) || /(^|\/)setupTests\./.test(path)),
    );
  }

  #startedAmong(files: readonly string[], scripts: ReadonlySet<string>): string[] {
    const imported = new Set(files.flatMap((path) => this.#importsOf(path)));
    return files.filter((path) =>
      this.#has(DECLARES_TESTS, path)
        ? this.#onlyRuns(path) || !imported.has(path)
        : scripts.has(path) ||
          /[._-](test|spec)\.\w+$/.test(path) ||
          (this.#importsOf(path).length > 0 && this.#onlyRuns(path) && !imported.has(path)),
    );
  }

  /** A folder such as `src/tests/` is the program's own if nothing in it tests anything. */
  #looksLikeTest(path: string): boolean {
    const folder = /^(.*\/)?(src|lib|app)\/(.*\/)?(tests?|specs?)\//.exec(path)?.[0];
    if (folder === undefined || looksLikeTest(path.slice(folder.length))) return looksLikeTest(path);
    const tests = (each: string): boolean => looksLikeTest(each.slice(folder.length)) || this.#has(USES_RUNNER, each);
    if (!this.#testFolders.has(folder))
      this.#testFolders.set(
        folder,
        [...this.graph.files].some((each) => each.startsWith(folder) && tests(each)),
      );
    return this.#testFolders.get(folder) === true;
  }

  #importsOf(path: string): readonly string[] {
    return this.graph.linksOf(path).imports;
  }

  #onlyRuns(path: string): boolean {
    return !this.exportsAnything(path);
  }

  #has(pattern: RegExp, path: string): boolean {
    return pattern.test(this.graph.textOf(path) ?? "");
  }
}

function looksLikeTest(path: string): boolean {
  return isTestFile(path) || NAMED_AS_TEST.test(path);
}
