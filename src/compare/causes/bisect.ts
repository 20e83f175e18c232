// Which edits make each difference. The edits lead from the old code to the new, one after another, and a cause is a
// step of that way at which the result changes. It is handed a way to run a program that has only some of them.

import type { Both } from "../side.js";

/** One thing that differs. Results are texts that are equal where the program did the same. */
export interface Symptom extends Both<string> {
  /** False for one that has only looked like another, and has not come again itself. */
  isConfirmed: boolean;
}

export interface Step<Edit> extends Both<string> {
  /** More than one where no program between them would run. */
  edits: Edit[];
}

export interface Bisecting<Edit> {
  edits: readonly Edit[];
  canUndo(edit: Edit): boolean;
  /** One result for each symptom, which is undefined where this program is broken. Undefined means that time is up. */
  run(applied: readonly Edit[]): Promise<(string | undefined)[] | undefined>;
}

/** Around a point at which the program is broken, so many others are tried. */
const MOST_BROKEN = 4;
const MOST_UNDONE = 8;

/** For each symptom, its steps. One that is not confirmed may have none. */
export async function bisect<Edit>(symptoms: readonly Symptom[], bisecting: Bisecting<Edit>): Promise<Step<Edit>[][]> {
  const { edits, run } = bisecting;
  const results = new Map<number, (string | undefined)[]>([
    [0, symptoms.map(({ old }) => old)],
    [edits.length, symptoms.map(({ new: now }) => now)],
  ]);
  const waysOf = (): Point[][] => symptoms.map((_, at) => wayOf(results, at));
  for (let count = nextCount(waysOf(), results); count !== undefined; count = nextCount(waysOf(), results)) {
    const answers = await run(edits.slice(0, count));
    if (!answers) break;
    results.set(count, answers);
  }
  const steps = waysOf().map((way) =>
    changesOn(way).map(([from, to]) => ({
      edits: edits.slice(from.count, to.count),
      old: from.result,
      new: to.result,
    })),
  );
  return withSoleCauses(symptoms, steps, bisecting);
}

/** The result with the first `count` edits. */
interface Point {
  count: number;
  result: string;
}

function wayOf(results: ReadonlyMap<number, (string | undefined)[]>, symptom: number): Point[] {
  return [...results]
    .flatMap(([count, { [symptom]: result }]) => (result === undefined ? [] : { count, result }))
    .sort((a, b) => a.count - b.count);
}

/** Where a result comes back, one edit has mended what another broke, and neither is a cause. */
function changesOn(way: readonly Point[]): [from: Point, to: Point][] {
  const changes: [Point, Point][] = [];
  for (let at = 0; ; at++) {
    const { result } = way[at] as Point;
    at = way.findLastIndex((point) => point.result === result);
    const [from, to] = [way[at] as Point, way[at + 1]];
    if (!to) return changes;
    changes.push([from, to]);
  }
}

function nextCount(ways: readonly Point[][], tried: ReadonlyMap<number, unknown>): number | undefined {
  for (const [from, to] of ways.flatMap(changesOn)) {
    const between = Array.from({ length: to.count - from.count - 1 }, (_, at) => from.count + 1 + at);
    const broken = between.filter((count) => tried.has(count));
    // The point farthest from all that have been tried halves what is left.
    const room = (count: number): number =>
      Math.min(...[from.count, to.count, ...broken].map((other) => Math.abs(other - count)));
    const [best] = between.filter((count) => !tried.has(count)).sort((a, b) => room(b) - room(a));
    if (best !== undefined && broken.length <= MOST_BROKEN) return best;
  }
  return undefined;
}

/** Several steps may be the parts of one rewrite around a mistake. If undoing one edit is enough, it is the cause. */
async function withSoleCauses<Edit>(
  symptoms: readonly Symptom[],
  steps: readonly Step<Edit>[][],
  { edits, canUndo, run }: Bisecting<Edit>,
): Promise<Step<Edit>[][]> {
  const editsIn = (some: readonly Step<Edit>[]): Edit[] => some.flatMap((step) => step.edits);
  const known = new Set(
    steps.flatMap((own, at) =>
      edits.length === 1 || (symptoms[at]?.isConfirmed && editsIn(own).length === 1) ? editsIn(own) : [],
    ),
  );
  const undone = new Map<Edit, Awaited<ReturnType<typeof run>>>();
  const refined = [];
  for (const [at, { old, new: now, isConfirmed }] of symptoms.entries()) {
    // A difference must never be lost for want of a cause, not even where no edit is known.
    const own = steps[at]?.length ? (steps[at] ?? []) : [{ edits: [...edits], old, new: now }];
    const isSettled = own.every((step) => step.edits.length === 1 && known.has(step.edits[0] as Edit));
    const stepped = editsIn(own);
    const spanned = edits.slice(edits.indexOf(stepped[0] as Edit), edits.indexOf(stepped.at(-1) as Edit) + 1);
    const rankOf = (edit: Edit): number => (stepped.includes(edit) ? Number(!known.has(edit)) : 2);
    const candidates = isSettled || (!isConfirmed && stepped.length > 1) ? [] : spanned.filter(canUndo);
    let sole: Edit | undefined;
    for (const edit of candidates.sort((a, b) => rankOf(a) - rankOf(b)).slice(0, MOST_UNDONE)) {
      if (!undone.has(edit)) undone.set(edit, await run(edits.filter((other) => other !== edit)));
      if (undone.get(edit)?.[at] !== old) continue;
      sole = edit;
      break;
    }
    refined.push(sole !== undefined ? [{ edits: [sole], old, new: now }] : isSettled || isConfirmed ? own : []);
  }
  return refined;
}
