import { MIB } from "../../util/files.js";

const LONGEST_LINE = 16 * MIB;

/** Hands on a stream line by line. A line past the limit comes in pieces, so that memory stays bounded. */
export class Lines {
  #partial = "";

  constructor(readonly take: (line: string) => void) {}

  add(text: string): void {
    for (const [at, piece] of text.split("\n").entries()) {
      if (at > 0 || this.#partial.length > LONGEST_LINE) this.flush();
      this.#partial += piece;
    }
  }

  flush(): void {
    const line = this.#partial;
    this.#partial = "";
    if (line.trim() !== "") this.take(line);
  }
}
