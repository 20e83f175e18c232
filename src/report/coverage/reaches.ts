import type { ProbesByLine } from "../../coverage/probes-by-line.js";
import { visible } from "../../text/inert.js";
import { sorted } from "../../text/order.js";
import type { Reach } from "../page/data.js";
import type { ReachOf } from "./model.js";

const MOST_NAMED = 200;

/** The page's lists of probes, and of sets of probes. They grow as `reachOf` is asked about lines. */
export function reachTables(byLine: ProbesByLine): { reachOf: ReachOf; probes: string[]; reaches: Reach[] } {
  const [probes, reaches]: [string[], Reach[]] = [[], []];
  const [probeIndexes, reachIndexes] = [new Map<string, number>(), new Map<string, number>()];
  const reachOf: ReachOf = (path, line, state) => {
    if (state === "not_executed") return undefined;
    const ids = byLine.probesAt(path, line, state === "executed" ? "executed" : "loaded");
    if (ids.length === 0) return undefined;
    const named = sorted(ids.slice(0, MOST_NAMED)).map((id) =>
      indexOf(probeIndexes, id, () => probes.push(visible(id))),
    );
    return indexOf(reachIndexes, `${ids.length} ${named}`, () => reaches.push({ count: ids.length, named }));
  };
  return { reachOf, probes, reaches };
}

/** `push` adds the item to its list, and returns the list's new length. */
function indexOf(indexes: Map<string, number>, key: string, push: () => number): number {
  const index = indexes.get(key) ?? push() - 1;
  indexes.set(key, index);
  return index;
}
