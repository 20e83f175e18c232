import { sortedEntries } from "./order.js";

/** JSON whose objects are Maps: a plain object would move keys such as "10" to the front. */
export type Json = string | number | boolean | readonly Json[] | ReadonlyMap<string, Json>;

export function sortedMap(entries: Iterable<readonly [string, Json]>): Map<string, Json> {
  return new Map(sortedEntries(entries));
}

/** The fields in the order given, less those that are absent, false or empty. Zero stays. */
export function withoutEmpty(fields: Record<string, Json | undefined>): Map<string, Json> {
  const kept = new Map<string, Json>();
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined || value === false || value === "") continue;
    if (typeof value !== "object" || ("size" in value ? value.size : value.length) > 0) kept.set(key, value);
  }
  return kept;
}

/** Like `JSON.stringify(value, null, indent)`, with every key in the order of its Map. */
export function orderedJson(value: Json, indent = "", margin = ""): string {
  if (typeof value !== "object") return JSON.stringify(value);
  const inner = margin + indent;
  const colon = indent ? ": " : ":";
  const [open, items, close] =
    "size" in value
      ? ["{", [...value].map(([key, item]) => JSON.stringify(key) + colon + orderedJson(item, indent, inner)), "}"]
      : ["[", value.map((item) => orderedJson(item, indent, inner)), "]"];
  if (!indent || items.length === 0) return open + items.join(",") + close;
  return `${open}\n${inner}${items.join(`,\n${inner}`)}\n${margin}${close}`;
}

/** JSON.parse keeps the last of two equal keys, and says nothing. `data` is what it made of `json`. */
export function hasDuplicateKey(json: string, data: unknown): boolean {
  return keysWritten(json) !== keysIn(data);
}

function keysWritten(json: string): number {
  let count = 0;
  for (const [, colon] of json.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g)) if (colon) count++;
  return count;
}

function keysIn(data: unknown): number {
  let count = 0;
  for (const pending = [data]; pending.length > 0; ) {
    const value = pending.pop();
    if (typeof value !== "object" || value === null) continue;
    const children = Object.values(value);
    if (!Array.isArray(value)) count += children.length;
    for (const child of children) pending.push(child);
  }
  return count;
}
