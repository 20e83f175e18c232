import { bare, diffTexts, NOT_MINIMAL } from "../../diff/contents.js";
import { AS_WRITTEN, hasOnlyDoubling, undoubled } from "../../diff/escapes.js";
import type { PieceDiff } from "../../diff/pieces.js";
import { countOf } from "../../text/phrases.js";
import type { DiffRow, DiffSide, Pane } from "../page/data.js";
import { markedSpans, plainSpans } from "./spans.js";

/** The lines beside each other, by their index. */
type Pair = { oldAt?: number; newAt?: number; same: boolean };

const CONTEXT = 3;

/** How much of a text's diff is shown: its rows, and the characters of a line. */
export interface TextLimits {
  rows: number;
  width: number;
}

export function sideBySide(before: string, after: string, limits: TextLimits): Pick<Pane, "rows" | "cut"> {
  const diff = diffTexts(before, after);
  const rows: DiffRow[] = [];
  const rest = { lines: 0, changed: 0 };
  let hasCutLine = false;
  for (const pair of pairsOf(diff)) {
    if (rows.length < limits.rows && typeof pair === "number") rows.push(countOf(pair, "unchanged line"));
    else if (rows.length < limits.rows && typeof pair !== "number") {
      const lines = [diff.old.at(pair.oldAt ?? -1), diff.now.at(pair.newAt ?? -1)];
      hasCutLine ||= lines.some((line) => bare(line).length > limits.width);
      rows.push(rowOf(diff, pair, limits.width));
    } else {
      rest.lines += typeof pair === "number" ? pair : 1;
      if (typeof pair !== "number" && !pair.same) rest.changed++;
    }
  }
  const notes = [
    ...(undoubleBackslashes(rows) ? [`Note: ${AS_WRITTEN}`] : []),
    ...newlineNotes(before, after),
    ...(diff.minimal ? [] : [`Note: ${NOT_MINIMAL}`]),
    ...(rest.lines > 0 ? [`Cut here: ${countOf(rest.lines, "more line")}, ${rest.changed} of them changed`] : []),
  ];
  return { rows: [...rows, ...notes], ...((hasCutLine || rest.lines > 0) && { cut: true }) };
}

/** For what is no text, such as an exit code or a hash. */
export function factRow(before: string | number | undefined, after: string | number | undefined): DiffRow {
  const sideOf = (fact: typeof before): DiffSide | undefined =>
    fact === undefined ? undefined : { spans: [[String(fact), true]] };
  return { before: sideOf(before), after: sideOf(after) };
}

/** Each change with its context. A number stands for that many unchanged lines. */
function* pairsOf({ old, now, changes }: PieceDiff): Generator<Pair | number> {
  const end = { oldStart: old.length, oldEnd: old.length, newStart: now.length, newEnd: now.length };
  let from = 0;
  for (const [index, change] of [...changes, end].entries()) {
    const { oldStart, oldEnd, newStart, newEnd } = change;
    const [below, above] = [index === 0 ? 0 : CONTEXT, change === end ? 0 : CONTEXT];
    const skipped = oldStart - from - below - above;
    for (let oldAt = from; oldAt < oldStart; oldAt++) {
      if (skipped > 0 && oldAt === from + below) {
        yield skipped;
        oldAt += skipped - 1;
      } else yield { oldAt, newAt: oldAt + newStart - oldStart, same: true };
    }
    for (let [oldAt, newAt] = [oldStart, newStart]; oldAt < oldEnd || newAt < newEnd; oldAt++, newAt++)
      yield { ...(oldAt < oldEnd && { oldAt }), ...(newAt < newEnd && { newAt }), same: false };
    from = oldEnd;
  }
}

function rowOf({ old, now }: PieceDiff, { oldAt = -1, newAt = -1, same }: Pair, width: number): DiffRow {
  const lines = [old.at(oldAt), now.at(newAt)];
  // CRLF on both sides is only how the lines end.
  const [was = "", is = ""] = lines.every((line) => /(?<!\r)\r\n$/.test(line))
    ? lines.map((line) => `${line.slice(0, -2)}\n`)
    : lines;
  const marked = was && is && !same ? markedSpans(was, is, width) : undefined;
  // A newline that only one side has is marked, unless the other side's text ends like that mark.
  const onlyOneEnds = was.endsWith("\n") !== is.endsWith("\n") && ![was, is].some((line) => line.endsWith("\\n"));
  if (marked && onlyOneEnds) marked[was.endsWith("\n") ? 0 : 1].push(["\\n", true]);
  return {
    before: was ? { line: oldAt + 1, spans: marked?.[0] ?? plainSpans(was, !same, width) } : undefined,
    after: is ? { line: newAt + 1, spans: marked?.[1] ?? plainSpans(is, !same, width) } : undefined,
    same,
  };
}

function newlineNotes(before: string, after: string): string[] {
  if (!before || !after || before.endsWith("\n") === after.endsWith("\n")) return [];
  return [`No newline at the end of the ${before.endsWith("\n") ? "new" : "old"} text`];
}

/** Says whether it did so. */
function undoubleBackslashes(rows: readonly DiffRow[]): boolean {
  const sides = rows.flatMap((row) => (typeof row === "string" ? [] : [row.before, row.after]));
  const spans = sides.flatMap((side) => side?.spans ?? []);
  if (!hasOnlyDoubling(spans.map(([text]) => text))) return false;
  for (const span of spans) span[0] = undoubled(span[0]);
  return true;
}
