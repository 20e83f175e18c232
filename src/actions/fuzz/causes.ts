// Finds the cause of each difference, by running the new side with some of its edits undone.

import { bisect, type Step, type Symptom } from "../../compare/causes/bisect.js";
import { GRAVITIES, idOf } from "../../compare/causes/cause.js";
import type { EditList, Program } from "../../compare/causes/edit-list.js";
import type { SourceEdit } from "../../compare/causes/source-edits.js";
import { Refusal } from "../../model/failure.js";
import type { Finding, Found } from "../../scenarios/target.js";
import { repeatTests, symptomsOf, type TestDifference, type TestSymptom } from "../../scenarios/tests/repeat.js";
import { type Comparison, isConfined, type Setting } from "./compare-once.js";

/** Some edits, and the differences that they make. */
export interface Explained {
  edits: SourceEdit[];
  tests: TestDifference[];
  findings: Finding[];
}

export interface Explaining {
  list: EditList;
  /** Those that the old side has too. */
  given: ReadonlySet<SourceEdit>;
  /** When to stop, by `performance.now()`. A cause then has all the edits that were not yet told apart. */
  due: number;
}

export function countedIn({ found, unloaded }: Comparison, strict = false): Found[] {
  return [...unloaded, ...found.values()]
    .map((each) => ({ ...each, findings: each.findings.filter(({ isInContract }) => isInContract || strict) }))
    .filter(({ findings }) => findings.length > 0);
}

export async function explain(
  setting: Setting,
  comparison: Comparison,
  { list, given, due }: Explaining,
): Promise<Explained[]> {
  const { options, progress } = setting;
  const { differences } = comparison.tests;
  const others = countedIn(comparison, options.strict);
  const ofTests = differences.flatMap(symptomsOf);
  const findings = others.flatMap((each) => each.findings);
  const symptoms: Symptom[] = [
    ...ofTests,
    ...findings.map(({ old, new: now, whole }) => ({ old, new: now, ...whole, isConfirmed: true })),
  ];
  const steps = await bisect(symptoms, {
    edits: list.without(given),
    canUndo: ({ role }) => role === "alters" || role === "removes",
    run: async (applied) => {
      if (options.stop?.aborted || performance.now() > due) return undefined;
      progress.tell("finding the causes");
      const program = list.programWith([...given, ...applied]);
      const tested = isConfined(setting) ? await unlessUnbuilt(repeatTests(ofTests, program)) : [];
      const repeated = others.length > 0 ? await unlessUnbuilt(repeatOn(setting, program, others)) : [];
      return options.stop?.aborted ? undefined : [...ofTests.map((_, at) => tested[at]), ...repeated];
    },
  });

  const causes = new Map<string, Explained>();
  const causeOf = ({ edits }: Step<SourceEdit>): Explained => {
    const cause = causes.get(idOf(edits)) ?? { edits, tests: [], findings: [] };
    causes.set(idOf(edits), cause);
    return cause;
  };
  const stepsOf = (at: number): Step<SourceEdit>[] => steps[at] ?? [];
  for (const [at, symptom] of ofTests.entries()) for (const step of stepsOf(at)) addPart(causeOf(step).tests, symptom);
  const own = findings.map((finding, at) => ({ finding, steps: stepsOf(ofTests.length + at) }));
  for (const {
    finding,
    steps: [only, ...more],
  } of own)
    if (only && more.length === 0) causeOf(only).findings.push(finding);
  // An input that several causes change is shown only where it says something new, and with what that cause does to it.
  for (const { finding, steps: all } of own.toSorted((a, b) => a.finding.input.length - b.finding.input.length))
    for (const step of all) {
      const shown = causeOf(step).findings;
      const isGravest =
        step === all.at(-1) &&
        shown.every(({ gravity }) => GRAVITIES.indexOf(gravity) > GRAVITIES.indexOf(finding.gravity));
      if (shown.length === 0) shown.push({ ...finding, old: step.old, new: step.new });
      else if (isGravest) shown.push(finding);
    }
  return [...causes.values()];
}

function addPart(differences: TestDifference[], { difference, parts }: TestSymptom): void {
  const last = differences.at(-1);
  const isSame = last?.traces === difference.traces && last.step === difference.step && last.name === difference.name;
  if (last && isSame) last.parts.push(...parts);
  else differences.push({ ...difference, parts: [...parts] });
}

async function repeatOn({ sides }: Setting, program: Program, all: readonly Found[]): Promise<(string | undefined)[]> {
  const restore = await sides.new.checkpoint();
  try {
    sides.new.write(program);
    if (sides.setups.new) await sides.new.build(sides.setups.new);
    const results = [];
    for (const { findings, repeat } of all) results.push(...(await repeat(findings)));
    return results;
  } finally {
    await restore();
  }
}

/** A program with half of a change may not build. */
function unlessUnbuilt<Result>(results: Promise<Result[]>): Promise<Result[]> {
  return results.catch((error) => {
    if (error instanceof Refusal && error.key === "@setup") return [];
    throw error;
  });
}
