// The tests of a JavaScript project, as the comparison needs them.

import { join, relative } from "node:path";
import type { Both, Side, SideName } from "../../../compare/side.js";
import { bothSettled } from "../../../compare/sides/both-settled.js";
import type { Trace } from "../../../compare/trace.js";
import type { FileChange } from "../../../git/changes.js";
import { git, records } from "../../../git/git.js";
import { programsOf } from "../../../manifest/programs.js";
import type { CommandSpec } from "../../../manifest/schema.js";
import type { RunPlan } from "../../../scenarios/tests/log.js";
import type { Files, Staging, Suite } from "../../../scenarios/tests/suite.js";
import { type Counted, countChanges } from "../source/changed-places.js";
import { changedSignatures, ownClasses } from "../source/declarations.js";
import { ModuleGraph } from "../source/module-graph.js";
import { isSource } from "../source/scripts.js";
import { needsTestsInEveryFile } from "../tools.js";
import { buildForTests } from "./build.js";
import { type TestScript, testCommand, testScriptOf } from "./command.js";
import { isMisfit } from "./misfit.js";
import { Moves } from "./moves.js";
import { TestFiles } from "./test-files.js";
import { TestText } from "./test-text.js";

export interface SuiteOptions {
  /** All that differs between the sides, and those of the changes that could alter what the program does. */
  changes: readonly FileChange[];
  isHarmless(path: string): boolean;
  /** In place of the `test` script. */
  command: readonly string[];
  /** The manifest's. */
  setup: CommandSpec | undefined;
  wantsExamples: boolean;
  /** The variables whose values are masked. */
  secrets: readonly string[];
  /** Whatever else a test can see, such as the variables that it is given. */
  surroundings: unknown;
}

/** Undefined where there is no test script. The sides must be as their builds left them. */
export async function javascriptSuite(sides: Both<Side>, options: SuiteOptions): Promise<JavaScriptSuite | undefined> {
  const [old, now] = [testScriptOf(sides.old, options.command), testScriptOf(sides.new, options.command)];
  if (!now) return undefined;
  const scripts = { old: old ?? now, new: now };
  const changed = new Set(options.changes.flatMap(({ path, renamedFrom }) => [path, renamedFrom ?? path]));
  const moves = new Moves(options.changes);
  const texts = await bothSettled(async (name) => {
    const { top, root } = sides[name];
    const prefix = relative(top, root).replace(/.$/, "$&/");
    const programs = programsOf(root, scripts[name].text).map((path) => join(prefix, path));
    const files = new TestFiles(new ModuleGraph(top, await filesIn(top)), { prefix, programs, changed });
    return new TestText(name, files, moves, changed);
  });
  const suite = new JavaScriptSuite(scripts, texts, options);
  suite.setup = await buildForTests(sides.new, texts.new, suite.reaching.new, options.setup);
  return suite;
}

async function filesIn(top: string): Promise<string[]> {
  const [listed, deleted] = await Promise.all([
    git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--exclude=node_modules"),
    git(top, "ls-files", "-z", "--deleted"),
  ]);
  const gone = new Set(records(deleted));
  return records(listed).filter((path) => !gone.has(path) && !/(^|\/)(node_modules|\.yarn)\/|(^|\/)\.pnp\./.test(path));
}

export class JavaScriptSuite implements Suite {
  readonly name: string;
  readonly tests: Both<string[]>;
  readonly reaching: Both<string[]>;
  readonly edited: Both<Set<string>>;
  readonly hasUncountedChange: boolean;
  setup: CommandSpec | undefined;
  readonly #counted: Counted;
  readonly #classes: ReturnType<typeof ownClasses>;
  readonly #sources: Both<[path: string, text: string][]>;
  #signatures: Set<string> | undefined;

  constructor(
    readonly scripts: Both<TestScript>,
    readonly texts: Both<TestText>,
    readonly options: SuiteOptions,
  ) {
    const each = <Item>(make: (text: TestText) => Item): Both<Item> => ({ old: make(texts.old), new: make(texts.new) });
    const pathsOf = ({ path, renamedFrom }: FileChange): Both<string> => ({ old: renamedFrom ?? path, new: path });
    const isOfTests = (paths: Both<string>): boolean =>
      Object.values(
        each(({ name, files }) => !files.graph.files.has(paths[name]) || files.isOfTests(paths[name])),
      ).every(Boolean);
    const changes = options.changes.map(pathsOf).filter((paths) => !isOfTests(paths) && !options.isHarmless(paths.new));
    const sources = changes
      .filter((paths) => isSource(paths.new))
      .map((paths) => ({ paths, texts: each(({ name, files }) => files.graph.textOf(paths[name])) }));
    this.#counted = countChanges(sources);
    this.#sources = each(({ name }) =>
      sources.flatMap(({ paths, texts }) => (texts[name] === undefined ? [] : [[paths[name], texts[name]]])),
    );
    this.name = scripts.new.name;
    // A runner's configuration, a dependency or a data file may change what any test does.
    this.hasUncountedChange = changes.some(
      (paths) =>
        !isSource(paths.new) || /\.config\.\w+$/.test(paths.new) || this.#counted.uncounted.includes(paths.new),
    );

    this.tests = each(({ tests }) => tests);
    const reaches = each(({ files }) => new Map(files.tests.map((path) => [path, files.reachOf(path)])));
    const isReaching = (text: TestText, path: string): boolean => {
      const reach = reaches[text.name].get(path);
      return this.hasUncountedChange || !reach || changes.some((paths) => reach.has(paths[text.name]));
    };
    const reaching = new Set(
      Object.values(
        each((text) => text.files.tests.filter((path) => isReaching(text, path)).map((path) => text.nameOf(path))),
      ).flat(),
    );
    this.reaching = each(({ tests }) => tests.filter((name) => reaching.has(name)));
    this.edited = editedTests(texts);
    this.#classes = ownClasses(
      each(({ name, files }) => {
        const used = this.reaching[name].map(
          (test) => reaches[name].get(texts[name].pathOf(test)) ?? files.graph.files,
        );
        const paths = options.changes.length === 0 ? [] : [...new Set([...new Set(used)].flatMap((set) => [...set]))];
        return paths.filter(isSource).map((path) => [path, files.graph.textOf(path) ?? ""] as const);
      }),
    );
  }

  get places(): Suite["places"] {
    return this.#counted.places;
  }

  placesAt(side: SideName, counter: number): readonly number[] {
    return this.#counted.placesAt[side].get(counter) ?? [];
  }

  stage({ side, text, isObserved }: Staging): Files {
    const own = this.texts[text];
    // A build may compile the tests too.
    const tests = this.setup && isObserved ? own.instrumented(side.name, own.tests) : [];
    return new Map([
      ...own.replacing(this.texts[side.name]),
      ...tests,
      ...(isObserved ? this.#counted.files[side.name] : []),
    ]);
  }

  select({ side, text, isObserved }: Staging, files: readonly string[]): Files {
    const script = this.scripts[side.name].text;
    const mayRemove = (path: string): boolean =>
      needsTestsInEveryFile(script) && !script.includes(path.replace(/.*\//, ""));
    const own = this.texts[text];
    return new Map([
      ...(isObserved ? own.instrumented(side.name, files) : []),
      ...own.withOnly(side.name, files, mayRemove),
    ]);
  }

  command({ side, text, isObserved }: Staging, plan: RunPlan): ReturnType<Suite["command"]> {
    const wantsExamples = this.options.wantsExamples && side.name === text && plan.only === undefined;
    const full = {
      ...plan,
      isObserved,
      wantsExamples,
      secrets: this.options.secrets,
      classes: this.#classes[side.name],
    };
    return testCommand(side, this.scripts[side.name], full, this.texts[text].tables);
  }

  oldKey(): unknown {
    const { wantsExamples, surroundings } = this.options;
    return [
      this.scripts.old.run,
      [...this.#counted.files.old.keys()],
      this.#classes.old,
      this.setup,
      wantsExamples,
      surroundings,
    ];
  }

  mayMisfit(text: SideName, failed: Trace, inOtherText: Trace | undefined): boolean {
    this.#signatures ??= changedSignatures(this.#sources);
    const other = this.texts[text === "old" ? "new" : "old"];
    return isMisfit(this.#signatures, { text: this.texts[text], trace: failed }, { text: other, trace: inOtherText });
  }
}

/** A changed file that no test is seen to use, such as a snapshot or a setup file, may serve any. */
function editedTests(texts: Both<TestText>): Both<Set<string>> {
  const names = [texts.old, texts.new].flatMap((text) => {
    const { files, changed } = text;
    const uses = files.tests.map((path) => [path, files.textOf(path)] as const);
    const isShared = changed.some(
      (path) => !/\.snap$|snapshots?(__)?\//.test(path) && !uses.some(([, used]) => used.has(path)),
    );
    return uses.flatMap(([path, used]) =>
      isShared || changed.some((each) => used.has(each)) ? text.nameOf(path) : [],
    );
  });
  return { old: new Set(names), new: new Set(names) };
}
