// Telling a change in a text from the noise in it.

import { toByteText } from "../scrub/byte-text.js";
import { withoutDurations } from "../scrub/durations.js";
import { withoutTimestamps } from "../scrub/timestamps.js";
import { UuidNumbers } from "../scrub/uuids.js";
import type { Both } from "./side.js";

/** What each run of each side had in one place. */
export type Samples<Item> = Both<readonly Item[]>;

/** Lines, words, and what is between punctuation. A dash or a dot does not split an id or a time. */
const SEPARATORS = [/(\n)/, /(\s+)/, /([^\p{L}\p{N}_.:+-])/u];
/** Shorter texts are alike by chance too often to be taken for ids. */
const SHORTEST_ID = 8;

/** Whether two texts differ only in what the scrub rules know as a time, a duration or a generated id. */
export function looksLikeNoise(old: string, now: string): boolean {
  return scrubbed(old) === scrubbed(now) || [old, now].every((text) => /^\d+\.\d{4,}$|^\d{10,13}$/.test(text));
}

function scrubbed(text: string): string {
  const plain = withoutDurations(withoutTimestamps(toByteText(text), 2), 2);
  return new UuidNumbers().preview(plain).replace(/(?=[\w-]*\d)[\w-]{16,}/g, "<id>");
}

/**
 * Whether the sides differ in a part that is steady on each. `onNoise` hears of each part that is not. The texts are
 * split more finely for as long as they have equally many parts.
 */
export function textsDiffer(texts: Samples<string>, onNoise: (part: Samples<string>) => void, level = 0): boolean {
  if (texts.old.some((text) => texts.new.includes(text))) {
    if (!isSteady(texts.old) || !isSteady(texts.new)) onNoise(texts);
    return false;
  }
  if (isSteady(texts.old) && isSteady(texts.new)) return true;
  const separator = SEPARATORS[level];
  if (!separator) {
    onNoise(texts);
    return differInLength(texts);
  }
  const parts = mapSamples(texts, (text) => text.split(separator));
  const counts = mapSamples(parts, ({ length }) => length);
  if (isSteady([...counts.old, ...counts.new])) {
    const at = (index: number): Samples<string> => mapSamples(parts, (all) => all[index] ?? "");
    return (parts.old[0] ?? []).map((_, index) => textsDiffer(at(index), onNoise, level + 1)).includes(true);
  }
  onNoise(texts);
  // A random token may hold punctuation, but no white space.
  if (level === SEPARATORS.length - 1) return differInLength(texts);
  return (isSteady(counts.old) && isSteady(counts.new)) || onlyOnOneSide(parts).some(({ length }) => length > 0);
}

/** An id of one length that has become a text of another. */
function differInLength(texts: Samples<string>): boolean {
  const { old, new: now } = mapSamples(texts, ({ length }) => length);
  const isId = (side: "old" | "new"): boolean => !isSteady(texts[side]) && texts[side].every(mayBeId);
  return isSteady(old) && isSteady(now) && old[0] !== now[0] && (isId("old") || isId("new"));
}

export function mayBeId(text: string): boolean {
  return text.length >= SHORTEST_ID && !/^[\d.:+TZ-]+$|\s/.test(text);
}

/** The items that every run of the old side has and no run of the new, and those of which the reverse is true. */
export function onlyOnOneSide(lists: Samples<readonly string[]>): [old: string[], now: string[]] {
  const sets = mapSamples(lists, (list) => new Set(list));
  const only = (own: readonly Set<string>[], others: readonly Set<string>[]): string[] =>
    [...(own[0] ?? [])].filter((item) => own.every((set) => set.has(item)) && !others.some((set) => set.has(item)));
  return [only(sets.old, sets.new), only(sets.new, sets.old)];
}

export function isSteady<Item>(items: readonly Item[]): boolean {
  return items.every((item) => item === items[0]);
}

export function mapSamples<From, To>(samples: Samples<From>, change: (item: From) => To): Samples<To> {
  return { old: samples.old.map((item) => change(item)), new: samples.new.map((item) => change(item)) };
}
