import { createHash } from "node:crypto";
import { type Content, type Difference, formOf } from "../model/observation.js";
import { textOf } from "./decoding.js";
import { diffLines, diffWords, type Pieces } from "./pieces.js";

/** Finds the bytes behind a hash. For large content it may give only their beginning. */
export type BytesOf = (hash: string) => Buffer | undefined;

export function bytesOfContent({ hash, text }: Content, bytesOf: BytesOf): Buffer | undefined {
  return text === undefined ? bytesOf(hash) : Buffer.from(text);
}

const MOST_ROTATED = 100;
/** After this many characters of changed lines, the rest must be the same line for line, which is quick to tell. */
const MOST_COMPARED_BY_WORD = 1_000_000;
/** A number or a flag means nothing without the word before it: `debug: true` is not `admin: true`. */
const BARE_VALUE = /^([-+.,\d]*|true|false|null|none|nil|undefined|yes|no|on|off)$/i;

/**
 * Names a difference by all that was taken out and put in, in order. Two differences share a name only if they differ
 * in nothing but the text around that.
 */
export function editOf(difference: Difference, bytesOf: BytesOf): string {
  if (difference.channel === "exit") return `exit ${difference.before} ${difference.after}`;
  const { channel, before, after } = difference;
  const kind = `${channel} ${formOf(before)} ${formOf(after)}`;
  const [was, is] = [before, after].map((content) => {
    const bytes = content && !content.large ? bytesOfContent(content, bytesOf) : undefined;
    return bytes && textOf(bytes);
  });
  if (was === undefined || is === undefined) return `${kind} ${before?.hash} ${after?.hash}`;

  const name = createHash("sha256");
  let compared = 0;
  for (const pair of changedLines(was, is)) {
    compared += pair[0].length + pair[1].length;
    for (const edit of compared > MOST_COMPARED_BY_WORD ? [pair] : wordEdits(...pair))
      name.update(JSON.stringify(edit));
  }
  return `${kind} ${name.digest("hex")}`;
}

function* changedLines(before: string, after: string): Generator<[string, string]> {
  const { old, now, changes } = diffLines(before, after);
  for (const { oldStart, oldEnd, newStart, newEnd } of changes) {
    if (oldEnd - oldStart !== newEnd - newStart) yield [old.slice(oldStart, oldEnd), now.slice(newStart, newEnd)];
    else for (let at = 0; at < oldEnd - oldStart; at++) yield [old.at(oldStart + at), now.at(newStart + at)];
  }
}

function* wordEdits(before: string, after: string): Generator<string[]> {
  const { old, now, changes } = diffWords(before, after);
  let label = "";
  for (const [index, { oldStart, oldEnd, newStart, newEnd }] of changes.entries()) {
    const from = changes[index - 1]?.oldEnd ?? 0;
    label = old.list(from, oldStart).findLast((word) => /^\p{L}/u.test(word)) ?? label;
    const room = { back: oldStart - from, on: (changes[index + 1]?.oldStart ?? old.length) - oldEnd };
    const sides = [
      newStart < newEnd ? old.slice(oldStart, oldEnd) : leastReading(old, oldStart, oldEnd, room),
      oldStart < oldEnd ? now.slice(newStart, newEnd) : leastReading(now, newStart, newEnd, room),
    ];
    yield sides.every((side) => BARE_VALUE.test(side)) ? [label, ...sides] : sides;
  }
}

/**
 * Inserting ` b="c"` after a quote can as well be read as inserting `" b="c` before it. This picks one of the readings
 * that the unchanged words on either side allow.
 */
function leastReading(words: Pieces, start: number, end: number, room: { back: number; on: number }): string {
  const readings = [words.slice(start, end)];
  for (let by = 1; by <= Math.min(room.back, MOST_ROTATED) && words.at(start - by) === words.at(end - by); by++)
    readings.push(words.slice(start - by, end - by));
  for (let by = 0; by < Math.min(room.on, MOST_ROTATED) && words.at(start + by) === words.at(end + by); by++)
    readings.push(words.slice(start + by + 1, end + by + 1));
  return readings.sort()[0] ?? "";
}
