// What the old side gave, in pieces that a test can assert.

import type { ChangedPart } from "../../compare/changed-parts.js";
import { isComposite, isLiteral, type Value } from "../../compare/trace.js";

/** `path` follows the expression that was observed, and ends in `.length` for the length of a list. Both are source. */
export interface Expectation {
  path: string;
  value: string;
}

const MOST = 3;
/** What vise has masked or pinned, and so is another in an ordinary run: a path, a time, or a UUID. */
const PASSING = /<(top|home|vise|address|port)>|\d{4}-\d\d-\d\d[T ]\d\d:|[\da-f]{8}-[\da-f]{4}-4/;

/**
 * Only the plain values in which the sides differ, since the rest may hold a time or an id. `writable` matches the
 * literals that are source, and `absent` is the source of what a missing part reads as, if it reads as anything.
 */
export function expectationsOf(parts: readonly ChangedPart[], writable: RegExp, absent?: string): Expectation[] {
  const leavesOf = (value: Value | undefined, path: string): Expectation[] => {
    if (value === undefined) {
      const [, list, length] = /^(.*)\[(\d+)\]$/s.exec(path) ?? [];
      return absent ? [{ path, value: absent }] : length ? [{ path: `${list}.length`, value: length }] : [];
    }
    if (isLiteral(value)) return writable.test(value.literal) ? [{ path, value: value.literal }] : [];
    if (!isComposite(value)) return [{ path, value: JSON.stringify(value) }];
    const { items, fields = [], kind } = value;
    return [
      ...(items && !kind ? [{ path: `${path}.length`, value: String(items.length) }] : []),
      ...(items ?? []).flatMap((item, at) => leavesOf(item, `${path}[${at}]`)),
      ...fields.flatMap(([name, field]) => leavesOf(field, path + name)),
    ];
  };
  return parts
    .flatMap(({ path, old, new: now }) => {
      const others = new Map(leavesOf(now, path).map((leaf) => [leaf.path, leaf.value]));
      return leavesOf(old, path).filter((leaf) => others.get(leaf.path) !== leaf.value && !PASSING.test(leaf.value));
    })
    .slice(0, MOST);
}
