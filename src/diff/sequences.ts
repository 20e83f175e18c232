import jest from "@jest/diff-sequences";

// Its types describe the CommonJS build, where the function is one level down.
const diffSequence = jest as unknown as typeof jest.default;

/** Items are numbered from 0, and equal items have equal numbers. */
export type Sequence = Uint16Array | Uint32Array;

/** The items from `oldStart` up to `oldEnd` became those from `newStart` up to `newEnd`. */
export interface Change {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

export interface Alignment {
  changes: Change[];
  /** No fewer items could be removed and added. Either way, the changes lead from one sequence to the other. */
  minimal: boolean;
}

/** `length` items in a row that are the same in both sequences. */
type Run = [length: number, oldStart: number, newStart: number];

const STEPS_PER_ITEM = 20;
const PAIRS_PER_ITEM = 4;
const SPARE_STEPS = 5_000_000;
const OUT_OF_STEPS = new Error("out of steps");

/** The shortest edit, in time and memory that are linear in the sequences, plus `spareSteps` comparisons. */
export function align(before: Sequence, after: Sequence, spareSteps: number): Alignment {
  const steps = STEPS_PER_ITEM * (before.length + after.length);
  const runs = myersRuns(before, after, steps);
  if (runs) return { changes: changesBetween(runs, before.length, after.length), minimal: true };

  // An item that only one side has is in no common run, and most changed lines are such.
  const [oldPlaces, newPlaces] = [placesShared(before, after), placesShared(after, before)];
  const [old, now] = [oldPlaces.map((at) => before[at] ?? 0), newPlaces.map((at) => after[at] ?? 0)];
  const exact = pairCount(old, now) <= PAIRS_PER_ITEM * (old.length + now.length) + spareSteps / 50;
  const found = myersRuns(old, now, exact ? steps : steps + spareSteps);
  function* restored(shared: Iterable<Run>): Generator<Run> {
    for (const [length, oldStart, newStart] of shared)
      for (let at = 0; at < length; at++) yield [1, oldPlaces[oldStart + at] ?? 0, newPlaces[newStart + at] ?? 0];
  }
  const changes = changesBetween(restored(found ?? risingRuns(old, now, exact)), before.length, after.length);
  return { changes, minimal: exact || found !== undefined };
}

/** What changed between two lists of texts. */
export function alignTexts(before: readonly string[], after: readonly string[]): Change[] {
  const numbers = new Map([...before, ...after].map((text, at) => [text, at]));
  const numbered = (texts: readonly string[]): Sequence => Uint32Array.from(texts, (text) => numbers.get(text) ?? 0);
  return align(numbered(before), numbered(after), SPARE_STEPS).changes;
}

/** Myers' search is quick where few items differ, and quadratic where many do. */
function myersRuns(before: Sequence, after: Sequence, steps: number): Run[] | undefined {
  const runs: Run[] = [];
  let left = steps;
  const same = (oldAt: number, newAt: number): boolean => {
    if (left-- < 0) throw OUT_OF_STEPS;
    return before[oldAt] === after[newAt];
  };
  try {
    diffSequence(before.length, after.length, same, (...run) => runs.push(run));
    return runs;
  } catch (error) {
    if (error !== OUT_OF_STEPS) throw error;
    return undefined;
  }
}

/**
 * Hunt and Szymanski's search for the longest rising chain of equal pairs, which is quick where few items repeat.
 * Short of `everyPair`, an item's nth occurrence from the end may only pair with its nth on the other side.
 */
function risingRuns(before: Sequence, after: Sequence, everyPair: boolean): Run[] {
  const lastPlace = new Int32Array(countsOf(after).length).fill(-1);
  const earlierPlace = new Int32Array(after.length);
  after.forEach((item, at) => {
    earlierPlace[at] = lastPlace[item] ?? -1;
    lastPlace[item] = at;
  });
  const placesOf = (item: number): number[] => {
    const places: number[] = [];
    for (let at = lastPlace[item] ?? -1; at >= 0; at = earlierPlace[at] ?? -1) {
      places.push(at);
      if (!everyPair) {
        lastPlace[item] = earlierPlace[at] ?? -1;
        break;
      }
    }
    return places.reverse();
  };

  // Chains grow from the end. `heads[n]` starts the chain of n + 1 pairs that begins latest in `after`.
  type Link = { oldAt: number; newAt: number; next: Link | undefined };
  const heads: Link[] = [];
  for (let oldAt = before.length - 1; oldAt >= 0; oldAt--) {
    for (const newAt of placesOf(before[oldAt] ?? 0)) {
      let [low, high] = [0, heads.length];
      while (low < high) {
        const middle = (low + high) >>> 1;
        if ((heads[middle]?.newAt ?? 0) > newAt) low = middle + 1;
        else high = middle;
      }
      if (heads[low]?.newAt !== newAt) heads[low] = { oldAt, newAt, next: heads[low - 1] };
    }
  }
  const runs: Run[] = [];
  for (let link = heads.at(-1); link; link = link.next) runs.push([1, link.oldAt, link.newAt]);
  return runs;
}

function countsOf(items: Sequence): Uint32Array {
  let largest = 0;
  for (const item of items) largest = Math.max(largest, item);
  const counts = new Uint32Array(largest + 1);
  for (const item of items) counts[item] = (counts[item] ?? 0) + 1;
  return counts;
}

function placesShared(items: Sequence, others: Sequence): Uint32Array {
  const counts = countsOf(others);
  const places = new Uint32Array(items.length);
  let length = 0;
  items.forEach((item, at) => {
    if (counts[item]) places[length++] = at;
  });
  return places.subarray(0, length);
}

function pairCount(before: Uint32Array, after: Uint32Array): number {
  const counts = countsOf(after);
  return before.reduce((sum, item) => sum + (counts[item] ?? 0), 0);
}

function changesBetween(runs: Iterable<Run>, oldLength: number, newLength: number): Change[] {
  const changes: Change[] = [];
  let [oldStart, newStart] = [0, 0];
  const reach = ([length, oldEnd, newEnd]: Run): void => {
    if (oldEnd > oldStart || newEnd > newStart) changes.push({ oldStart, oldEnd, newStart, newEnd });
    oldStart = oldEnd + length;
    newStart = newEnd + length;
  };
  for (const run of runs) reach(run);
  reach([0, oldLength, newLength]);
  return changes;
}

/** The lines that one text has and the other lacks. */
export function changedLinesOf(before: string, after: string): string[] {
  const [old, now] = [before.split("\n"), after.split("\n")];
  return alignTexts(old, now).flatMap(({ oldStart, oldEnd, newStart, newEnd }) => [
    ...old.slice(oldStart, oldEnd),
    ...now.slice(newStart, newEnd),
  ]);
}
