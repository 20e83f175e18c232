// The data that a test passes on by name, written down so that the search can vary it wherever it came from.

import { NAMED_VALUES_SUFFIX, type PlainData } from "../protocol.js";
import { appendLine } from "./log-file.js";
import { withAliases } from "./pins/names.js";
import { quietly } from "./recording.js";

const [MOST_PARTS, MOST_ITEMS, DEEPEST, LONGEST_TEXT] = [200, 3, 5, 2000];

const written = new Set<string>();

/** Only the first value of each place is kept. `read` may fail, as for a variable that is not declared yet. */
export function noteNamedValue(place: string, read: () => unknown): void {
  if (written.has(place)) return;
  written.add(place);
  quietly(() => {
    const data = plainDataOf(read(), DEEPEST, { parts: MOST_PARTS });
    if (data !== null) appendLine(NAMED_VALUES_SUFFIX, JSON.stringify([place, data]));
  });
}

/** Null stands for whatever cannot be varied. That includes text with a secret, a port or a temporary name. */
function plainDataOf(value: unknown, depth: number, left: { parts: number }): PlainData {
  if (left.parts-- <= 0) return null;
  if (typeof value === "boolean" || typeof value === "number") return value;
  if (typeof value === "string") return value.length <= LONGEST_TEXT && withAliases(value) === value ? value : null;
  if (depth === 0 || typeof value !== "object" || value === null) return null;
  const inner = (part: unknown): PlainData => plainDataOf(part, depth - 1, left);
  if (Array.isArray(value)) return value.slice(0, MOST_ITEMS).map(inner);
  // A runner's sandbox has an `Object` of its own.
  const isPlain = Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;
  if (!isPlain || "$$typeof" in value) return null;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, inner(part)]));
}
