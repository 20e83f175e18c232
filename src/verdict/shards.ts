import { type Failure, repairable } from "../model/failure.js";
import { listOf } from "../text/phrases.js";

/** What a run was made from. Shards add up to one verdict only if they and their merger all agree on it. */
export interface Provenance {
  lock: string;
  tree: string;
}

export interface Shard extends Provenance {
  index: number;
  count: number;
}

const REMEDY = "run every shard on this very tree with --reporter=blob --reporter=vise, and merge only their reports";

export function shardsFault(shards: readonly Shard[], merger: Provenance): Failure | undefined {
  const [first] = shards;
  if (!first) return repairable("no merged report was made with vise's reporter", REMEDY);
  const name = ({ index, count }: Pick<Shard, "index" | "count">): string => `${index}/${count}`;
  const present = shards.map(name);
  const wanted = Array.from({ length: first.count }, (_, index) => name({ index: index + 1, count: first.count }));
  const troubles: [string[], string][] = [
    [wanted.filter((shard) => !present.includes(shard)), "is missing, or was narrowed"],
    [present.filter((shard) => !wanted.includes(shard)), "is from another run"],
    [present.filter((shard, at) => present.indexOf(shard) !== at), "has two reports"],
    [shards.filter(({ lock }) => lock !== merger.lock).map(name), "judged another baseline"],
    [shards.filter(({ tree }) => tree !== merger.tree).map(name), "ran on another working tree"],
  ];
  const [names, trouble] = troubles.find(([names]) => names.length > 0) ?? [];
  return names && repairable(`shard ${listOf(names)} ${trouble}`, REMEDY);
}
