import { readSync } from "node:fs";
import { Socket } from "node:net";
import { errorCode } from "../util/files.js";
import { openReader } from "./fifo.js";

const POLL_MS = 2;
const chunk = Buffer.allocUnsafe(65_536);

/** Reads a named pipe until its last writer has closed it. */
export class PipeReader {
  readonly #descriptor: number;
  readonly #socket: Socket;

  constructor(
    path: string,
    readonly onBytes: (bytes: Buffer) => void,
    onEnd: () => void,
  ) {
    this.#descriptor = openReader(path);
    this.#socket = new Socket({ fd: this.#descriptor, writable: false }).on("data", onBytes).on("close", onEnd);
  }

  /** On macOS, kqueue reports a named pipe's bytes but never its end (nodejs/node#45210). Only a read finds that. */
  pollForEnd(): void {
    if (this.#socket.destroyed) return;
    try {
      const size = readSync(this.#descriptor, chunk);
      if (size === 0) this.close();
      else this.onBytes(Buffer.from(chunk.subarray(0, size)));
    } catch (error) {
      if (errorCode(error) !== "EAGAIN") throw error;
    }
    if (!this.#socket.destroyed) setTimeout(() => this.pollForEnd(), POLL_MS);
  }

  close(): void {
    this.#socket.destroy();
  }
}
