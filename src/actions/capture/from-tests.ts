// Runs a project's tests once, for the calls that they make.

import type { Side } from "../../compare/side.js";
import type { TestExamples } from "../../languages/javascript/inputs/examples/example-source.js";
import { readProject } from "../../languages/javascript/project.js";
import { examplesIn } from "../../languages/javascript/tests/examples.js";
import { javascriptSuite, type SuiteOptions } from "../../languages/javascript/tests/suite.js";
import { PairedRuns, type RunSettings } from "../../scenarios/tests/paired-runs.js";
import { failuresIn, troubleOf } from "../../scenarios/tests/troubles.js";

const OTHER_COMMAND = "give a test command after --, or pass --no-tests";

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

  const runs = new PairedRuns(sides, suite, { ...options, stop: undefined });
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
