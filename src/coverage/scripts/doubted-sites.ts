import { countBelow } from "../line-index.js";
import type { Doubt } from "../outline/doubts.js";
import type { Exits } from "../outline/exits.js";
import type { Position } from "../outline/positions.js";
import type { Outline } from "../outline/sites.js";

/** How often V8 says that a place ran. */
export type CountAt = (at: Position | undefined) => number;

/** The sites, by their number, that these counts do not show to have run, whatever V8 says of them. */
export function doubtedSites({ sites, scopes }: Outline, countAt: CountAt): Set<number> {
  const timesTaken = exitCounter(countAt);
  const holds = ({ unless, cut }: Doubt): boolean =>
    cut ? countAt(cut.at) > 0 && countAt(cut.at) <= timesTaken(cut.exits) : countAt(unless) === 0;

  const doubted = new Set<number>();
  for (const { doubts, witnesses, members } of scopes) {
    const held = doubts.filter(holds);
    if (held.length === 0) continue;
    const reached = witnesses.flatMap(({ at, reached }) => (countAt(at) > 0 ? reached : [])).sort((a, b) => a - b);
    const open = held.filter(({ from, to }) => countBelow(reached, from) === countBelow(reached, to));
    const [starts, ends] = [open.map(({ from }) => from), open.map(({ to }) => to)];
    for (const offsets of [starts, ends]) offsets.sort((a, b) => a - b);
    for (const number of members) {
      const next = (sites[number]?.index ?? 0) + 1;
      if (countBelow(starts, next) > countBelow(ends, next)) doubted.add(number);
    }
  }
  return doubted;
}

/** A place counts once, however many chains of calls lead to it. */
function exitCounter(countAt: CountAt): (exits: Exits) => number {
  const known = new Map<Exits, Set<Position | undefined>>();
  const taken = (exits: Exits): Set<Position | undefined> => {
    let places = known.get(exits);
    if (places) return places;
    places = new Set(exits.places.filter((at) => countAt(at) > 0));
    known.set(exits, places);
    for (const inner of exits.inner) for (const at of taken(inner)) places.add(at);
    return places;
  };
  return (exits) => [...taken(exits)].reduce((sum, at) => sum + countAt(at), 0);
}
