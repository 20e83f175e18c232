// An input on which the sides take different paths to the same result is often one edit away from a difference.

import type { Feature } from "./trial.js";

/** A change that rewrites everything has a divergence for every path, and those tell nothing. */
const MOST_DIVERGENCES = 200;

/** A side's path is the sum of a hash for each thing that it did, so all that both sides did cancels out. */
export class Divergences {
  readonly #seen = new Set<number>([0]);
  #count = 0;

  /**
   * A feature for what only one side did, if no input has shown that before. An input that `isKeptAnyway` needs none,
   * so the features go to what neither side alone would take for new.
   */
  featureOf(oldPath: number, newPath: number, isKeptAnyway: boolean): Feature | undefined {
    const divergence = (newPath - oldPath) | 0;
    if (this.#count === MOST_DIVERGENCES || this.#seen.has(divergence)) return undefined;
    this.#seen.add(divergence);
    if (isKeptAnyway) return undefined;
    this.#count++;
    return `divergence ${divergence}`;
  }
}
