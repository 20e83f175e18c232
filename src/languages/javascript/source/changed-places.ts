// The pieces of source that a change touches, and the counters that tell whether each ran.

import { type Both, SIDE_NAMES, type SideName } from "../../../compare/side.js";
import { alignTexts } from "../../../diff/sequences.js";
import type { ChangedPlace } from "../../../scenarios/tests/suite.js";
import { type CountedSource, countSource, type Token } from "./counters.js";

export interface ChangedSource {
  /** From git's top level. A side may lack the file. */
  paths: Both<string>;
  texts: Both<string | undefined>;
}

export interface Counted {
  places: ChangedPlace[];
  /** For each side, the changed files with their counters, and the places that each counter tells of. */
  files: Both<Map<string, string>>;
  placesAt: Both<Map<number, number[]>>;

  /** The files that do not parse. */
  uncounted: string[];
}

/** A side's counters depend on its own files alone, so the old side's traces outlast an edit of the new side. */
export function countChanges(sources: readonly ChangedSource[]): Counted {
  const both = <Item>(make: () => Item): Both<Item> => ({ old: make(), new: make() });
  const result: Counted = {
    places: [],
    files: both(() => new Map()),
    placesAt: both(() => new Map()),

    uncounted: [],
  };
  const next = both(() => 0);
  for (const { paths, texts } of sources) {
    const count = (side: SideName): CountedSource | undefined => countSource(paths[side], texts[side] ?? "");
    const [old, now] = [count("old"), count("new")];
    if (!old || !now) {
      result.uncounted.push(paths.new);
      continue;
    }
    const changed = changedTokens(old.tokens, now.tokens);
    for (const side of SIDE_NAMES) {
      if (texts[side] === undefined) continue;
      const counted = side === "old" ? old : now;
      const add = (counter: number, place: ChangedPlace): void => {
        const known = result.placesAt[side].get(next[side] + counter) ?? [];
        result.placesAt[side].set(next[side] + counter, [...known, result.places.length]);
        result.places.push(place);
      };
      const unique = new Map(changed[side].map((token) => [`${token.counter} ${token.line}`, token]));
      for (const { counter, line, gap } of unique.values()) {
        const removedAt = gap === undefined ? undefined : { path: paths.new, line: gap };
        add(counter, { side, path: paths[side], line, ...(removedAt && { removedAt }) });
      }
      if (side === "new" && changed.old.length + changed.new.length > 0)
        add(0, { side, path: paths.new, line: undefined });
      result.files[side].set(paths[side], counted.code(next[side]));
      next[side] += counted.counters;
    }
  }
  return result;
}

/** An old token that nothing replaces has as its `gap` the line of the new side at which it is missing. */
function changedTokens(old: readonly Token[], now: readonly Token[]): Both<(Token & { gap?: number | undefined })[]> {
  const changes = alignTexts(
    old.map(({ text }) => text),
    now.map(({ text }) => text),
  );
  return {
    old: changes.flatMap(({ oldStart, oldEnd, newStart, newEnd }) => {
      const isMidLine = old[oldStart - 1]?.line === old[oldStart]?.line;
      const gap = newStart === newEnd ? (now[newStart - Number(isMidLine)] ?? now.at(-1))?.line : undefined;
      return old.slice(oldStart, oldEnd).map((token) => ({ ...token, gap }));
    }),
    new: changes.flatMap(({ newStart, newEnd }) => now.slice(newStart, newEnd)),
  };
}
