// Sorting the calls that differed, so that one fault makes one finding and a common fault does not hide a rare one.

import type { Expression } from "../../languages/javascript/calls/expression.js";
import { functionOf } from "../../languages/javascript/inputs/contract.js";
import { byTurns } from "../../search/by-turns.js";

export interface Suspect {
  call: Expression;
  kind: string;
  isInContract: boolean;
  /** What happened in the changed code. */
  features: readonly number[];
}

const MOST_KEPT = 300;

export const sizeOf = (call: Expression): number => JSON.stringify(call).length;

/** Keeps the shortest call for each way through the changed code. */
export class Suspects {
  readonly #shortest = new Map<string, Suspect>();

  add(suspect: Suspect): void {
    const key = `${groupOf(suspect)} ${suspect.features.toSorted()}`;
    const known = this.#shortest.get(key);
    const isWanted = known
      ? sizeOf(suspect.call) < sizeOf(known.call)
      : this.#shortest.size < MOST_KEPT || this.#isNewGroup(suspect);
    if (isWanted) this.#shortest.set(key, suspect);
  }

  /** The shortest of each kind come first, so that none is left out if time runs short. */
  ordered(): Suspect[] {
    return byTurns(bySize(this.#shortest.values()), groupOf);
  }

  #isNewGroup(suspect: Suspect): boolean {
    return [...this.#shortest.values()].every((other) => groupOf(other) !== groupOf(suspect));
  }
}

/** One shrunk call explains another if it differs in the same way, and the other ran all the changed code that it did. */
export function explains(simple: Suspect, other: Suspect): boolean {
  if (simple.kind !== other.kind || (other.isInContract && !simple.isInContract)) return false;
  // Where a call was stopped says little, and each hang takes seconds to confirm.
  if (simple.kind === "hangs") return true;
  if (simple.features.length === 0) return functionOf(simple.call) === functionOf(other.call);
  return simple.features.every((feature) => other.features.includes(feature));
}

export function bySize(suspects: Iterable<Suspect>): Suspect[] {
  return [...suspects].sort(
    (a, b) => Number(b.isInContract) - Number(a.isInContract) || sizeOf(a.call) - sizeOf(b.call),
  );
}

function groupOf({ kind, isInContract, features, call }: Suspect): string {
  return `${isInContract} ${kind} ${features.length === 0 ? functionOf(call) : ""}`;
}
