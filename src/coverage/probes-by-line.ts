/** How far a probe got with a line: it ran it only as its module loaded, or as part of its work. */
export type Depth = "loaded" | "executed";

/** Which probes reach which lines. It takes one bit for each probe and line, and knows nothing of languages. */
export class ProbesByLine {
  readonly #ids: string[] = [];
  readonly #numbers = new Map<string, number>();
  readonly #files = new Map<string, Record<Depth, Map<number, number[]>>>();

  add(probes: readonly string[], path: string, depth: Depth, lines: Iterable<number>): void {
    const file = this.#files.get(path) ?? { loaded: new Map(), executed: new Map() };
    this.#files.set(path, file);
    const mask = new Map<number, number>();
    for (const number of probes.map((id) => this.#numberOf(id))) {
      mask.set(number >> 4, (mask.get(number >> 4) ?? 0) | (1 << (number & 15)));
    }
    for (const line of lines) {
      const words = file[depth].get(line) ?? [];
      file[depth].set(line, words);
      for (const [at, bits] of mask) words[at] = (words[at] ?? 0) | bits;
    }
  }

  probesAt(path: string, line: number, depth: Depth): string[] {
    const words = this.#files.get(path)?.[depth].get(line) ?? [];
    return this.#ids.filter((_, number) => (words[number >> 4] ?? 0) & (1 << (number & 15)));
  }

  #numberOf(id: string): number {
    const number = this.#numbers.get(id) ?? this.#ids.push(id) - 1;
    this.#numbers.set(id, number);
    return number;
  }
}
