import { streamFile } from "../util/files.js";
import { finishHash, startHash } from "../util/hash.js";

/** Hashes and counts every byte of a stream, and keeps only its beginning. */
export class Capture {
  size = 0;
  readonly #hash = startHash();
  readonly #kept: Buffer[] = [];

  constructor(private keep: number) {}

  static of(data: Buffer | string, keep: number): Capture {
    const capture = new Capture(keep);
    capture.add(typeof data === "string" ? Buffer.from(data) : data);
    return capture;
  }

  static ofFile(path: string | Buffer, keep: number): Capture {
    const capture = new Capture(keep);
    streamFile(path, (bytes) => capture.add(bytes));
    return capture;
  }

  add(bytes: Buffer): void {
    this.#hash.update(bytes);
    // A copy, or each small piece would keep alive the whole buffer that it was read into.
    if (this.size < this.keep) this.#kept.push(Buffer.from(bytes.subarray(0, this.keep - this.size)));
    this.size += bytes.length;
  }

  /** The same capture, with less of its beginning. */
  keeping(keep: number): this {
    this.#kept.splice(0, this.#kept.length, Buffer.from(this.bytes.subarray(0, keep)));
    this.keep = keep;
    return this;
  }

  get truncated(): boolean {
    return this.size > this.keep;
  }

  get bytes(): Buffer {
    return Buffer.concat(this.#kept);
  }

  finish(): string {
    return finishHash(this.#hash);
  }
}

const TAIL_BYTES = 8192;

/** Keeps only the end of a stream, to quote when a command fails. */
export class Tail {
  #bytes: Buffer = Buffer.alloc(0);

  constructor(readonly keep = TAIL_BYTES) {}

  add(bytes: Buffer): void {
    this.#bytes = Buffer.concat([this.#bytes, bytes.subarray(-this.keep)]).subarray(-this.keep);
  }

  get text(): string {
    return this.#bytes.toString();
  }
}
