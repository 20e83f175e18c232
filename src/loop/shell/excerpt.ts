import { stripVTControlCharacters } from "node:util";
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
