import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Test, TestOptions } from "@vitest/runner";
import { optionsHash } from "../src/manifest/run-hash.js";
import { type BlockOptions, blockOptionsSchema, commandOptionsSchema } from "../src/manifest/schema.js";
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

export interface ProbeFunction extends Declarer<[ProbeContext]> {
  /** A command, with the keys of a `[[probe]]` in vise.toml. */
  (name: string, command: CommandOptions): void;
  /** One probe for each case. As in `test.each`, the name is a template, and a case that is a list is spread. */
  each<Case extends readonly unknown[] | [unknown]>(cases: readonly Case[]): Declarer<Case>;
  each<Case>(cases: readonly Case[]): Declarer<[Case]>;
  /** One probe for each file that the glob matches, from the project root. The file is its dependency. */
  files(name: string, glob: string, body: FileBody): void;
  files(name: string, glob: string, options: ProbeOptions, body: FileBody): void;
}

const NO_OPTIONS = frozenOptions(checkOptions(blockOptionsSchema, {}));

type Body = (...args: unknown[]) => unknown;
type Rest = [body: Body] | [options: object, body?: Body];

function declare(name: string, ...rest: Rest): void {
  const site = callSite(declare);
  if (rest.length === 1 && typeof rest[0] !== "function") {
    declareCommand(name, rest[0], site);
  } else {
    const { options, runHash, body } = parse(rest);
    vitest().test(name, testOptions(options.timeout), ({ task }) => run(task, { options, runHash, body, site }));
  }
}

function each(cases: readonly unknown[]): (name: string, ...rest: Rest) => void {
  return function declareEach(name, ...rest) {
    const site = callSite(declareEach);
    const { options, runHash, body } = parse(rest);
    const spread = cases.every(Array.isArray);
    vitest().test.for(cases)(name, testOptions(options.timeout), (item, { task }) =>
      run(task, { options, runHash, body: () => (spread ? body(...(item as unknown[])) : body(item)), site }),
    );
  };
}

function files(name: string, glob: string, ...rest: Rest): void {
  const site = callSite(files);
  const { options, runHash, body } = parse(rest);
  const { describe, test, TestRunner } = vitest();
  const file = TestFile.of(TestRunner.getCurrentSuite().file);
  const { root } = file;
  const paths = checkOptions(blockOptionsSchema, { deps: [glob] }).deps.flatMap((pattern) =>
    file.casesOf(name, pattern),
  );
  if (paths.length === 0) throw new Error(`vise: "${glob}" matches no file under ${root}`);

  describe(name, () => {
    for (const path of paths) {
      const withFile = (context: ProbeContext): unknown => {
        const bytes = readFileSync(encodeName(join(root, path)));
        return body({ path, bytes, text: bytes.toString() }, context);
      };
      const block = { options: { ...options, deps: [...options.deps, path] }, runHash, body: withFile, site };
      test(path, testOptions(options.timeout), ({ task }) => run(task, block));
    }
    // No frame of the test file is on the stack here, so the cases take their suite's line.
    locateTestsAtSuite();
  });
}

function declareCommand(name: string, options: unknown, site: Error): void {
  const spec = checkOptions(commandOptionsSchema, options);
  const mode = TestFile.of(vitest().TestRunner.getCurrentSuite().file).workerConfig?.mode ?? "watch";
  // Where the command runs inside its test, it has a timeout of its own.
  vitest().test(name, testOptions(mode === "watch" ? 0 : undefined), async ({ task }) => {
    const recorder = TestRecorder.of(task);
    satisfyRequireAssertions(task);
    if (!recorder.claim(recorder.title, site)) return;
    recorder.note({ id: recorder.title, kind: "command", spec });
    if (mode === "watch") await (await import("./command.js")).runCommandHere(recorder, spec, site);
  });
}

function run(test: Test, block: Block): Promise<void> {
  satisfyRequireAssertions(test);
  return runBlock(test, block);
}

function parse([first, second]: Rest): Pick<Block, "options" | "runHash"> & { body: Body } {
  if (typeof first === "function") return { ...NO_OPTIONS, body: first as Body };
  if (typeof second !== "function") throw new TypeError("vise: a probe needs a function, or a command as { run }");
  return { ...frozenOptions(checkOptions(blockOptionsSchema, first)), body: second };
}

function frozenOptions(options: BlockOptions): Pick<Block, "options" | "runHash"> {
  return { options, runHash: optionsHash(options) };
}

/** The mark is made at collection, so that a block that never gets to run is still known to be one. */
function testOptions(seconds: number | undefined): TestOptions {
  const vise: Notes = { block: true };
  return { meta: { vise } as TestOptions["meta"], ...(seconds !== undefined && { timeout: seconds * 1000 }) };
}

function satisfyRequireAssertions({ concurrent, context }: Test): void {
  const expect = concurrent ? context.expect : vitest().expect;
  expect.getState().assertionCalls++;
}

/** Declares a probe: what its function returns or throws is frozen by `vise record`, and compared from then on. */
export const probe = Object.assign(declare, { each, files }) as ProbeFunction;
