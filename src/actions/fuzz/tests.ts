// The first step of a comparison: the project's tests, as they are written.

import type { Witness } from "../../compare/change/place.js";
import type { Both, Side } from "../../compare/side.js";
import type { TestExamples } from "../../languages/javascript/inputs/examples/example-source.js";
import type { JavaScriptProject } from "../../languages/javascript/project.js";
import { examplesIn } from "../../languages/javascript/tests/examples.js";
import { javascriptSuite, type SuiteOptions } from "../../languages/javascript/tests/suite.js";
import { compareTests, type TestsOptions } from "../../scenarios/tests/compare-tests.js";
import type { PairedRuns } from "../../scenarios/tests/paired-runs.js";
import type { TestDifference } from "../../scenarios/tests/repeat.js";
import { countOf, listOf } from "../../text/phrases.js";

export interface TestsResult {
  differences: TestDifference[];
  /** For running them again. */
  runs?: PairedRuns;
  tests: number;
  variations: number;
  varyingSeconds: number;
  masked: number;
  /** Whether some difference could be neither confirmed nor shown to be noise. */
  isUnsettled: boolean;
  witnessed: ReadonlySet<Witness>;
  notes: string[];
  /** Undefined where there were no tests to run. */
  examples: TestExamples | undefined;
}

export const NO_TESTS: TestsResult = {
  differences: [],
  tests: 0,
  variations: 0,
  varyingSeconds: 0,
  masked: 0,
  isUnsettled: false,
  witnessed: new Set(),
  notes: [],
  examples: undefined,
};

export async function compareAsWritten(
  sides: Both<Side>,
  project: JavaScriptProject,
  options: SuiteOptions & TestsOptions,
): Promise<TestsResult> {
  const suite = await javascriptSuite(sides, project, options);
  if (!suite) return NO_TESTS;
  const compared = await compareTests(sides, suite, options);
  const { differences, tests, masked, unsettled, notes, oldRuns, reached, variations, varyingSeconds } = compared;
  const places = unsettled.map(({ file, line, title }) => `${file}:${line} ${JSON.stringify(title)}`);
  const unsettledNote = `${countOf(places.length, "test")} differed, but could not be run again to confirm that: ${listOf(places)}`;
  return {
    ...{ differences, runs: compared.runs, tests: tests.size, masked, variations, varyingSeconds },
    isUnsettled: places.length > 0 || compared.isVariationUnsettled,
    witnessed: tests.size > 0 ? reached : new Set(),
    notes: places.length > 0 ? [...notes, unsettledNote] : notes,
    examples: { key: [suite.reaching.old, oldRuns.length], of: (site) => examplesIn(oldRuns, suite.texts.old, site) },
  };
}
