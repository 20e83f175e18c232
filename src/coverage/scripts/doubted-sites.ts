import { countBelow } from "../line-index.js";
import type { Doubt } from "../outline/doubts.js";
import type { Outline } from "../outline/sites.js";
import type { CountAt, ExitCounter } from "./exit-counter.js";

/** The sites, by their number, that these counts do not show to have run, whatever V8 says of them. */
export function doubtedSites({ sites, scopes }: Outline, countAt: CountAt, exits: ExitCounter): Set<number> {
  const holds = ({ unless, cut }: Doubt): boolean =>
    cut ? countAt(cut.at) > 0 && countAt(cut.at) <= exits.timesTaken(cut.exits, countAt) : countAt(unless) === 0;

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
