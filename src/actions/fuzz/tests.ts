// The first step of a comparison: the project's tests, as they are written.

import { findingsOf, type TestFinding } from "../../compare/findings.js";
import type { Both, Side } from "../../compare/side.js";
import type { ReachedLines } from "../../fuzz/target.js";
import { examplesIn } from "../../languages/javascript/tests/examples.js";
import { javascriptSuite, type SuiteOptions } from "../../languages/javascript/tests/suite.js";
import { compareTests, type TestsCompared, type TestsOptions } from "../../scenarios/tests/compare-tests.js";
import type { ChangedPlace } from "../../scenarios/tests/suite.js";
import type { TestExamples } from "../../search/examples/example-source.js";
import { countOf, listOf } from "../../text/phrases.js";

export interface TestsResult {
  findings: TestFinding[];
  tests: number;
  masked: number;
  /** Whether some difference could be neither confirmed nor shown to be noise. */
  isUnsettled: boolean;
  lines: ReachedLines;
  notes: string[];
  /** Undefined where there were no tests to run. */
  examples: TestExamples | undefined;
}

export const NO_TESTS: TestsResult = {
  findings: [],
  tests: 0,
  masked: 0,
  isUnsettled: false,
  lines: new Map(),
  notes: [],
  examples: undefined,
};

export async function compareAsWritten(sides: Both<Side>, options: SuiteOptions & TestsOptions): Promise<TestsResult> {
  const suite = await javascriptSuite(sides, options);
  if (!suite) return NO_TESTS;
  const compared = await compareTests(sides, suite, options);
  const { differences, tests, masked, unsettled, notes, oldRuns } = compared;
  const places = unsettled.map(({ file, line, title }) => `${file}:${line} ${JSON.stringify(title)}`);
  const unsettledNote = `${countOf(places.length, "test")} differed, but could not be run again to confirm that: ${listOf(places)}`;
  return {
    ...{ findings: findingsOf(differences), tests: tests.size, masked, isUnsettled: places.length > 0 },
    lines: linesOf(suite.places, compared),
    notes: places.length > 0 ? [...notes, unsettledNote] : notes,
    examples: { key: [suite.reaching.old, oldRuns.length], of: (site) => examplesIn(oldRuns, suite.texts.old, site) },
  };
}

/**
 * A line is reached once every changed piece of it has run, and every piece that was removed from it has run on the old
 * side. Where no test ran at all, nothing was measured.
 */
function linesOf(places: readonly ChangedPlace[], { reached, tests }: TestsCompared): ReachedLines {
  const lines: ReachedLines = new Map();
  for (const [at, place] of tests.size > 0 ? places.entries() : []) {
    const { path, line } = (place.side === "new" ? place : place.removedAt) ?? {};
    if (path === undefined || line === undefined) continue;
    const known = lines.get(path) ?? new Map<number, boolean>();
    lines.set(path, known.set(line, reached.has(at) && known.get(line) !== false));
  }
  return lines;
}
