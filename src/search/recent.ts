import { quickHashOf } from "../util/hash.js";

const GENERATION = 2 ** 17;

/** The texts that have come lately, in bounded memory. One that keeps coming is never forgotten. */
export class Recent {
  #young = new Set<number>();
  #old = new Set<number>();

  /** Says whether it is new. */
  add(text: string): boolean {
    // The engine stores a number of 30 bits without allocating. Two texts that share one only cost an input.
    const hash = quickHashOf(text) >> 2;
    if (this.#young.has(hash)) return false;
    const isNew = !this.#old.has(hash);
    if (this.#young.size === GENERATION) [this.#old, this.#young] = [this.#young, new Set()];
    this.#young.add(hash);
    return isNew;
  }
}
