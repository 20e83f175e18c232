import { relative } from "node:path";
import type { TestSpecification } from "vitest/node";
import { type TestFailure, titleOf } from "../matchers/task-notes.js";
import { sharedFailure, testFailureOf } from "../matchers/test-failure.js";
import type { GateRun } from "../src/actions/gate-run.js";
import { isCommand } from "../src/manifest/expand.js";
import { inProject } from "../src/probes/vitest/protocol.js";
import { append } from "../src/util/lists.js";
import { isOnlyMoved } from "../src/verdict/move-failures.js";
import { pointerTo, reportedError } from "./shared-failures.js";
import { testsIn } from "./task-tree.js";
import { fileOf, markFailed } from "./vitest-internals.js";

// Commands run in the engine, not in a worker. This turns their results into the failures of their tests.

const MOST_DIFFS = 200;

/** A probe that did not run fails its test with whatever kept it from running. An editor shows no verdict to point to. */
export function testFailuresOf(
  ids: readonly string[],
  gateRun: GateRun,
  { live = false } = {},
): Promise<[string, TestFailure][]> {
  const { results, failures } = gateRun.judge();
  const [deciding] = failures.values();
  const shared = live ? sharedFailure : pointerTo;
  let count = 0;
  const testFailureFor = async (id: string): Promise<[string, TestFailure][]> => {
    const result = results.get(id) ?? "skipped";
    if (result === "pass") return [];
    if (result === "skipped") return deciding ? [[id, shared(deciding)]] : [];
    if (isOnlyMoved(result)) return [[id, shared(result)]];
    const shown = count++ < MOST_DIFFS ? result : { ...result, mismatch: undefined, observed: undefined };
    return [[id, await testFailureOf(id, shown, gateRun.session.bytesOf, { summarized: true })]];
  };
  return Promise.all(ids.map(testFailureFor)).then((each) => each.flat());
}

/** A command declared in a test file ran after its test had ended. The summary must still show that test as failed. */
export async function failDeclaredCommands(ran: readonly TestSpecification[], gateRun: GateRun): Promise<void> {
  const commands = new Map(
    [...gateRun.results.probes.values()]
      .filter(isCommand)
      .flatMap((probe) => (probe.source ? [[probe.id, probe] as const] : [])),
  );
  const byTest = new Map<string | undefined, TestFailure[]>();
  for (const [id, failure] of commands.size > 0 ? await testFailuresOf([...commands.keys()], gateRun) : []) {
    append(byTest, commands.get(id)?.spec.id, failure);
  }
  for (const file of byTest.size > 0 ? ran.flatMap((specification) => fileOf(specification) ?? []) : []) {
    for (const test of testsIn(file)) {
      const title = titleOf(relative(gateRun.session.project.root, file.filepath), test);
      const testFailures = byTest.get(title) ?? byTest.get(inProject(title, file.projectName ?? ""));
      if (!testFailures) continue;
      markFailed(test, testFailures.map(reportedError));
    }
  }
}
