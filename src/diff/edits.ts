import type { Difference } from "../model/observation.js";
import { hashOf } from "../util/hash.js";
import { isText } from "./contents.js";
import { diffSequences, linesOf, wordsOf } from "./sequences.js";

/** Finds the bytes behind a hash. For large content it may give only their beginning. */
export type BytesOf = (hash: string) => Buffer | undefined;

const MOST_ROTATED = 100;
/** A number or a flag means nothing without the word before it: `debug: true` is not `admin: true`. */
const BARE_VALUE = /^([-+.,\d]*|true|false|null|none|nil|undefined|yes|no|on|off)$/i;

/**
 * Names a difference by what was taken out and put in, wherever that was. It covers all of the difference, so two
 * outputs share a name only if nothing else changed in either.
 */
export function editOf(difference: Difference, bytesOf: BytesOf): string {
  if (difference.channel === "exit") return `exit ${difference.before} ${difference.after}`;
  const { channel, before, after } = difference;
  const kind = `${channel} ${before?.form} ${after?.form}`;
  if (!after) return `${kind} removed`;
  const [old, now] = [before, after].map((content) => (content && !content.large ? bytesOf(content.hash) : undefined));
  if (!old || !now || !isText(old) || !isText(now)) return `${kind} ${before?.hash} ${after.hash}`;

  const edits = new Set<string>();
  for (const lines of diffSequences(linesOf(old.toString()), linesOf(now.toString()))) {
    if ("same" in lines) continue;
    const paired = lines.removed.length === lines.added.length;
    const pairs = paired
      ? lines.removed.map((line, at) => [line, lines.added[at]])
      : [[lines.removed.join(""), lines.added.join("")]];
    for (const [was = "", is = ""] of pairs) for (const edit of wordEdits(was, is)) edits.add(edit);
  }
  return `${kind} ${hashOf([...edits].sort().join("\n"))}`;
}

function wordEdits(before: string, after: string): string[] {
  let label = "";
  return diffSequences(wordsOf(before), wordsOf(after)).flatMap((words) => {
    if ("same" in words) {
      label = words.same.findLast((word) => /^\p{L}/u.test(word)) ?? label;
      return [];
    }
    const replaced = words.removed.length > 0 && words.added.length > 0;
    const sides = [words.removed, words.added].map((side) => (replaced ? side.join("") : leastRotation(side)));
    return JSON.stringify(sides.every((side) => BARE_VALUE.test(side)) ? [label, ...sides] : sides);
  });
}

/** Inserting ` b="c"` after a quote can as well be read as inserting `" b="c` before it. Both rotate to the same text. */
function leastRotation(words: readonly string[]): string {
  if (words.length > MOST_ROTATED) return words.join("");
  return words.map((_, at) => [...words.slice(at), ...words.slice(0, at)].join("")).sort()[0] ?? "";
}
