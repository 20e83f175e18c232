// The tests of a Python project, as the comparison needs them.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "../../compare/change/place.js";
import { type Both, onBoth, type Side, type SideName } from "../../compare/side.js";
import type { Scenario, Trace } from "../../compare/trace.js";
import { expectationsOf } from "../../scenarios/tests/expectations.js";
import type { RunPlan } from "../../scenarios/tests/log.js";
import type { Files, SavedTest, Shown, Staging, Suite } from "../../scenarios/tests/suite.js";
import { type Edit, type EditSource, edited } from "../../scenarios/tests/variation.js";
import type { ValueHints } from "../../search/value-hints.js";
import { digestOf } from "../../util/hash.js";
import { pytestCommand } from "./command.js";
import { isPython, type PythonFiles } from "./files.js";
import { ask, type TestOutline } from "./helper.js";
import { hintsOf } from "./hints.js";
import { ownNameOf } from "./modules.js";
import type { PythonProject } from "./project.js";
import { editsOf } from "./vary/index.js";
import type { Seen } from "./vary/inputs.js";

/** What `values.py` writes in place of Python's words for a value of the wrong kind. */
const WORDED_BY_PYTHON = "<in Python's own words>";
const LACKS = /^(ImportError|ModuleNotFoundError|AttributeError)\b|keyword argument|positional argument/;
const WRITABLE = /^(None|True|False|-?[\d.]+(e[-+]\d+)?|b'.*')$/;

export class PythonSuite implements Suite {
  readonly name = "`pytest`";
  readonly setup = undefined;
  readonly tests: Both<string[]>;
  readonly reaching: Both<string[]>;
  readonly edited: Both<Set<string>>;
  readonly hasUncountedChange: boolean;
  readonly #files: Both<PythonFiles>;
  /** The changed files of the tests, as each side has them. */
  readonly #changed: Both<Files>;
  readonly #outlines = new Map<string, TestOutline[]>();
  readonly #seen = new Map<string, Seen>();
  #hints: ValueHints | undefined;

  /** `places` are those of the whole change. */
  constructor(
    sides: Both<Side>,
    readonly python: PythonProject,
    readonly places: readonly Place[],
    /** The variables whose values are masked, and whatever else a test can see. */
    readonly options: { secrets: readonly string[]; surroundings: unknown },
  ) {
    const { program, ofTests, others, units } = python;
    const files = onBoth((side) => python.modules[side].files);
    this.#files = files;
    this.#changed = onBoth(
      (side) =>
        new Map(
          ofTests.flatMap(({ paths, texts }) =>
            texts[side] === undefined ? [] : [[paths[side], readFileSync(join(sides[side].top, paths[side]))]],
          ),
        ),
    );
    this.tests = onBoth((side) => files[side].tests);
    // A framework may use a constant, and a test may read one, without running any code that counts.
    this.hasUncountedChange =
      others.length > 0 ||
      units.some(({ tokens }) => [...tokens.old, ...tokens.new].some(({ token }) => token.counter === null));
    const reaches = onBoth((side) => new Map(files[side].tests.map((test) => [test, files[side].reachOf(test)])));
    const having = (isWanted: (reach: ReadonlySet<string>, side: SideName) => boolean): Set<string> =>
      new Set(
        Object.values(
          onBoth((side) => [...reaches[side]].flatMap(([test, reach]) => (isWanted(reach, side) ? test : []))),
        ).flat(),
      );
    const reaching = having((reach, side) => others.length > 0 || program.some(({ paths }) => reach.has(paths[side])));
    const touched = having((reach, side) =>
      ofTests.some(({ paths }) => !isPython(paths[side]) || reach.has(paths[side])),
    );
    this.reaching = onBoth((side) =>
      files[side].tests.filter((test) => reaching.has(test) || (touched.has(test) && program.length > 0)),
    );
    this.edited = { old: touched, new: touched };
  }

  stage({ side, text }: Staging): Files {
    const removed = [...this.#changed[side.name].keys()].map((path) => [path, undefined] as const);
    return new Map([...this.python.built, ...(side.name === text ? [] : [...removed, ...this.#changed[text]])]);
  }

  /** Each variation stands after its test, as one more function. */
  select({ text, variations = [] }: Staging): Files {
    const paths = new Set(variations.map(({ test }) => this.#homeOf(test)));
    return new Map(
      [...paths].map((path) => {
        const source = this.#files[text].textOf(path);
        const copies = variations.flatMap(({ test, edits, title }): Edit | [] => {
          const outline = this.#homeOf(test) === path && this.#outlineOf(text, test);
          const name = `test_vise_variation_${/\d+/.exec(title)}_${this.#seen.get(test.id)?.case ?? 0}`;
          return outline
            ? { start: outline.end, end: outline.end, text: `\n${copyOf(source, outline, edits, name)}`, told: "" }
            : [];
        });
        return [path, edited(source, 0, source.length, copies)];
      }),
    );
  }

  command({ side, text, isObserved, variations = [] }: Staging, plan: RunPlan): ReturnType<Suite["command"]> {
    const files = this.#files[text];
    const skipped = files.tests.filter((test) => !plan.files.includes(test));
    const ofTests = [...files.texts.files].filter((path) => isPython(path) && files.isOfTests(path));
    const owners = Object.fromEntries(
      variations.map(({ title, test }) => [title, test.id.replace(/::[^:[]*(\[.*)?$/s, "")]),
    );
    return pytestCommand(side, this.python, { ...plan, isObserved, skipped, ofTests, owners }, this.options.secrets);
  }

  editsIn(text: SideName, run: string): (test: Scenario) => EditSource | undefined {
    const logs = join(run, "logs");
    for (const name of readdirSync(logs).filter((each) => each.endsWith(".seen")))
      for (const line of readFileSync(join(logs, name), "utf8").split("\n").slice(0, -1)) {
        const seen: Seen = JSON.parse(line);
        this.#seen.set(seen.id, seen);
      }
    return (scenario) => {
      const [test, seen] = [this.#outlineOf(text, scenario), this.#seen.get(scenario.id)];
      if (!test || !seen) return undefined;
      this.#hints ??= hintsOf(this.python.units);
      return editsOf({
        ...{
          test,
          seen,
          hints: this.#hints,
          text: this.#files[text].textOf(this.#homeOf(scenario)),
          peers: this.#testsIn(text, this.#homeOf(scenario)),
        },
        optionsOf: (name) => this.#optionsOf(name),
        isCallable: (module, name) => this.#isCallable(module, name),
      });
    };
  }

  draftsOf({ scenario, batch, varied, boundary, name: observed, parts }: Shown): SavedTest[] {
    const [source, before] = [
      this.#files[batch.texts.new].textOf(scenario.file),
      this.#files.new.textOf(scenario.file),
    ];
    const test = this.#outlineOf(batch.texts.new, scenario);
    const beside =
      source === before ? test : this.#testsIn("new", scenario.file).find(({ name }) => name === test?.name);
    if (!test || !beside || this.#homeOf(scenario) !== scenario.file) return [];
    const expectations = expectationsOf(parts, WRITABLE);
    const title = `${test.name}_${digestOf([observed, expectations, varied?.edits]).slice(0, 6)}`;
    const text =
      source.slice(0, test.start) + copyOf(source, test, varied?.edits ?? [], title) + source.slice(test.end);
    const given = Object.entries(this.#seen.get(scenario.id)?.parameters ?? {});
    const parameters = Object.fromEntries(given.flatMap(([name, written]) => (written ? [[name, written.code]] : [])));
    const drafts = ask(this.python.interpreter, "drafts", {
      text,
      name: title,
      title,
      boundary,
      observed,
      expectations,
      parameters,
    });
    const gap = /^\s/.test(before.slice(beside.start)) ? "\n\n" : "\n\n\n";
    const offset = beside.end + (/^[^\r\n]*/.exec(before.slice(beside.end))?.[0].length ?? 0);
    return drafts.map((draft) => ({ file: scenario.file, before, offset, text: gap + draft }));
  }

  isSenseless(trace: Trace): boolean {
    return JSON.stringify(trace.observations()).includes(WORDED_BY_PYTHON);
  }

  oldKey(): unknown {
    const { interpreter, options, modules, others, built } = this.python;
    const bytes = [...built].map(([path, content]) => [path, digestOf(content.toString("latin1"))]);
    return [
      interpreter,
      options,
      [...modules.old.outlines.keys()],
      [...modules.old.names],
      others,
      bytes,
      this.options.surroundings,
    ];
  }

  /** A new test may use anything new. An old one may have used what was never public. */
  mayMisfit(text: SideName, { failure }: Trace, inOtherText: Trace | undefined): boolean {
    const { message = "" } = failure ?? {};
    const isPackage = ["pyproject.toml", "setup.py"].some((name) =>
      /\[build-system\]|setup\(/.test(this.#files.old.textOf(this.python.project.prefix + name)),
    );
    const isInternal = !isPackage || /['. ]_[a-z]/i.test(message);
    return LACKS.test(message) && (text === "new" || (isInternal && (inOtherText?.outcome ?? "passes") === "passes"));
  }

  #testsIn(text: SideName, path: string): TestOutline[] {
    const tests =
      this.#outlines.get(`${text} ${path}`) ?? ask(this.python.interpreter, "tests", this.#files[text].textOf(path));
    this.#outlines.set(`${text} ${path}`, tests);
    return tests;
  }

  #homeOf({ id, file }: Scenario): string {
    return this.#seen.get(id)?.file ?? file;
  }

  #outlineOf(text: SideName, test: Scenario): TestOutline | undefined {
    return this.#testsIn(text, this.#homeOf(test)).find(
      ({ lines, name }) => lines.includes(test.line) && test.id.includes(`::${name}`),
    );
  }

  #optionsOf(called: string): string[] {
    return this.python.units.flatMap(({ units: { old, new: now } }) =>
      old && now && [called, `${called}.__init__`].some((name) => `.${now.name}`.endsWith(`.${name}`))
        ? old.options.filter((each) => now.options.includes(each))
        : [],
    );
  }

  /** An inner function may change along with its callers, and then only their results count. */
  #isCallable(module: string, name: string): boolean {
    const { units } = this.python;
    const own = units.find(
      ({ paths, units: { new: now } }) =>
        now?.name === name &&
        paths.new
          .replace(/(\/__init__)?\.py$/, "")
          .replaceAll("/", ".")
          .endsWith(module),
    );
    const hasChangedCaller = units.some(
      (other) => other !== own && other.units.new?.entry && other.units.new.tokens.some(({ word }) => word === name),
    );
    const { old, new: now } = own?.units ?? {};
    return (
      old !== undefined &&
      now !== undefined &&
      old.signature === now.signature &&
      !hasChangedCaller &&
      !ownNameOf(now).startsWith("_") &&
      own?.paths.old === own?.paths.new
    );
  }
}

function copyOf(source: string, test: TestOutline, edits: readonly Edit[], name: string): string {
  return edited(source, test.start, test.end, edits).replace(new RegExp(`(?<=def\\s+)${test.name}\\b`), name);
}
