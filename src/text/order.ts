/** Orders by code point, which is the order of the UTF-8 bytes and the same in every language and locale. */
function byCodePoint(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a.charCodeAt(index) === b.charCodeAt(index)) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

export function sorted(items: Iterable<string>): string[] {
  return [...items].sort(byCodePoint);
}

export function sortedEntries<Value>(entries: Iterable<readonly [string, Value]>): (readonly [string, Value])[] {
  return [...entries].sort(([a], [b]) => byCodePoint(a, b));
}

/** The keys that only one map has, or whose values differ. */
export function changedKeys<Value>(before: ReadonlyMap<string, Value>, after: ReadonlyMap<string, Value>): string[] {
  const changed: string[] = [];
  for (const [key, value] of before) if (after.get(key) !== value) changed.push(key);
  for (const key of after.keys()) if (!before.has(key)) changed.push(key);
  return changed.sort(byCodePoint);
}

/** The keys of both maps, sorted. */
export function everyKey(a?: ReadonlyMap<string, unknown>, b?: ReadonlyMap<string, unknown>): string[] {
  return sorted(new Set([...(a?.keys() ?? []), ...(b?.keys() ?? [])]));
}
