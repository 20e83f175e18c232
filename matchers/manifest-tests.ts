// The reporter turns vise.toml into a test file that calls `probeTest` on each probe's line.

import type { File, Test } from "@vitest/runner";
import { NO_PROBES_HERE, type TestFailure } from "./task-notes.js";
import { errorOf } from "./test-failure.js";
import { askReporter, vitest } from "./vitest-internals.js";

const answers = new WeakMap<File, Promise<Map<string, TestFailure>>>();

/** The name ends in "Test" so that Vitest's static collector, and so editors, find it. They show the label. */
export function probeTest(label: string, id = label): void {
  const site = new Error();
  Error.captureStackTrace(site, probeTest);
  vitest().test(id, { timeout: 0, retry: 0 }, async ({ task }) => {
    const answer = answers.get(task.file) ?? askToRun(task);
    answers.set(task.file, answer);
    const failure = (await answer).get(id);
    if (failure) throw errorOf(failure, site);
  });
}

/** The engine runs them all in one pass, with its jobs and its guard. */
async function askToRun(test: Test): Promise<Map<string, TestFailure>> {
  const ids = test.file.tasks
    .filter(({ mode }) => mode === "run")
    .map(({ name }) => name)
    .filter((name) => name !== NO_PROBES_HERE);
  const { testFailures, shardResult } = await askReporter(test, { type: "vise:manifest", ids });
  if (!testFailures) throw new Error("vise: the probes of vise.toml need vise's reporter; run `vise gate` instead");
  if (shardResult) Object.assign(test.file.meta, { viseShardResult: shardResult });
  return new Map(testFailures);
}
