// The entries in which two versions of a JSON file differ.

export interface ChangedEntry {
  keys: string[];
  /** Such as `rates.fr`. */
  name: string;
  /** In the new text. One that was removed has the line of what held it. */
  line: number;
  old: unknown;
  new: unknown;
  text: string;
}

/** Undefined where it does not parse. */
export function jsonOf(text: string | undefined): unknown {
  try {
    return JSON.parse(text?.trim() ?? "");
  } catch {
    return undefined;
  }
}

export function changedEntries(old: unknown, now: unknown, text: string, keys: string[] = []): ChangedEntry[] {
  if (JSON.stringify(old) === JSON.stringify(now)) return [];
  const isAlike = Object(old) === old && Object(now) === now && Array.isArray(old) === Array.isArray(now);
  const [before, after] = [old, now].map((value) => new Map(isAlike ? Object.entries(value as object) : []));
  const inner = [...new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])].flatMap((key) =>
    changedEntries(before?.get(key), after?.get(key), text, [...keys, key]),
  );
  // Where no part differs, the order of the keys does.
  if (inner.length > 0) return inner;
  return [{ keys, name: keys.join("."), line: lineOf(keys, text), old, new: now, text: JSON.stringify([old, now]) }];
}

function lineOf(keys: readonly string[], text: string): number {
  const offset = keys.reduce((from, key) => Math.max(from, text.indexOf(JSON.stringify(key), from)), 0);
  return text.slice(0, offset).split("\n").length;
}
