import { escaped, lookAlikesIn } from "./escapes.js";
import { diffCharacters } from "./pieces.js";
import type { Change } from "./sequences.js";

const MOST_EXCERPTS = 4;

/** A part of a line that is shown, or the mark for a part that is cut. */
export type Excerpt = { text: string } | { mark: string };

/** A line with nothing to compare it to. */
export function excerptOf(line: string, width: number, changed: boolean): Excerpt[] {
  if (line.length <= width) return [{ text: line }];
  const end = boundary(line, width);
  return [{ text: line.slice(0, end) }, ...cut(line.length - end, changed)];
}

/** Two versions of a line. Long ones are shown around their changes, in parts of up to `width` characters. */
export function excerptsOf(before: string, after: string, width: number): [Excerpt[], Excerpt[]] {
  if (Math.max(before.length, after.length) <= width) return [[{ text: before }], [{ text: after }]];
  const margin = width / 4;
  const changes = joinedWithin(3 * margin, diffCharacters(before, after));
  const [old, now] = [
    changes.map(({ oldStart, oldEnd }) => ({ start: oldStart, end: oldEnd })),
    changes.map(({ newStart, newEnd }) => ({ start: newStart, end: newEnd })),
  ];
  return [around(old, before, width, margin), around(now, after, width, margin)];
}

export function written(excerpts: readonly Excerpt[], lookAlikes?: ReadonlySet<string>): string {
  return excerpts.map((excerpt) => ("text" in excerpt ? escaped(excerpt.text, lookAlikes) : excerpt.mark)).join("");
}

export function lookAlikesOf(sides: readonly Excerpt[][]): Set<string> {
  const [before = "", after = ""] = sides.map((side) =>
    side.map((each) => ("text" in each ? each.text : "")).join("\n"),
  );
  return lookAlikesIn(before, after);
}

function joinedWithin(gap: number, changes: readonly Change[]): Change[] {
  const joined: Change[] = [];
  for (const change of changes) {
    const last = joined.at(-1);
    if (last && change.oldStart - last.oldEnd <= gap) [last.oldEnd, last.newEnd] = [change.oldEnd, change.newEnd];
    else joined.push({ ...change });
  }
  return joined;
}

function around(changes: { start: number; end: number }[], line: string, width: number, margin: number): Excerpt[] {
  if (changes.length === 0) return excerptOf(line, width, false);
  const excerpts: Excerpt[] = [];
  let [shownTo, changedTo] = [0, 0];
  for (const { start, end } of changes.slice(0, MOST_EXCERPTS)) {
    // A mark is about as long as a margin, so less than that is not worth cutting.
    const from = shownTo === 0 && start <= 2 * margin ? 0 : boundary(line, start - margin);
    const wanted = line.length - end <= 2 * margin ? line.length : end + margin;
    const to = boundary(line, Math.min(wanted, start + width));
    excerpts.push(...cut(from - shownTo, changedTo > shownTo), { text: line.slice(from, to) });
    [shownTo, changedTo] = [to, end];
  }
  return [...excerpts, ...cut(line.length - shownTo, changedTo > shownTo || changes.length > MOST_EXCERPTS)];
}

function cut(length: number, changed: boolean): Excerpt[] {
  return length > 0 ? [{ mark: `…(${length} ${changed ? "more, with changes" : "unchanged"})…` }] : [];
}

/** No cut goes through a surrogate pair. */
function boundary(line: string, at: number): number {
  return (line.codePointAt(at - 1) ?? 0) > 0xffff ? at + 1 : at;
}
