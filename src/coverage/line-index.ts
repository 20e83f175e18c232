/** Turns offsets in a text into line numbers, and back. */
export class LineIndex {
  readonly #starts = [0];

  static of(text: string): LineIndex {
    return new LineIndex(text.split("\n").map(({ length }) => length));
  }

  /** The lengths leave out the newlines. */
  constructor(lengths: readonly number[]) {
    for (const length of lengths) this.#starts.push((this.#starts.at(-1) ?? 0) + length + 1);
  }

  lineAt(offset: number): number {
    return countBelow(this.#starts, offset + 1);
  }

  startOf(line: number): number {
    return this.#starts[line - 1] ?? Infinity;
  }
}

/** How many of these ascending numbers are less than the limit. */
export function countBelow(ascending: readonly number[], limit: number): number {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ascending[middle] ?? limit) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
