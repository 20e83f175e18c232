import type { Attempt } from "./state/schema.js";
import { tokensOf } from "./usage.js";

/** The USD that a cap leaves, or Infinity. An unknown cost counts as all that its turn was allowed to spend. */
export function budgetLeft(timeline: readonly Attempt[], maxCost: number): number {
  if (maxCost === Infinity) return Infinity;
  const left = timeline.flatMap(chargesOf).reduce((rest, charge) => rest - charge, maxCost);
  return Number(left.toFixed(10));
}

export function hasUnknownCost({ usage, unreported }: Attempt): boolean {
  return unreported !== undefined || (usage.cost === undefined && tokensOf(usage) > 0);
}

function chargesOf({ usage, unreported = [] }: Attempt): number[] {
  const reported = usage.cost ?? (tokensOf(usage) > 0 ? Infinity : 0);
  return [reported, ...unreported.map((allowed) => allowed ?? Infinity)];
}
