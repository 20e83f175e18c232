// One cause must not hide another. So the old side is given each cause that is found or accepted, and is compared again.
// The new side always runs as it is, which is why accepting an edit can excuse nothing else.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { idOf } from "../../compare/causes/cause.js";
import { EditList, withNeeds } from "../../compare/causes/edit-list.js";
import type { SourceEdit } from "../../compare/causes/source-edits.js";
import type { FileChange } from "../../git/changes.js";
import type { Languages } from "../../languages/read-project.js";
import { Refusal } from "../../model/failure.js";
import { testShowing } from "../../scenarios/tests/save.js";
import type { SavedTest } from "../../scenarios/tests/suite.js";
import { type Allowance, partOf } from "../../search/budget.js";
import { ifPresent } from "../../util/files.js";
import { countedIn, type Explained, explain } from "./causes.js";
import { type Comparison, compareOnce, isConfined, readChange, type Setting } from "./compare-once.js";

export interface Rounds {
  comparisons: [Comparison, ...Comparison[]];
  causes: (Explained & { saved?: SavedTest | undefined })[];
  notes: string[];
}

/** A change, read while the sides are as their commits have them. */
export class Change {
  #list: EditList | undefined;

  constructor(
    readonly files: readonly FileChange[],
    readonly languages: Languages,
  ) {}

  /** A run that is clear, and accepts nothing, has no need of them. */
  get list(): EditList {
    this.#list ??= new EditList(this.languages.hunks());
    return this.#list;
  }
}

const MOST_ROUNDS = 5;
/** Finding causes stops after so long, or after so many times what the comparison took, whichever is later. */
const EXPLAINING = { milliseconds: 120_000, times: 3 };
const UNCONFINED =
  "no test ran, since the old code with only the accepted edits may run only in a sandbox; commit those edits, and name that commit with --since";

export async function compareInRounds(
  setting: Setting,
  change: Change,
  accepted: readonly SourceEdit[],
): Promise<Rounds> {
  const { options } = setting;
  const given = withNeeds(accepted);
  const [comparisons, causes, notes]: [Comparison[], Rounds["causes"], string[]] = [[], [], []];
  const isAnyLeft = (fewest: number): boolean =>
    change.list.without(given).filter(({ role }) => role !== "adds").length >= fewest;
  let allowance: Allowance = { time: options.time, runs: options.runs };
  const restore = await setting.sides.old.checkpoint();
  try {
    for (let round = 1; round <= MOST_ROUNDS; round++) {
      const began = performance.now();
      const mayTest = given.size === 0 || isConfined(setting) || !isAnyLeft(1);
      if (!mayTest && round === 1) notes.push(UNCONFINED);
      // What the tests show as they are written would only get in the way of the search, so the next round does that.
      const isEnough = (): boolean =>
        round === 1 &&
        isConfined(setting) &&
        change.languages.javascript.change.installInputs.length === 0 &&
        isAnyLeft(2);
      const comparison = await withOldSideGiven(setting, change, given)
        .then((request) => compareOnce(setting, { ...request, allowance, mayTest, isEnough }))
        .catch((error) => {
          if (round === 1 || !(error instanceof Refusal) || options.signal?.aborted) throw error;
        });
      if (!comparison) break;
      comparisons.push(comparison);
      if (comparison.tests.differences.length + countedIn(comparison, options.strict).length === 0) break;

      const due = performance.now() + Math.max(EXPLAINING.milliseconds, EXPLAINING.times * (performance.now() - began));
      const found = await explain(setting, comparison, { list: change.list, given, due });

      for (const cause of round === 1 ? found : withoutArtifacts(found, comparisons[0] as Comparison))
        causes.push({ ...cause, saved: options.save ? await testShowing(cause.tests) : undefined });
      const edits = found.flatMap((cause) => cause.edits);
      // The old side keeps its own packages and paths for as long as it is open.
      if (options.stop?.aborted || edits.length === 0 || edits.some(({ role }) => role === "fixed")) break;
      for (const edit of withNeeds(edits)) given.add(edit);
      if (!isAnyLeft(1)) break;
      if (comparison.isSearched) allowance = partOf(allowance, 1 / 2, 2);
      await restore();
    }
  } finally {
    if (given.size > 0) await restore();
  }
  return { comparisons: comparisons as Rounds["comparisons"], causes, notes };
}

/** A test on which the real sides agree differs later only because the old side has half of what belongs together. */
function withoutArtifacts(causes: readonly Explained[], first: Comparison): Explained[] {
  const differing = first.tests.differences.filter(({ varied }) => !varied).map(({ scenario }) => scenario);
  const isReal = ({ scenario, varied }: Explained["tests"][number]): boolean =>
    varied !== undefined || differing.some(({ id, role }) => id === scenario.id || role !== "test");
  return causes
    .map((cause) => ({ ...cause, tests: cause.tests.filter(isReal) }))
    .filter(({ tests, findings }) => tests.length + findings.length > 0);
}

/** Writes these edits on the old side, and reads what is left of the change. */
async function withOldSideGiven(
  setting: Setting,
  change: Change,
  edits: ReadonlySet<SourceEdit>,
): Promise<{ changes: readonly FileChange[]; languages: Languages; given: string }> {
  if (edits.size === 0) return { changes: change.files, languages: change.languages, given: "" };
  const { sides } = setting;
  const program = change.list.programWith(edits);
  sides.old.write(program);
  if (sides.setups.old) await sides.old.build(sides.setups.old);
  const isEqual = (path: string): boolean => {
    const [old, now] = [sides.old, sides.new].map(({ top }) =>
      ifPresent(() => readFileSync(join(top, path), "latin1")),
    );
    return old === now;
  };
  const changes = change.files
    .map((file) => (program.get(file.path) === undefined ? file : { ...file, renamedFrom: undefined }))
    .filter(({ path }) => !(program.has(path) && isEqual(path)));
  return { changes, languages: await readChange(setting, changes), given: idOf([...edits]) };
}
