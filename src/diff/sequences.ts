import { diffLinesRaw } from "jest-diff";

/** A part of two sequences: the same in both, or replaced. */
export type DiffSegment = { same: string[] } | { removed: string[]; added: string[] };

/** Diffing is quadratic in unlike items. Past this many, the middle counts as one replacement. */
const MOST_COMPARED = 1500;

export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_]+|./gsu) ?? [];
}

/** Lines keep their newline. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Quick at any length, at the price of a coarse answer where very much differs. */
export function diffSequences(before: readonly string[], after: readonly string[]): DiffSegment[] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [removed, added] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];

  const segments: DiffSegment[] = head > 0 ? [{ same: before.slice(0, head) }] : [];
  if (removed.length + added.length > MOST_COMPARED || removed.length === 0 || added.length === 0) {
    if (removed.length + added.length > 0) segments.push({ removed, added });
  } else {
    segments.push(...diffWithoutLimit(removed, added));
  }
  return tail > 0 ? [...segments, { same: before.slice(before.length - tail) }] : segments;
}

/** The shortest edit. The caller must bound the length of the sequences. */
export function diffWithoutLimit(before: string[], after: string[]): DiffSegment[] {
  const segments: DiffSegment[] = [];
  for (const { 0: operation, 1: item } of diffLinesRaw(before, after)) extend(segments, operation, item);
  return segments;
}

function extend(segments: DiffSegment[], operation: number, item: string): void {
  const last = segments.at(-1);
  if (operation === 0) {
    if (last && "same" in last) last.same.push(item);
    else segments.push({ same: [item] });
    return;
  }
  const change = last && "removed" in last ? last : { removed: [], added: [] };
  if (change !== last) segments.push(change);
  (operation < 0 ? change.removed : change.added).push(item);
}
