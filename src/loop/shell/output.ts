import { stripVTControlCharacters } from "node:util";
import { MIB } from "../../util/files.js";
import { redact } from "../secrets.js";

const HEAD_BYTES = 3000;
const TAIL_BYTES = 9000;

/** Keeps the two ends of some output: a compiler's first error, and a test runner's summary. */
export class Excerpt {
  #head: Buffer = Buffer.alloc(0);
  #tail: Buffer = Buffer.alloc(0);
  #size = 0;

  add(bytes: Buffer): void {
    const room = HEAD_BYTES - this.#head.length;
    if (room > 0) this.#head = Buffer.concat([this.#head, bytes.subarray(0, room)]);
    this.#tail = Buffer.concat([this.#tail, bytes.subarray(room).subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    this.#size += bytes.length;
  }

  get text(): string {
    const omitted = this.#size - this.#head.length - this.#tail.length;
    const gap = Buffer.from(omitted > 0 ? `\n[… ${omitted} bytes left out …]\n` : "");
    return redact(stripVTControlCharacters(Buffer.concat([this.#head, gap, this.#tail]).toString())).trimEnd();
  }
}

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
