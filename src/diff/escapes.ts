// How a diff writes a line, so that no two lines are written alike. Backslashes are doubled only where they come
// before an escape or before what reads like one, so an odd number of them there ends in an escape.

import { spellOut, UNPRINTABLE } from "../text/inert.js";
import { append } from "../util/lists.js";
import { strayByte } from "./decoding.js";
import { WORD } from "./pieces.js";

/** What follows the backslash of an escape. A line holds no newline, so `\n` is always as written. */
export const ESCAPE_BODY = String.raw`[rt]|x[0-9a-f]{2}|u\{[0-9a-f]+\}`;
/** Text that reads like a diff's mark for a trailing space, for lines that are cut, or for a cut within a line. */
const LIKE_A_MARK = String.raw`·(?= *$)|^…(?= \d)|…(?=\(\d)`;

const SPECIAL = new RegExp(`${UNPRINTABLE}|${LIKE_A_MARK}`, "gu");
const BACKSLASHES = new RegExp(String.raw`(?<!\\)\\+(?=${ESCAPE_BODY})`, "g");
const NOT_ASCII = /\P{ASCII}/u;

export const AS_WRITTEN = "the backslashes above are text, not escapes";

/** In the words of `lookAlikes`, every character beyond ASCII is escaped too. */
export function escaped(text: string, lookAlikes?: ReadonlySet<string>): string {
  const places = new Set(Array.from(text.matchAll(SPECIAL), ({ index }) => index));
  for (const { 0: word, index: start } of lookAlikes?.size ? text.matchAll(WORD) : []) {
    if (lookAlikes?.has(word)) for (const { index } of word.matchAll(/\P{ASCII}/gu)) places.add(start + index);
  }
  let [shown, from] = ["", 0];
  for (const place of Uint32Array.from(places).sort()) {
    const character = String.fromCodePoint(text.codePointAt(place) ?? 0);
    shown +=
      text
        .slice(from, place)
        .replace(BACKSLASHES, "$&$&")
        .replace(/(?<!\\)\\+$/, "$&$&") + escapeOf(character);
    from = place + character.length;
  }
  return shown + text.slice(from).replace(BACKSLASHES, "$&$&");
}

function escapeOf(character: string): string {
  const byte = strayByte(character);
  return byte === undefined ? spellOut(character) : `\\x${byte.toString(16)}`;
}

export function withTrailingSpaces(shown: string): string {
  return shown.replace(/(?<! ) +$/, (spaces) => "·".repeat(spaces.length));
}

/** The words that are drawn like another word on the other side, such as two spellings of one accented letter. */
export function lookAlikesIn(before: string, after: string): Set<string> {
  const lookAlikes = new Set<string>();
  if (!NOT_ASCII.test(before) && !NOT_ASCII.test(after)) return lookAlikes;
  const others = wordsByLook(after);
  for (const [look, was] of wordsByLook(before)) {
    const is = others.get(look) ?? was;
    const spellings = new Set([...was, ...is]);
    if (spellings.size > 1 && was.join() !== is.join()) for (const word of spellings) lookAlikes.add(word);
  }
  return lookAlikes;
}

function wordsByLook(text: string): Map<string, string[]> {
  const words = new Map<string, string[]>();
  for (const [word] of text.matchAll(WORD))
    append(words, word.replace(/\p{Default_Ignorable_Code_Point}/gu, "").normalize(), word);
  return words;
}

/** Where nothing in a diff is escaped, its backslashes need no doubling, and a note says that they are text. */
export function hasOnlyDoubling(shown: readonly string[]): boolean {
  const runs = shown.flatMap((text) => text.match(BACKSLASHES) ?? []);
  return runs.length > 0 && runs.every((run) => run.length % 2 === 0);
}

export function undoubled(shown: string): string {
  return shown.replace(BACKSLASHES, (run) => run.slice(run.length / 2));
}
