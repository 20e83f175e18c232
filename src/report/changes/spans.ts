import { bare } from "../../diff/contents.js";
import { DRAWN_WORD, ESCAPE_BODY, withTrailingSpaces } from "../../diff/escapes.js";
import { excerptOf, excerptsOf, lookAlikesOf, written } from "../../diff/excerpts.js";
import { diffWords, type PieceDiff } from "../../diff/pieces.js";
import type { DiffSpan } from "../page/data.js";

/** No mark begins or ends within an escape, or within the backslashes before one. */
const WRITTEN_WORD = new RegExp(String.raw`\\+(?:${ESCAPE_BODY})?|${DRAWN_WORD.source}`, "gsu");

const WRITTEN_CHARACTER = new RegExp(String.raw`\\+(?:${ESCAPE_BODY})?|.[\p{M}\u200d]*`, "gsu");
const UNBROKEN = /[\p{L}\p{N}]{20}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]{2}/u;
const MOST_CHANGED = 1 / 4;

type SpanPair = [DiffSpan[], DiffSpan[]];

/** A line that is the same on both sides, or that only one side has. */
export function plainSpans(line: string, changed: boolean, width: number): DiffSpan[] {
  const shown = withCommands(written(excerptOf(bare(line), width, changed)));
  return [[changed ? withTabs(withTrailingSpaces(shown)) : withBlanks(shown)]];
}

/** Two unequal lines, with the words that differ marked. */
export function markedSpans(before: string, after: string, width: number): SpanPair {
  const sides = excerptsOf(bare(before), bare(after), width);
  const lookAlikes = lookAlikesOf(sides);
  const [was = "", is = ""] = sides.map((side) => withTrailingSpaces(withCommands(written(side, lookAlikes))));
  return spansOf(diffWords(was, is, WRITTEN_WORD), narrowed);
}

/** Unchanged and changed by turns. `marking` gives the spans of what one change removes and adds. */
function spansOf({ old, now, changes }: PieceDiff, marking: (was: string, is: string) => SpanPair): SpanPair {
  const sides: SpanPair = [[], []];
  let done = 0;
  const keep = (end: number): void => {
    for (const side of sides) side.push([withBlanks(old.slice(done, end))]);
  };
  for (const { oldStart, oldEnd, newStart, newEnd } of changes) {
    keep(oldStart);
    const marked = marking(old.slice(oldStart, oldEnd), now.slice(newStart, newEnd));
    for (const [at, side] of sides.entries()) side.push(...(marked[at] ?? []));
    done = oldEnd;
  }
  keep(old.length);
  return sides.map((side) => side.filter(([text]) => text !== "")) as SpanPair;
}

function whole(was: string, is: string): SpanPair {
  return [[[was, true]], [[is, true]]];
}

/** In a long run, or in a script without spaces, only the characters that differ are marked, if those are few. */
function narrowed(was: string, is: string): SpanPair {
  if (!UNBROKEN.test(was) || !UNBROKEN.test(is)) return whole(was, is);
  const diff = diffWords(was, is, WRITTEN_CHARACTER);
  const changed = diff.changes.reduce((sum, { oldStart, oldEnd }) => sum + oldEnd - oldStart, 0);
  return changed > diff.old.length * MOST_CHANGED ? whole(was, is) : spansOf(diff, whole);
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
