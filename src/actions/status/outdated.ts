import type { Baseline, FrozenProbe } from "../../model/baseline.js";
import { CURRENT_RULES } from "../../model/rules.js";
import type { Probe } from "../../run/probe.js";
import type { Results } from "../../run/results.js";
import { changedKeys } from "../../text/order.js";

/**
 * The ids for which a recording under today's rules would see more than the baseline does. `replayed` are the probes
 * as the gate declares them, and `declareAfresh` gives them as a recording would.
 */
export function outdatedProbes(
  recorded: Baseline["probes"],
  replayed: Results["probes"],
  declareAfresh: () => Results["probes"],
): string[] {
  const older = [...recorded].filter(([, { rules }]) => rules < CURRENT_RULES);
  if (older.length === 0) return [];
  const afresh = declareAfresh();
  const hasOtherInputs = (id: string): boolean => inputsDiffer(replayed.get(id), afresh.get(id));
  return [
    ...older.filter(([id, entry]) => isObservedOtherwise(entry) || hasOtherInputs(id)).map(([id]) => id),
    ...[...afresh.keys()].filter((id) => !replayed.has(id)),
  ];
}

function inputsDiffer(replayed: Probe | undefined, afresh: Probe | undefined): boolean {
  return replayed !== undefined && (!afresh || changedKeys(replayed.deps, afresh.deps).length > 0);
}

/** A command's streams and plain files are the same bytes under all rules. */
function isObservedOtherwise({ rules, observation: { value, tree } }: FrozenProbe): boolean {
  if (value !== undefined) return true;
  return rules === 1 && [...(tree ?? [])].some(([name, { form }]) => form === "symlink" || name.includes("\ufffd"));
}
