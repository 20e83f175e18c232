// The tests of a JavaScript project, as the comparison needs them.

import type { Place } from "../../../compare/change/place.js";
import { type Both, onBoth, otherOf, type Side, type SideName } from "../../../compare/side.js";
import type { Scenario, Trace } from "../../../compare/trace.js";
import type { CommandSpec } from "../../../manifest/schema.js";
import type { RunPlan } from "../../../scenarios/tests/log.js";
import type { Files, SavedTest, Shown, Staging, Suite } from "../../../scenarios/tests/suite.js";
import type { EditSource } from "../../../scenarios/tests/variation.js";
import { ChangeHints } from "../change/hints.js";
import type { JavaScriptChange } from "../change/index.js";
import type { JavaScriptProject } from "../project.js";
import { changedSignatures, ownClasses } from "../source/declarations.js";
import { isSource } from "../source/scripts.js";
import { needsTestsInEveryFile } from "../tools.js";
import { buildForTests } from "./build.js";
import { type TestScript, testCommand } from "./command.js";
import { isMisfit } from "./misfit.js";
import { draftsOf } from "./save/drafts.js";
import { seenValuesIn } from "./seen-values.js";
import type { TestText } from "./test-text.js";
import type { DataFile } from "./vary/data-file-edits.js";
import { editsOf } from "./vary/index.js";

/** V8's words for a value that is missing or of another type. They quote the program's own names. */
const ENGINE_WORDS =
  / is not (a function|a constructor|defined|iterable)|Cannot (read|set) propert|Cannot (destructure|convert undefined|use 'in')|without 'new'|ERR_INVALID_ARG_TYPE/;

export interface SuiteOptions {
  /** The manifest's. */
  setup: CommandSpec | undefined;
  wantsExamples: boolean;
  /** The variables whose values are masked. */
  secrets: readonly string[];
  /** Whatever else a test can see, such as the variables that it is given. */
  surroundings: unknown;
}

/** Undefined where there is no test script. */
export async function javascriptSuite(
  sides: Both<Side>,
  { scripts, texts, change }: JavaScriptProject,
  options: SuiteOptions,
): Promise<JavaScriptSuite | undefined> {
  const suite = scripts && new JavaScriptSuite(scripts, texts, change, options);
  if (suite) suite.setup = await buildForTests(sides.new, texts.new, suite.reaching.new, options.setup);
  return suite;
}

export class JavaScriptSuite implements Suite {
  readonly name: string;
  readonly tests: Both<string[]>;
  readonly reaching: Both<string[]>;
  readonly edited: Both<Set<string>>;
  readonly hasUncountedChange: boolean;
  setup: CommandSpec | undefined;
  readonly places: readonly Place[];
  readonly #classes: ReturnType<typeof ownClasses>;
  #signatures: Set<string> | undefined;

  constructor(
    readonly scripts: Both<TestScript>,
    readonly texts: Both<TestText>,
    readonly change: JavaScriptChange,
    readonly options: SuiteOptions,
  ) {
    const each = <Item>(make: (text: TestText) => Item): Both<Item> => onBoth((side) => make(texts[side]));
    const changes = change.files.map(({ paths }) => paths);
    this.name = scripts.new.name;
    this.places = change.places;
    this.hasUncountedChange = change.isEverywhere;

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
        const paths = changes.length === 0 ? [] : [...new Set([...new Set(used)].flatMap((set) => [...set]))];
        return paths.filter((path) => isSource(path)).map((path) => [path, files.graph.textOf(path) ?? ""] as const);
      }),
    );
  }

  stage({ side, text, isObserved }: Staging): Files {
    const own = this.texts[text];
    // A build may compile the tests too.
    const tests = this.setup && isObserved ? own.instrumented(side.name, own.tests) : [];
    return new Map([
      ...own.replacing(this.texts[side.name]),
      ...tests,
      ...(isObserved ? this.change.counted[side.name] : []),
    ]);
  }

  select({ side, text, isObserved, variations = [] }: Staging, files: readonly string[]): Files {
    const script = this.scripts[side.name].text;
    const mayRemove = (path: string): boolean =>
      needsTestsInEveryFile(script) && !script.includes(path.replace(/.*\//, ""));
    const own = this.texts[text];
    return new Map([
      ...(isObserved ? own.instrumented(side.name, files) : []),
      ...own.varied(side.name, variations),
      ...own.withOnly(side.name, files, mayRemove),
    ]);
  }

  command({ side, text, isObserved, variations = [] }: Staging, plan: RunPlan): ReturnType<Suite["command"]> {
    const wantsExamples = this.options.wantsExamples && side.name === text && !plan.only && !plan.variations;
    const full = {
      ...plan,
      isObserved,
      wantsExamples,
      wantsValues: side.name === "new" && !plan.only && !plan.variations,
      originals: Object.fromEntries(variations.map(({ title, test }) => [title, test.id])),
      secrets: this.options.secrets,
      classes: this.#classes[side.name],
      watched: this.change.watched,
    };
    return testCommand(side, this.scripts[side.name], full, this.texts[text].tables);
  }

  editsIn(text: SideName, run: string): (test: Scenario) => EditSource | undefined {
    const { named, arrivalsIn } = seenValuesIn(run);
    return ({ id, file, line }) => {
      const parsed = this.texts[text].parsed(file, named);
      const dataNamedBy = (name: string): DataFile | undefined => this.texts[text].dataNamedBy(name, file);
      const hints = ChangeHints.of(this.change);
      return parsed && editsOf(parsed, line, { hints, arrivals: arrivalsIn(id), dataNamedBy });
    };
  }

  draftsOf(difference: Shown): SavedTest[] {
    if (difference.varied?.edits.some(({ file }) => file)) return [];
    const [source, target] = [difference.batch.texts.new, "new" as const].map((text) =>
      this.texts[text].parsed(difference.scenario.file, new Map()),
    );
    return source && target ? draftsOf(difference, source, source.text === target.text ? source : target) : [];
  }

  isSenseless(trace: Trace): boolean {
    return ENGINE_WORDS.test(JSON.stringify([trace.failure, trace.observations()]));
  }

  oldKey(): unknown {
    const { wantsExamples, surroundings } = this.options;
    return [
      this.scripts.old.run,
      [...this.change.counted.old],
      this.change.watched,
      this.#classes.old,
      this.setup,
      wantsExamples,
      surroundings,
    ];
  }

  mayMisfit(text: SideName, failed: Trace, inOtherText: Trace | undefined): boolean {
    this.#signatures ??= changedSignatures(this.change.texts);
    const other = this.texts[otherOf(text)];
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
