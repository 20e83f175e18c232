import { isDeepStrictEqual } from "node:util";
import type { Baseline, FrozenProbe } from "../model/baseline.js";
import { alike, type Content, formOf } from "../model/observation.js";
import { sorted } from "../text/order.js";

type Results = Pick<Baseline, "probes">;

/** Whether `after` changes or removes a result that `before` holds. One that is now under another id has only moved. */
export function altersResults(before: Results, after: Results): boolean {
  const arrived = new Map<string, number>();
  for (const [id, now] of after.probes) {
    if (keeps(before.probes.get(id), now)) continue;
    const result = resultOf(now);
    arrived.set(result, (arrived.get(result) ?? 0) + 1);
  }
  for (const [id, was] of before.probes) {
    const now = after.probes.get(id);
    if (keeps(was, now)) continue;
    const result = resultOf(was);
    const places = arrived.get(result);
    if (!places || (now && isSameCommand(was, now))) return true;
    arrived.set(result, places - 1);
  }
  return false;
}

function keeps(was: FrozenProbe | undefined, now: FrozenProbe | undefined): boolean {
  if (!was || !now) return false;
  // Newer rules may write down the same behavior in other bytes.
  return now.rules > was.rules
    ? was.observation.exit === now.observation.exit
    : alike(was.observation, now.observation);
}

/** In a test file, an id can pass to another probe with no sign of it, as when a matcher is put before the others. */
function isSameCommand(was: FrozenProbe, now: FrozenProbe): boolean {
  return !was.source && was.runHash === now.runHash && isDeepStrictEqual(was.deps, now.deps);
}

/** Equal for observations that are alike. */
function resultOf({ observation: { exit, stdout, stderr, value, files, tree } }: FrozenProbe): string {
  const named = (content: Content | undefined): string => `${content?.hash} ${formOf(content)}`;
  const listed = (contents: ReadonlyMap<string, Content> = new Map()): string[] =>
    sorted([...contents].map(([path, content]) => `${path} ${named(content)}`));
  return JSON.stringify([exit, [stdout, stderr, value].map(named), listed(files), listed(tree)]);
}
