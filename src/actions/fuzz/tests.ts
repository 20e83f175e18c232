// The first step of a comparison: the project's tests, in each of its languages.

import type { Witness } from "../../compare/change/place.js";
import type { Both, Side } from "../../compare/side.js";
import type { TestExamples } from "../../languages/javascript/inputs/examples/example-source.js";
import { examplesIn } from "../../languages/javascript/tests/examples.js";
import { JavaScriptSuite } from "../../languages/javascript/tests/suite.js";
import { compareTests, type TestsOptions } from "../../scenarios/tests/compare-tests.js";
import type { TestDifference } from "../../scenarios/tests/repeat.js";
import type { Suite } from "../../scenarios/tests/suite.js";
import { countOf, listOf } from "../../text/phrases.js";

export interface TestsResult {
  differences: TestDifference[];
  tests: number;
  variations: number;
  varyingSeconds: number;
  masked: number;
  /** Whether some difference could be neither confirmed nor shown to be noise. */
  isUnsettled: boolean;
  witnessed: Witness[];
  notes: string[];
  /** For the search of calls. Undefined where no test could make one. */
  examples: TestExamples | undefined;
}

export async function compareSuites(
  sides: Both<Side>,
  suites: readonly Suite[],
  options: TestsOptions,
): Promise<TestsResult> {
  const result: TestsResult = {
    ...{ tests: 0, variations: 0, varyingSeconds: 0, masked: 0, isUnsettled: false, examples: undefined },
    ...{ differences: [], witnessed: [], notes: [] },
  };
  for (const suite of suites) {
    const compared = await compareTests(sides, suite, options);
    const { tests, unsettled, oldRuns } = compared;
    const places = unsettled.map(({ file, line, title }) => `${file}:${line} ${JSON.stringify(title)}`);
    result.tests += tests.size;
    for (const count of ["variations", "varyingSeconds", "masked"] as const) result[count] += compared[count];
    result.isUnsettled ||= places.length > 0 || compared.isVariationUnsettled;
    result.differences.push(...compared.differences);
    if (tests.size > 0) result.witnessed = [...result.witnessed, ...compared.reached];
    result.notes.push(...compared.notes);
    if (places.length > 0)
      result.notes.push(
        `${countOf(places.length, "test")} differed, but could not be run again to confirm that: ${listOf(places)}`,
      );
    if (suite instanceof JavaScriptSuite)
      result.examples = {
        key: [suite.reaching.old, oldRuns.length],
        of: (site) => examplesIn(oldRuns, suite.texts.old, site),
      };
  }
  return result;
}
