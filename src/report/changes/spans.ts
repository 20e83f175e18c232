import { bare } from "../../diff/contents.js";
import { DRAWN_WORD, ESCAPE_BODY, withTrailingSpaces } from "../../diff/escapes.js";
import { excerptOf, excerptsOf, lookAlikesOf, written } from "../../diff/excerpts.js";
import { diffWords, type Pieces } from "../../diff/pieces.js";
import type { DiffSpan } from "../page/data.js";

/** No mark begins or ends within an escape, or within the backslashes before one. */
const WRITTEN_WORD = new RegExp(String.raw`\\+(?:${ESCAPE_BODY})?|${DRAWN_WORD.source}`, "gsu");

/** A line that is the same on both sides, or that only one side has. */
export function plainSpans(line: string, changed: boolean, width: number): DiffSpan[] {
  const shown = withCommands(written(excerptOf(bare(line), width, changed)));
  return [[changed ? withTabs(withTrailingSpaces(shown)) : withBlanks(shown)]];
}

/** Two unequal lines, with the words that differ marked. */
export function markedSpans(before: string, after: string, width: number): [DiffSpan[], DiffSpan[]] {
  const sides = excerptsOf(bare(before), bare(after), width);
  const lookAlikes = lookAlikesOf(sides);
  const [was = "", is = ""] = sides.map((side) => withTrailingSpaces(withCommands(written(side, lookAlikes))));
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
      return at % 2 === 0 ? [withBlanks(text)] : [text, true];
    })
    .filter(([text]) => text !== "");
}

/** What would be a workflow command in a log is only text in a page. */
function withCommands(shown: string): string {
  return shown.replace(/(?<!\\)\\x(3a|23)/g, (_, hex) => characterOf(hex));
}

/** Tabs and spaces of any kind are drawn as they are where both sides have them. */
function withBlanks(shown: string): string {
  return withTabs(shown).replace(/(?<!\\)\\u\{(a0|200[0-9a]|202f|205f|3000)\}/g, (_, hex) => characterOf(hex));
}

function characterOf(hex: string): string {
  return String.fromCodePoint(Number.parseInt(hex, 16));
}

function withTabs(shown: string): string {
  return shown.replace(/(?<!\\)\\t/g, "\t");
}
