// Runs the tests that differed again, on a program that has only some of the change.

import type { Symptom } from "../../compare/causes/bisect.js";
import type { Program } from "../../compare/causes/edit-list.js";
import type { ChangedPart } from "../../compare/changed-parts.js";
import type { ConfirmedDifference } from "../../compare/confirm.js";
import { compareTraces, type Difference } from "../../compare/differences.js";
import { printValue } from "../../compare/print-value.js";
import type { Trace } from "../../compare/trace.js";
import { append } from "../../util/lists.js";
import type { Batch, PairedRuns } from "./paired-runs.js";
import { ownTitleOf, type TitledVariation, titleAt } from "./variation.js";

/** A difference, with all that it takes to run its test again. */
export interface TestDifference extends ConfirmedDifference {
  runs: PairedRuns;
  batch: Batch;
  /** Those that share a process with its test's file, and that file. */
  files: readonly string[];
  varied?: TitledVariation;
}

/** One changed part, since each may have a cause of its own. */
export interface TestSymptom extends Symptom {
  difference: TestDifference;
  parts: ChangedPart[];
}

const [OLD, NEW] = ["as the old side", "as the new side"];
const MOST_PARTS = 100;

export function symptomsOf(difference: TestDifference): TestSymptom[] {
  const isConfirmed = difference.cameAgain !== undefined;
  return difference.parts
    .slice(0, MOST_PARTS)
    .map((part) => ({ old: OLD, new: NEW, isConfirmed, difference, parts: [part] }));
}

/** One result for each symptom. The new side is put back afterwards. */
export async function repeatTests(symptoms: readonly TestSymptom[], program: Program): Promise<(string | undefined)[]> {
  const groups = new Map<string, TestDifference[]>();
  for (const difference of new Set(symptoms.map((each) => each.difference))) {
    const { runs, batch, varied } = difference;
    append(
      groups,
      JSON.stringify([runs.suite.name, batch.texts.new, batch.isClockPinned, varied !== undefined]),
      difference,
    );
  }
  const resultsOf = new Map<TestDifference, (part: ChangedPart) => string | undefined>();
  for (const differences of groups.values()) {
    const traces = await tracesOf(differences, program).finally(() => differences[0]?.runs.close());
    for (const [at, difference] of differences.entries()) {
      const trace = traces[at];
      if (trace) resultsOf.set(difference, resultsIn(trace, difference));
    }
  }
  return symptoms.map(({ difference, parts: [part] }) => part && resultsOf.get(difference)?.(part));
}

async function tracesOf(differences: readonly TestDifference[], program: Program): Promise<(Trace | undefined)[]> {
  const [{ runs, batch, varied }] = differences as [TestDifference];
  const isAlone = differences.every(({ cameAgain }) => cameAgain !== "among the others");
  const files = [...new Set(differences.flatMap((each) => (isAlone ? each.scenario.file : each.files)))];
  if (varied) {
    const variations = differences.map((each, at) => ({ ...(each.varied as TitledVariation), title: titleAt(at) }));
    const traces = [...(await runs.alone(batch, { files, variations, program })).traces.values()];
    return variations.map(({ title }) => traces.find(({ scenario }) => ownTitleOf(scenario) === title));
  }
  const only = isAlone ? [...new Set(differences.map(({ scenario }) => scenario.id))] : undefined;
  const run = await runs.alone(batch, { files, only, program });
  return differences.map(({ scenario, traces }) => {
    // Where the new side itself does not get as far as the test, that is the difference.
    const isMissingToo = traces.new.every(({ milliseconds }) => milliseconds === undefined);
    return run.traces.get(scenario.id) ?? (isMissingToo ? traces.new[0] : undefined);
  });
}

/** The runs of each side say what is noise, so a part is first held against those. */
function resultsIn(trace: Trace, difference: TestDifference): (part: ChangedPart) => string | undefined {
  const { traces, boundary, name, batch, cameAgain } = difference;
  const { suite } = difference.runs;
  const isBroken = suite.isSenseless(trace) && ![...traces.old, ...traces.new].some((each) => suite.isSenseless(each));
  if (boundary === "outcome") {
    const result =
      trace.outcome === traces.old[0]?.outcome ? OLD : trace.outcome === traces.new[0]?.outcome ? NEW : undefined;
    return () => (isBroken ? undefined : result);
  }
  const options = { isOwnText: batch.texts.old !== batch.texts.new };
  const partsIn = ({ differences }: { differences: Difference[] }): ChangedPart[] =>
    differences.flatMap((each) => (each.boundary === boundary && each.name === name ? each.parts : []));
  const fromOld = partsIn(compareTraces({ old: traces.old, new: [trace] }, options));
  const fromNew = partsIn(compareTraces({ old: [trace], new: traces.new }));
  return ({ path }) => {
    const [third, isUnlikeNew] = [fromOld.find(overlapping(path)), fromNew.some(overlapping(path))];
    if (!third) return isUnlikeNew ? OLD : undefined;
    if (!isUnlikeNew) return NEW;
    return isBroken || !cameAgain || third.path !== path ? undefined : printValue(third.new ?? null);
  };
}

function overlapping(path: string): (part: ChangedPart) => boolean {
  const holds = (outer: string, inner: string): boolean =>
    inner.startsWith(outer) && !/^[\w$]/.test(inner.slice(outer.length));
  return (part) => holds(part.path, path) || holds(path, part.path);
}
