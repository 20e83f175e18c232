import { getTasks } from "@vitest/runner/utils";
import type { TestSpecification } from "vitest/node";
import { VISE_ERROR } from "../matchers/task.js";
import type { Outcome } from "../src/reply/outcome.js";
import { verdictLine } from "../src/reply/verdict-line.js";
import { inert } from "../src/text/inert.js";
import { countOf } from "../src/text/phrases.js";
import { isManifest } from "./manifest-project.js";
import { fileOf } from "./reports.js";

const MOST_LISTED = 10;

/** How many tests, suites and files failed for a reason of their own. */
export function ordinaryFailures(specifications: readonly TestSpecification[]): number {
  const files = specifications.filter((file) => !isManifest(file)).flatMap((file) => fileOf(file) ?? []);
  return files
    .flatMap((file) => getTasks(file))
    .filter(({ result }) => result?.state === "fail" && result.errors?.some(({ name }) => name !== VISE_ERROR)).length;
}

/** What follows Vitest's own summary. It says which of the two failed, and ends with the verdict. */
export function closingLines(outcome: Outcome, ordinary: { failures: number; otherwiseFailed: boolean }): string[] {
  // A behavior change has been shown by its test already. Nothing else has a test to show it.
  const unshown = Object.entries(outcome.failures ?? {}).filter(
    ([, failure]) => failure.class !== "behavior" && !outcome.next.detail.endsWith(failure.detail),
  );
  const tests =
    ordinary.failures > 0
      ? `${countOf(ordinary.failures, "ordinary test")} failed`
      : ordinary.otherwiseFailed && outcome.exit === 0
        ? "Vitest failed for a reason of its own"
        : "no ordinary test failed";
  const anyFailed = outcome.exit !== 0 || ordinary.failures > 0 || ordinary.otherwiseFailed;
  const lines = [
    ...unshown.slice(0, MOST_LISTED).map(([id, failure]) => `${id} [${failure.class}] ${failure.detail}`),
    ...(anyFailed ? [`vise: ${tests}; the gate ${outcome.exit === 0 ? "found nothing wrong" : "failed"}`] : []),
    ...(outcome.exit === 0 ? [] : [`next: ${outcome.next.action} — ${outcome.next.detail}`]),
    ...(outcome.lock ? [`lock: ${outcome.lock}`] : []),
  ];
  return [...lines.map(inert), verdictLine(outcome)];
}
