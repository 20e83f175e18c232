import { Buffer } from "node:buffer";
import { MAX_BYTES, tooLarge } from "./refusal.js";

/** A growing run of UTF-8 that refuses to pass the size limit. */
export class Utf8Buffer {
  #buffer = Buffer.allocUnsafe(1024);
  #length = 0;

  get length(): number {
    return this.#length;
  }

  write(text: string): void {
    this.#reserve(Buffer.byteLength(text));
    this.#length += this.#buffer.write(text, this.#length);
  }

  repeat(start: number, end: number): void {
    this.#reserve(end - start);
    this.#length += this.#buffer.copy(this.#buffer, this.#length, start, end);
  }

  bytes(): Buffer {
    return Buffer.from(this.#buffer.subarray(0, this.#length));
  }

  #reserve(extra: number): void {
    const needed = this.#length + extra;
    if (needed > MAX_BYTES) throw tooLarge();
    if (needed <= this.#buffer.length) return;
    const grown = Buffer.allocUnsafe(Math.min(needed * 2, MAX_BYTES));
    this.#buffer.copy(grown, 0, 0, this.#length);
    this.#buffer = grown;
  }
}
