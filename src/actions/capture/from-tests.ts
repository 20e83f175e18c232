// Runs a project's tests once, for the calls that they make.

import { join } from "node:path";
import type { Side } from "../../compare/side.js";
import type { TestExamples } from "../../languages/javascript/inputs/examples/example-source.js";
import { readProject } from "../../languages/javascript/project.js";
import { isSource } from "../../languages/javascript/source/scripts.js";
import { examplesIn } from "../../languages/javascript/tests/examples.js";
import { javascriptSuite, type SuiteOptions } from "../../languages/javascript/tests/suite.js";
import { isAmong } from "../../model/paths.js";
import { PairedRuns, type RunSettings } from "../../scenarios/tests/paired-runs.js";
import { failuresIn, troubleOf } from "../../scenarios/tests/troubles.js";
import { sorted } from "../../text/order.js";
import { FIXED_NOW } from "../../values/stand-ins.js";

const OTHER_COMMAND = "give a test command after --, or pass --no-tests";

/** An application has no entry point to say what it offers, so its tests do. The paths are absolute. */
export async function modulesOfTests(side: Side, command: readonly string[]): Promise<string[]> {
  const { texts } = await readProject({ old: side, new: side }, { changes: [], command, isBuilt: false });
  const { files } = texts.new;
  const imported = new Set([...files.code].flatMap((path) => files.graph.linksOf(path).imports));
  const own = [...imported].filter((path) => isSource(path) && !files.isOfTests(path) && files.exportsAnything(path));
  return sorted(own.map((path) => join(side.top, path)).filter((path) => isAmong(path, [side.root])));
}

/** The tests start at the moment at which calls do, so a time among the arguments is the same in every capture. */
export async function examplesOfTests(
  side: Side,
  options: Pick<SuiteOptions, "setup"> & Omit<RunSettings, "stop"> & { command: readonly string[] },
): Promise<TestExamples> {
  const sides = { old: side, new: side };
  const suite = await javascriptSuite(
    sides,
    await readProject(sides, { changes: [], command: options.command, isBuilt: false }),
    {
      ...options,
      wantsExamples: true,
      secrets: [],
      surroundings: [],
    },
  );
  if (!suite) {
    const notes = [`package.json has no test script, so no calls come from tests; add one, ${OTHER_COMMAND}`];
    return { key: undefined, of: () => ({ calls: [], unwritable: 0, notes }) };
  }

  const runs = new PairedRuns(sides, suite, { ...options, stop: undefined, clock: FIXED_NOW });
  const batch = { files: suite.tests.new, texts: { old: "new", new: "new" }, isClockPinned: true } as const;
  try {
    const run = await runs.alone(batch);
    const { files } = failuresIn(run, batch.files);
    const isVisesFault =
      files.length > 0 && run.stalledSeconds === undefined && (await runs.passUnobserved(batch, files));
    const trouble = troubleOf(suite.name, run, batch.files, isVisesFault);
    const of: TestExamples["of"] = (site) => {
      const found = examplesIn([run.folder], suite.texts.new, site);
      const isEmpty = found.calls.length + found.unwritable === 0;
      const note = trouble ?? (isEmpty && `${suite.name} called none of the exported functions; ${OTHER_COMMAND}`);
      return { ...found, notes: note ? [note, ...found.notes] : found.notes };
    };
    return { key: undefined, of };
  } finally {
    await runs.close();
  }
}
