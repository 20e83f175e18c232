import type { Node } from "@babel/types";

interface Insertion {
  at: number;
  text: string;
  /** Where several meet, those that close come first, the innermost first. Then those that open, the outermost first. */
  order: number;
}

/** Text to put into a source. Whatever holds a node must be handled before that node. */
export class Insertions {
  readonly #all: Insertion[] = [];
  readonly #removed = new Set<number>();

  insert(at: number | null | undefined, text: string): void {
    this.#all.push({ at: at ?? 0, text, order: this.#all.length + 1 });
  }

  wrap({ start, end, type }: Pick<Node, "start" | "end"> & { type?: string }, before: string, after: string): void {
    // A comma expression without its parentheses would become two arguments.
    const [open, close] = type === "SequenceExpression" ? ["(", ")"] : ["", ""];
    this.insert(start, ` ${before}${open}`);
    this.#all.push({ at: end ?? 0, text: close + after, order: -this.#all.length });
  }

  replace({ start, end }: Pick<Node, "start" | "end">, text: string): void {
    this.insert(start, text);
    for (let at = start ?? 0; at < (end ?? 0); at++) this.#removed.add(at);
  }

  applyTo(source: string): string {
    const sorted = this.#all.toSorted((a, b) => a.at - b.at || a.order - b.order);
    const kept = (from: number, to: number): string => {
      let start = from;
      while (start < to && this.#removed.has(start)) start++;
      return source.slice(start, to);
    };
    const pieces = sorted.map(({ at, text }, index) => kept(sorted[index - 1]?.at ?? 0, at) + text);
    return pieces.join("") + kept(sorted.at(-1)?.at ?? 0, source.length);
  }
}
