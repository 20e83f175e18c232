import { bare } from "../../diff/contents.js";
import { ESCAPE_BODY, withTrailingSpaces } from "../../diff/escapes.js";
import { excerptOf, excerptsOf, lookAlikesOf, written } from "../../diff/excerpts.js";
import { diffWords, type Pieces, WORD } from "../../diff/pieces.js";
import type { DiffSpan } from "../page/data.js";

const WIDEST = 2000;
/** No mark begins or ends within an escape, or within the backslashes before one. */
const WRITTEN_WORD = new RegExp(String.raw`\\+(?:${ESCAPE_BODY})?|${WORD.source}`, "gsu");

/** A line that is the same on both sides, or that only one side has. */
export function plainSpans(line: string, changed: boolean): DiffSpan[] {
  const shown = written(excerptOf(bare(line), WIDEST, changed));
  return [[withTabs(changed ? withTrailingSpaces(shown) : shown)]];
}

/** Two unequal lines, with the words that differ marked. */
export function markedSpans(before: string, after: string): [DiffSpan[], DiffSpan[]] {
  const sides = excerptsOf(bare(before), bare(after), WIDEST);
  const lookAlikes = lookAlikesOf(sides);
  const [was = "", is = ""] = sides.map((side) => withTrailingSpaces(written(side, lookAlikes)));
  const { old, now, changes } = diffWords(was, is, WRITTEN_WORD);
  return [
    spansOf(
      old,
      changes.flatMap(({ oldStart, oldEnd }) => [oldStart, oldEnd]),
    ),
    spansOf(
      now,
      changes.flatMap(({ newStart, newEnd }) => [newStart, newEnd]),
    ),
  ];
}

/** The words between `bounds` are unchanged and changed by turns. */
function spansOf(words: Pieces, bounds: readonly number[]): DiffSpan[] {
  return [...bounds, words.length]
    .map((end, at): DiffSpan => {
      const text = words.slice(bounds[at - 1] ?? 0, end);
      return at % 2 === 0 ? [withTabs(text)] : [text, true];
    })
    .filter(([text]) => text !== "");
}

/** A page can draw a tab that is not itself the change. */
function withTabs(shown: string): string {
  return shown.replace(/(?<!\\)\\t/g, "\t");
}
