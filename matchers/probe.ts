import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Test, TestOptions } from "@vitest/runner";
import { oversizedCases } from "../src/baseline/size.js";
import { optionsHash } from "../src/manifest/run-hash.js";
import { type BlockOptions, blockOptionsSchema, commandOptionsSchema } from "../src/manifest/schema.js";
import { MARKS, type Mark } from "../src/probes/vitest/protocol.js";
import { encodeName } from "../src/util/file-names.js";
import { type Block, type ProbeContext, runBlock } from "./block.js";
import { type CommandOptions, checkOptions, type ProbeOptions } from "./options.js";
import type { Notes } from "./task-notes.js";
import { TestFile } from "./test-file.js";
import { callSite, TestRecorder } from "./test-recorder.js";
import { locateTestsAtSuite, vitest } from "./vitest-internals.js";

/** One case of `probe.files`. */
export interface CaseFile {
  /** From the project root. */
  readonly path: string;
  readonly text: string;
  readonly bytes: Buffer;
}

type Declarer<Args extends readonly unknown[]> = {
  (name: string, body: (...args: Args) => unknown): void;
  (name: string, options: ProbeOptions, body: (...args: Args) => unknown): void;
};

type FileBody = (file: CaseFile, context: ProbeContext) => unknown;

type NameOnly = (name: string) => void;

interface Todo extends NameOnly {
  each<Case extends readonly unknown[] | [unknown]>(cases: readonly Case[]): Declarer<Case> & NameOnly;
  each<Case>(cases: readonly Case[]): Declarer<[Case]> & NameOnly;
}

export interface ProbeFunction extends Declarer<[ProbeContext]> {
  /** A command, with the keys of a `[[probe]]` in vise.toml. */
  (name: string, command: CommandOptions): void;
  /** One probe for each case. As in `test.each`, the name is a template, and a case that is a list is spread. */
  each<Case extends readonly unknown[] | [unknown]>(cases: readonly Case[]): Declarer<Case>;
  each<Case>(cases: readonly Case[]): Declarer<[Case]>;
  /** One probe for each file that the glob matches, from the project root. The file is its dependency. */
  files(name: string, glob: string, body: FileBody): void;
  files(name: string, glob: string, options: ProbeOptions, body: FileBody): void;
  /** Leaves the probe out. Until it runs again, the gate is not green and `vise record` refuses. */
  readonly skip: ProbeFunction;
  /** Leaves out the file's other tests. Meanwhile the gate is not green and `vise record` refuses. */
  readonly only: ProbeFunction;
  /** A probe that is yet to be written. Until it is, the gate is not green and `vise record` refuses. */
  readonly todo: Todo & ProbeFunction;
  /** Runs the probe alongside its concurrent neighbours. */
  readonly concurrent: ProbeFunction;
  /** `skip`, if the condition holds. */
  skipIf(condition: unknown): ProbeFunction;
  /** `skip`, unless the condition holds. */
  runIf(condition: unknown): ProbeFunction;
}

const NO_OPTIONS = frozenOptions(checkOptions(blockOptionsSchema, {}));

type Body = (...args: unknown[]) => unknown;
type Rest = [] | [body: Body] | [options: object, body?: Body];

/** What `.skip` and its like have added to a `probe`. Vitest takes the same names as a test's options. */
type Modifiers = Partial<Record<Mark | "concurrent", true>>;

function probeWith(modifiers: Modifiers): ProbeFunction {
  const adding = (name: keyof Modifiers): ProbeFunction => probeWith({ ...modifiers, [name]: true });
  function declare(name: string, ...rest: Rest): void {
    declareOne(modifiers, callSite(declare), name, rest);
  }
  const forms = {
    each: (cases: readonly unknown[]) =>
      function each(name: string, ...rest: Rest): void {
        declareEach(modifiers, callSite(each), name, cases, rest);
      },
    files(name: string, glob: string, ...rest: Rest): void {
      declareFiles(modifiers, callSite(forms.files), name, glob, rest);
    },
    skipIf: (condition: unknown) => (condition ? adding("skip") : declare),
    runIf: (condition: unknown) => (condition ? declare : adding("skip")),
  };
  for (const name of [...MARKS, "concurrent"] as const) {
    Object.defineProperty(declare, name, { get: () => adding(name) });
  }
  return Object.assign(declare, forms) as ProbeFunction;
}

function declareOne(modifiers: Modifiers, site: Error, name: string, rest: Rest): void {
  if (rest.length === 1 && typeof rest[0] !== "function") {
    declareCommand(modifiers, site, name, rest[0]);
  } else {
    declareBlock(modifiers, name, { ...parse(modifiers, rest), site });
  }
}

function declareEach(modifiers: Modifiers, site: Error, name: string, cases: readonly unknown[], rest: Rest): void {
  const { body, ...frozen } = parse(modifiers, rest);
  const spread = cases.every(Array.isArray);
  for (const [index, title] of collectedFile().titlesOf(name, cases).entries()) {
    const args = spread ? (cases[index] as unknown[]) : [cases[index]];
    declareBlock(modifiers, title, { ...frozen, body: () => body(...args), site, row: { index, count: cases.length } });
  }
}

function declareFiles(modifiers: Modifiers, site: Error, name: string, glob: string, rest: Rest): void {
  const { options, runHash, body } = parse(modifiers, rest);
  const file = collectedFile();
  const { root } = file;
  const paths = checkOptions(blockOptionsSchema, { deps: [glob] }).deps.flatMap((pattern) =>
    file.casesOf(name, pattern),
  );
  if (paths.length === 0) throw new Error(`vise: "${glob}" matches no file under ${root}`);
  if (file.recorded.size === 0) {
    const shared = new Set(options.deps.flatMap((pattern) => file.inputs.matching(pattern)));
    const excess = oversizedCases(name, paths.length, [...shared]);
    if (excess) throw new Error(`vise: ${excess.cause}; ${excess.remedy}`);
  }

  vitest().describe(name, () => {
    for (const path of paths) {
      const withFile = (context: ProbeContext): unknown => {
        const bytes = readFileSync(encodeName(join(root, path)));
        return body({ path, bytes, text: bytes.toString() }, context);
      };
      const block = { options: { ...options, deps: [...options.deps, path] }, runHash, body: withFile, site };
      declareBlock(modifiers, path, block);
    }
    // No frame of the test file is on the stack here, so the cases take their suite's line.
    locateTestsAtSuite();
  });
}

function declareCommand(modifiers: Modifiers, site: Error, name: string, options: unknown): void {
  const spec = checkOptions(commandOptionsSchema, options);
  const mode = collectedFile().workerConfig?.mode ?? "watch";
  // Where the command runs inside its test, it has a timeout of its own.
  vitest().test(name, testOptions(modifiers, mode === "watch" ? 0 : undefined), async ({ task }) => {
    const recorder = TestRecorder.of(task);
    satisfyRequireAssertions(task);
    if (!recorder.claim(recorder.title, site)) return;
    recorder.note({ id: recorder.title, kind: "command", spec });
    if (mode === "watch") await (await import("./command.js")).runCommandHere(recorder, spec, site);
  });
}

function declareBlock(modifiers: Modifiers, name: string, block: Block): void {
  vitest().test(name, testOptions(modifiers, block.options.timeout), ({ task }) => {
    satisfyRequireAssertions(task);
    return runBlock(task, block);
  });
}

function collectedFile(): TestFile {
  return TestFile.of(vitest().TestRunner.getCurrentSuite().file);
}

function parse({ todo }: Modifiers, [first, second]: Rest): Pick<Block, "options" | "runHash"> & { body: Body } {
  if (todo) return { ...NO_OPTIONS, body: () => undefined };
  if (typeof first === "function") return { ...NO_OPTIONS, body: first as Body };
  if (typeof second !== "function") throw new TypeError("vise: a probe needs a function, or a command as { run }");
  return { ...frozenOptions(checkOptions(blockOptionsSchema, first)), body: second };
}

function frozenOptions(options: BlockOptions): Pick<Block, "options" | "runHash"> {
  return { options, runHash: optionsHash(options) };
}

/** The note is made at collection, so that a block that never gets to run is still known to be one. */
function testOptions(modifiers: Modifiers, seconds: number | undefined): TestOptions {
  const mark = MARKS.find((name) => modifiers[name]);
  const vise: Notes = { block: true, ...(mark && { mark }) };
  return {
    ...modifiers,
    meta: { vise } as TestOptions["meta"],
    ...(seconds !== undefined && { timeout: seconds * 1000 }),
  };
}

function satisfyRequireAssertions({ concurrent, context }: Test): void {
  const expect = concurrent ? context.expect : vitest().expect;
  expect.getState().assertionCalls++;
}

/** Declares a probe: what its function returns or throws is frozen by `vise record`, and compared from then on. */
export const probe: ProbeFunction = probeWith({});
