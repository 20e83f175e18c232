import type { ByteText } from "./byte-text.js";

/** The nil UUID is left alone: it is never random, and often a bug. */
const UUID = /(?<![0-9a-f]{2})(?!0{8}-0{4}-0{4}-0{4}-0{12})[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?![0-9a-f])/gi;

/** How many links away a difference between two UUIDs is still seen. */
const MOST_ROUNDS = 16;

interface Line {
  /** Its text with the new UUIDs blanked. */
  shape: string;
  ids: Id[];
  rank: number;
}

interface Id {
  text: string;
  uses: { line: Line; position: number }[];
  rank: number;
}

/** Numbers the UUIDs of one run, so that which of them are equal is still compared. */
export class UuidNumbers {
  private readonly numbers = new Map<string, number>();

  replace(text: ByteText): ByteText {
    return text.replace(UUID, (found) => `<uuid-${this.numberOf(found.toLowerCase())}>`);
  }

  /** Like `replace`, but a UUID that has no number yet is blanked and gets none. */
  preview(text: ByteText): ByteText {
    return text.replace(UUID, (found) => `<uuid-${this.numbers.get(found.toLowerCase()) ?? ""}>`);
  }

  /** Numbers the UUIDs of lines that have no order: by how each is used, never by its value or its line's place. */
  reserve(texts: readonly ByteText[]): void {
    const { lines, ids } = this.survey(texts);
    rankByUse(lines, ids);
    const peers = new Map<number, number>();
    for (const { rank } of ids) peers.set(rank, (peers.get(rank) ?? 0) + 1);
    ids.sort((a, b) => (peers.get(a.rank) ?? 0) - (peers.get(b.rank) ?? 0) || a.rank - b.rank);

    // UUIDs of equal rank are interchangeable only together with those they share a line with.
    const unvisited = new Set(lines);
    for (const start of ids) {
      const connected = new Set([start]);
      for (const id of connected) {
        this.numberOf(id.text);
        for (const { line } of id.uses.toSorted((a, b) => a.line.rank - b.line.rank || a.position - b.position)) {
          if (unvisited.delete(line)) for (const neighbor of line.ids) connected.add(neighbor);
        }
      }
    }
  }

  private numberOf(text: string): number {
    const number = this.numbers.get(text) ?? this.numbers.size + 1;
    this.numbers.set(text, number);
    return number;
  }

  private survey(texts: readonly ByteText[]): { lines: Line[]; ids: Id[] } {
    const ids = new Map<string, Id>();
    const lines = texts.flatMap((original) => {
      const line: Line = { shape: "", ids: [], rank: 0 };
      line.shape = original.replace(UUID, (found) => {
        const text = found.toLowerCase();
        if (this.numbers.has(text)) return this.replace(found);
        const id = ids.get(text) ?? { text, uses: [], rank: 0 };
        ids.set(text, id);
        id.uses.push({ line, position: line.ids.push(id) });
        return "<uuid>";
      });
      return line.ids.length > 0 ? [line] : [];
    });
    return { lines, ids: [...ids.values()] };
  }
}

/** Tells UUIDs apart by their lines, and lines by their UUIDs, until that finds nothing new. */
function rankByUse(lines: readonly Line[], ids: readonly Id[]): void {
  rankBy(lines, (line) => line.shape);
  for (let round = 0, known = 0; round < MOST_ROUNDS; round++) {
    const distinct = rankBy(ids, (id) => String(id.uses.map((use) => `${use.line.rank}@${use.position}`).sort()));
    rankBy(lines, (line) => `${line.rank}:${line.ids.map((id) => id.rank)}`);
    if (distinct === known || distinct === ids.length) return;
    known = distinct;
  }
}

/** Gives items with equal keys equal ranks, and returns the number of ranks. */
function rankBy<Item extends { rank: number }>(items: readonly Item[], keyOf: (item: Item) => string): number {
  const keys = items.map(keyOf);
  const ranks = new Map([...new Set(keys)].sort().map((key, rank) => [key, rank]));
  for (const [index, item] of items.entries()) item.rank = ranks.get(keys[index] ?? "") ?? 0;
  return ranks.size;
}
