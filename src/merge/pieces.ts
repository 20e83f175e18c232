// Joins three versions of a file that is a list of named pieces. git compares lines, and so cannot join two additions at one place.

import { append } from "../util/lists.js";
import { CONFLICT, choose, mapSides, type Sides } from "./three-way.js";

export interface Piece {
  /** What makes it the same piece in every version, in words that a message can use. */
  name: string;
  /** With the comments and blank lines before it. */
  text: string;
  /** What it means, whatever its layout. */
  meaning: string;
}

/** The joined text, or else the names of the pieces that both sides changed, where those are known. */
export type JoinedText = { text: string; contested?: undefined } | { text?: undefined; contested: string[] };

/** `rescue` may join a piece that both sides changed. */
export function joinPieces<Each extends Piece>(
  lists: Sides<readonly Each[]>,
  rescue: (pieces: Sides<Each | undefined>) => string | undefined = () => undefined,
): JoinedText {
  const maps = mapSides(lists, byName);
  const contested: string[] = [];
  let text = "";
  for (const name of orderOf([...maps.ours.keys()], [...maps.theirs.keys()])) {
    const pieces = mapSides(maps, (map) => map.get(name));
    // Layout and comments are kept where only one side touched them, and are no reason for a conflict.
    const exact = choose(pieces, (a, b) => a.text.trim() === b.text.trim());
    const chosen = exact === CONFLICT ? choose(pieces, (a, b) => a.meaning === b.meaning) : exact;
    const own = chosen === CONFLICT ? rescue(pieces) : (chosen?.text ?? "");
    if (own === undefined) contested.push((pieces.ours ?? pieces.theirs)?.name ?? "");
    else text += own === "" || own.endsWith("\n") ? own : `${own}\n`;
  }
  return contested.length > 0 ? { contested } : { text };
}

function byName<Each extends Piece>(pieces: readonly Each[]): Map<string, Each> {
  const counts = new Map<string, number>();
  return new Map(
    pieces.map((piece) => {
      const count = (counts.get(piece.name) ?? 0) + 1;
      counts.set(piece.name, count);
      return [`${count} ${piece.name}`, piece];
    }),
  );
}

/** What only they have goes before the next piece that both have, and so after what we added there. */
function orderOf(ours: readonly string[], theirs: readonly string[]): string[] {
  const known = new Set(ours);
  const before = new Map<string, string[]>();
  let waiting: string[] = [];
  for (const name of theirs) {
    if (!known.has(name)) waiting.push(name);
    else {
      for (const each of waiting) append(before, name, each);
      waiting = [];
    }
  }
  return [...ours.flatMap((name) => [...(before.get(name) ?? []), name]), ...waiting];
}
