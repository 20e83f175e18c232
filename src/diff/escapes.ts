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
const NOT_ASCII = /\P{ASCII}/gu;
const IGNORABLE = /\p{Default_Ignorable_Code_Point}/gu;

/** Cyrillic and Greek letters, and the Latin ones that are drawn the same. */
const FOREIGN =
  "\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0456\u0458\u0455\u0410\u0412\u0415\u041a\u041c\u041d\u041e\u0420\u0421\u0422\u0425\u0406\u0408\u0405\u03bf\u03bd\u0391\u0392\u0395\u0396\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a5\u03a7";
const LATIN = "aeopcyxijsABEKMHOPCTXIJSovABEZHIKMNOPTYX";

const EMOJI = String.raw`\p{ExtPict}\p{EMod}\p{RI}`;
/** A word as it is drawn. A run of emoji is one, since its parts may be drawn as a single picture. */
export const DRAWN_WORD = new RegExp(
  String.raw`(?!\p{L})[${EMOJI}](?:[${EMOJI}\p{M}\u{e0020}-\u{e007f}]|\u200d)*|${WORD.source}`,
  "gsu",
);

export const AS_WRITTEN = "the backslashes above are text, not escapes";

/** What tells the words of `lookAlikes` apart is escaped too. */
export function escaped(text: string, lookAlikes?: ReadonlySet<string>): string {
  const places = new Set(Array.from(text.matchAll(SPECIAL), ({ index }) => index));
  for (const { 0: word, index: start } of lookAlikes?.size ? text.matchAll(DRAWN_WORD) : []) {
    const telling = lookAlikes?.has(lettersOf(word)) ? NOT_ASCII : lookAlikes?.has(word) && IGNORABLE;
    if (telling) for (const { index } of word.matchAll(telling)) places.add(start + index);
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

/**
 * The words that are drawn like another word on the other side. Where the letters differ, as two spellings of `é` do,
 * it holds the letters alone. Where only invisible characters differ, it holds the words that have any.
 */
export function lookAlikesIn(before: string, after: string): Set<string> {
  const lookAlikes = new Set<string>();
  if ((before + after).search(NOT_ASCII) < 0) return lookAlikes;
  const others = wordsByLook(after);
  for (const [look, was] of wordsByLook(before)) {
    const is = others.get(look) ?? was;
    if (was.join() === is.join()) continue;
    const spellings = new Set([...was, ...is]);
    const letters = new Set([...spellings].map(lettersOf));
    if (letters.size > 1) for (const each of letters) lookAlikes.add(each);
    else if (spellings.size > 1) for (const word of spellings) if (!letters.has(word)) lookAlikes.add(word);
  }
  return lookAlikes;
}

function wordsByLook(text: string): Map<string, string[]> {
  const words = new Map<string, string[]>();
  for (const [word] of text.matchAll(DRAWN_WORD)) append(words, lookOf(word), word);
  return words;
}

function lookOf(word: string): string {
  return lettersOf(word)
    .normalize()
    .replace(NOT_ASCII, (letter) => LATIN[FOREIGN.indexOf(letter)] ?? letter);
}

function lettersOf(word: string): string {
  return word.replace(IGNORABLE, "");
}

/** Where nothing in a diff is escaped, its backslashes need no doubling, and a note says that they are text. */
export function hasOnlyDoubling(shown: readonly string[]): boolean {
  const runs = shown.flatMap((text) => text.match(BACKSLASHES) ?? []);
  return runs.length > 0 && runs.every((run) => run.length % 2 === 0);
}

export function undoubled(shown: string): string {
  return shown.replace(BACKSLASHES, (run) => run.slice(run.length / 2));
}
