// What the reporter prints: Vitest's usual results, and the lines that follow them.

import { isAgent } from "std-env";
import type { Reporter, TestSpecification, Vitest } from "vitest/node";
import { notesOf, VISE_ERROR } from "../matchers/task-notes.js";
import { versionProblem } from "../src/probes/vitest/installation.js";
import { withMovesFolded } from "../src/reply/moves.js";
import type { Outcome } from "../src/reply/outcome.js";
import { adviceOnNew, isNew, verdictLine } from "../src/reply/text.js";
import { inert } from "../src/text/inert.js";
import { countOf } from "../src/text/phrases.js";
import { isManifest } from "./sequencer.js";
import { tasksIn } from "./task-tree.js";
import { fileOf, runningNodeApi } from "./vitest-internals.js";

const MOST_LISTED = 10;
const TERMINAL_REPORTERS = ["default", "verbose", "dot", "tree", "agent", "minimal", "tap", "tap-flat"];

/** Naming any reporter turns off Vitest's default one. This stands in for it, unless another prints the results. */
export async function defaultDisplay(vitest: Vitest): Promise<Reporter | undefined> {
  const printsResults = (reporter: unknown): boolean =>
    Array.isArray(reporter) ? TERMINAL_REPORTERS.includes(reporter[0]) : "printTestModule" in Object(reporter);
  // A Vitest that is too old does not export its reporters, and the verdict is all there is to show.
  if (versionProblem(vitest.version) || vitest.config.reporters.some(printsResults)) return undefined;
  const node = await runningNodeApi(vitest);
  return new ((isAgent && node.MinimalReporter) || node.DefaultReporter)();
}

/** How many tests, suites and files failed for a reason of their own. A block's failure is the gate's. */
export function ordinaryFailures(specifications: readonly TestSpecification[]): number {
  const files = specifications.filter((file) => !isManifest(file)).flatMap((file) => fileOf(file) ?? []);
  return files
    .flatMap(tasksIn)
    .filter((task) => task.type !== "test" || !notesOf(task).block)
    .filter(({ result }) => result?.state === "fail" && result.errors?.some(({ name }) => name !== VISE_ERROR)).length;
}

interface RunFacts {
  failures: number;
  /** Vitest's own exit code is not 0. */
  otherwiseFailed: boolean;
}

/** What follows Vitest's own summary. It says which of the two failed, and ends with the verdict. */
export function closingLines(outcome: Outcome, run: RunFacts): string[] {
  const { failures = {}, exit, next, lock } = withMovesFolded(outcome);
  // A behavior change, or a new probe's value, has been shown by its test already.
  const unshown = Object.entries(failures).filter(
    ([, failure]) =>
      failure.class !== "behavior" && !isNew(failure) && (failure.diff || !next.detail.endsWith(failure.detail)),
  );
  return [
    ...unshown
      .slice(0, MOST_LISTED)
      .flatMap(([id, failure]) => [
        inert(`${id} [${failure.class}] ${failure.detail}`),
        ...(failure.diff ? [failure.diff] : []),
      ]),
    ...adviceOnNew(outcome),
    ...whichFailed(exit !== 0, run),
    ...(exit === 0 ? [] : [inert(`next: ${next.action} — ${next.detail}`)]),
    ...(lock ? [`lock: ${lock}`] : []),
    verdictLine(outcome),
  ];
}

function whichFailed(gateFailed: boolean, { failures, otherwiseFailed }: RunFacts): string[] {
  const gate = gateFailed ? "the gate failed" : "the gate found nothing wrong";
  if (failures > 0) return [`vise: ${countOf(failures, "ordinary test")} failed; ${gate}`];
  if (gateFailed) return [`vise: no ordinary test failed; ${gate}`];
  return otherwiseFailed ? [`vise: Vitest failed for a reason of its own; ${gate}`] : [];
}
