import { repairable } from "../../model/failure.js";
import { fileKey } from "../../probes/vitest/protocol.js";
import type { Testimony } from "../../probes/vitest/suite-results.js";
import { listOf } from "../../text/phrases.js";
import { flake } from "../../verdict/runs.js";
import type { SuitePasses } from "../suite-passes.js";

/** Runs the test files twice, each time in a fresh Vitest. Returns notes on what could not be frozen. */
export async function recordTestFiles(suite: SuitePasses, wanted: (id: string) => boolean): Promise<string[]> {
  const { passes } = suite;
  const first = await suite.run("test files, pass 1 of 2");
  if (!first) return [];
  suite.admit(first, wanted);
  refuseFailingTests(suite, first);
  const broken = passes.faults.size > 0 || [...first.witnessed].some(([id, { run }]) => wanted(id) && run.failure);
  if (broken || first.reports.length === 0) return [];

  const second = await suite.run("test files, pass 2 of 2", [...new Set(first.reports.map(({ file }) => file))]);
  if (!second) return [];
  suite.admit(second, wanted);
  for (const id of suite.inProcess.keys()) {
    if (passes.runs.get(id)?.length !== 1) continue;
    const remedy = "give its test a name and a path that do not vary, then record again";
    passes.faults.set(id, { ...flake("only one of the two passes reached it"), remedy });
  }

  const tests = first.reports.flatMap(({ tests }) => tests);
  const left = tests
    .filter(({ block, ran, error }) => error !== undefined || (block && !ran))
    .map(({ title }) => title);
  return left.length === 0 ? [] : [`nothing was frozen from these failing or skipped tests: ${listOf(left)}`];
}

/** A test that fails half-way would freeze its first matchers and silently drop the rest. */
function refuseFailingTests({ passes }: SuitePasses, { reports, witnessed }: Testimony): void {
  for (const { file, tests } of reports) {
    for (const { title, error, attempts } of tests) {
      const explained = attempts.some(({ id }) => witnessed.get(id)?.run.failure);
      if (error === undefined || explained || (attempts.length === 0 && !error.includes(".only"))) continue;
      passes.faults.set(
        fileKey(file),
        repairable(`"${title}" fails: ${error}`, "make that test pass, then record again"),
      );
    }
  }
}
