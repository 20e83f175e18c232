const GENERATION = 2 ** 17;

/** The texts that have come lately, in bounded memory. One that keeps coming is never forgotten. */
export class Recent {
  #young = new Set<number>();
  #old = new Set<number>();

  /** Says whether it is new. */
  add(text: string): boolean {
    // The engine stores a number of 30 bits without allocating.
    const hash = hashOf(text) >> 2;
    if (this.#young.has(hash)) return false;
    const isNew = !this.#old.has(hash);
    if (this.#young.size === GENERATION) [this.#old, this.#young] = [this.#young, new Set()];
    this.#young.add(hash);
    return isNew;
  }
}

/** FNV-1a. Two texts that share a hash only cost the search one input. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}
