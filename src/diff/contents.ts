import { countOf } from "../text/phrases.js";
import { AS_WRITTEN, hasOnlyDoubling, undoubled, withTrailingSpaces } from "./escapes.js";
import { type Excerpt, excerptOf, excerptsOf, lookAlikesOf, written } from "./excerpts.js";
import { diffLines, type PieceDiff, type Pieces } from "./pieces.js";
import type { Change } from "./sequences.js";

const CONTEXT = 2;
const NO_NEWLINE = "\\ no newline at the end";

export const NOT_MINIMAL = "too many lines moved to find the shortest diff, so some that show as changed may not be";

export interface Extent {
  /** No further change is begun after this many rows. */
  rows: number;
  /** The most removed or added lines shown in a row. */
  run: number;
  width: number;
}

export const A_SCREENFUL: Extent = { rows: 20, run: 6, width: 120 };
/** Nothing is cut: the old output and this diff give the new output. */
export const IN_FULL: Extent = { rows: Infinity, run: Infinity, width: Infinity };

/** The diff of two unequal texts. With `partial`, they are only the beginnings of the outputs. */
export function textDiff(label: string, before: string, after: string, extent: Extent, partial = false): string[] {
  // An empty side does not tell whether the other ends in a newline, so a full diff must.
  const diff = extent === IN_FULL && !(before && after) ? diffLines(before, after) : diffTexts(before, after);
  const { old, changes } = diff;
  // Two beginnings break off at different places, so that their last lines only seem changed.
  if (partial && changes.length > 1 && changes.at(-1)?.oldEnd === old.length) changes.pop();

  const parts: string[][] = [];
  let [rowCount, shownTo] = [0, -1];
  for (const [index, change] of changes.entries()) {
    if (rowCount >= extent.rows) {
      parts.push([`… and ${countOf(changes.length - index, "more difference")} below`]);
      break;
    }
    const { oldStart, oldEnd } = change;
    const next = changes[index + 1]?.oldStart ?? Infinity;
    const heading = shownTo < oldStart ? [`@@ ${label}, line ${oldStart + 1} @@`] : [];
    const above = shownTo < oldStart ? contextRows(old, Math.max(0, oldStart - CONTEXT), oldStart, extent) : [];
    shownTo = next - oldEnd <= 2 * CONTEXT ? next : Math.min(old.length, oldEnd + CONTEXT);
    const rows = [
      ...heading,
      ...above,
      ...changedRows(diff, change, extent),
      ...contextRows(old, oldEnd, shownTo, extent),
    ];
    parts.push(rows);
    rowCount += rows.length;
  }
  return [...withPlainBackslashes(parts.flat()), ...(diff.minimal ? [] : [`\\ ${NOT_MINIMAL}`])];
}

/** Where neither side ends in a newline, as with most values, that is not what changed. */
export function diffTexts(before: string, after: string): PieceDiff {
  const end = before.endsWith("\n") || after.endsWith("\n") ? "" : "\n";
  return diffLines(before && before + end, after && after + end);
}

function contextRows(lines: Pieces, start: number, end: number, { width }: Extent): string[] {
  return lines.list(start, end).map((line) => `  ${written(excerptOf(bare(line), width, false))}`.trimEnd());
}

function changedRows({ old, now }: PieceDiff, change: Change, { run, width }: Extent): string[] {
  const shownOf = (lines: Pieces, start: number, end: number): string[] =>
    lines.list(start, end - start > run + 1 ? start + run : end);
  const [removed, added] = [shownOf(old, change.oldStart, change.oldEnd), shownOf(now, change.newStart, change.newEnd)];
  const pairs = removed.slice(0, added.length).map((line, at) => excerptsOf(bare(line), bare(added[at] ?? ""), width));
  const sides = [removed, added].map((lines, side) =>
    lines.map((line, at) => pairs[at]?.[side] ?? excerptOf(bare(line), width, true)),
  );
  const lookAlikes = lookAlikesOf(sides.map((side) => side.flat()));
  const rowsOf = (sign: string, lines: string[], excerpts: Excerpt[][] = [], count = 0): string[] => [
    ...excerpts.map((line) => `${sign} ${withTrailingSpaces(written(line, lookAlikes))}`.trimEnd()),
    ...(lines.at(-1)?.endsWith("\n") === false ? [NO_NEWLINE] : []),
    ...(count > lines.length ? [`${sign} … ${count - lines.length} more lines`] : []),
  ];
  return [
    ...rowsOf("-", removed, sides[0], change.oldEnd - change.oldStart),
    ...rowsOf("+", added, sides[1], change.newEnd - change.newStart),
  ];
}

export function bare(line: string): string {
  return line.endsWith("\n") ? line.slice(0, -1) : line;
}

function withPlainBackslashes(rows: string[]): string[] {
  const isChanged = (row: string): boolean => /^[-+]/.test(row);
  const plain = hasOnlyDoubling(rows.filter(isChanged));
  const shown = rows.map((row) => {
    const undouble = isChanged(row) ? plain : row.startsWith(" ") && hasOnlyDoubling([row]);
    return undouble ? undoubled(row) : row;
  });
  return plain ? [...shown, `\\ ${AS_WRITTEN}`] : shown;
}
