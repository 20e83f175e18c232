// Chooses the variations of tests to try next. It is pure.

import type { Witness } from "../../compare/change/place.js";
import type { Scenario } from "../../compare/trace.js";
import type { Random } from "../../search/random.js";
import { type EditSource, keyOf, overlaps, type Variation } from "./variation.js";

/** A test that reached the change, and that passes on both sides. */
export interface Original {
  test: Scenario;
  reached: readonly Witness[];
  milliseconds: number;
  edits: EditSource;
}

interface Parent {
  original: Original;
  edits: Variation["edits"];
  weight: number;
}

/** Most mistakes are one edit away. A run costs the same with more, but is likelier to make no sense. */
const EDIT_COUNTS = [1, 1, 1, 1, 2, 2, 3];
/** A variation that ran changed code which no test had is worth this many tests. */
const NEW_GROUND = 4;
/** A runner spends about this long on any test, so quicker ones are not preferred further. */
const LEAST_MILLISECONDS = 20;
const TRIES_EACH = 200;

export class Variations {
  readonly #parents: Parent[];
  readonly #reached: Set<Witness>;
  readonly #tried = new Set<string>();
  readonly #originals = new Map<Scenario, Original>();

  constructor(
    originals: readonly Original[],
    readonly random: Random,
  ) {
    const counts = new Map<Witness, number>();
    for (const witness of originals.flatMap(({ reached }) => reached))
      counts.set(witness, (counts.get(witness) ?? 0) + 1);
    this.#reached = new Set(counts.keys());
    // Each changed place gets an equal share, which its tests divide.
    const shareOf = ({ reached }: Original): number =>
      reached.reduce((sum, each) => sum + 1 / (counts.get(each) ?? 1), 0);
    this.#parents = originals
      .map((original) => {
        const cost = Math.sqrt(Math.max(LEAST_MILLISECONDS, original.milliseconds));
        return { original, edits: [], weight: (shareOf(original) * original.edits.promise) / cost };
      })
      .filter(({ weight }) => weight > 0);
    for (const original of originals) this.#originals.set(original.test, original);
  }

  originalOf({ test }: Variation): Original {
    return this.#originals.get(test) as Original;
  }

  /** Each comes once. Undefined means that few or none are left. */
  next(): Variation | undefined {
    const { random } = this;
    for (let tries = 0; tries < TRIES_EACH && this.#parents.length > 0; tries++) {
      const { original, edits: inherited } = random.weighted(this.#parents);
      const edits = [...inherited];
      for (let count = random.pick(EDIT_COUNTS); count > 0; count--) {
        const edit = original.edits.draw(random);
        if (!edits.some((other) => overlaps(edit, other))) edits.push(edit);
      }
      const variation = { test: original.test, edits };
      if (this.#tried.has(keyOf(variation))) continue;
      this.#tried.add(keyOf(variation));
      return variation;
    }
    return undefined;
  }

  /** One that has run more of the change is varied further. */
  learn(variation: Variation, reached: readonly Witness[]): void {
    if (reached.every((witness) => this.#reached.has(witness))) return;
    for (const witness of reached) this.#reached.add(witness);
    const weight =
      NEW_GROUND * Math.max(...this.#parents.map((parent) => (parent.edits.length > 0 ? 0 : parent.weight)));
    this.#parents.push({ original: this.originalOf(variation), edits: variation.edits, weight });
  }
}
