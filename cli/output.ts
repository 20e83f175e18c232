import { writeSync } from "node:fs";
import { errorCode } from "../src/util/files.js";

export const STDOUT = 1;
export const STDERR = 2;

const pause = new Int32Array(new SharedArrayBuffer(4));

/** Writes everything before it returns, and throws if it cannot: a verdict that nobody heard must not count. */
export function write(descriptor: number, data: string | Buffer): void {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if (errorCode(error) !== "EAGAIN") throw error;
      Atomics.wait(pause, 0, 0, 2);
    }
  }
}

export function print(descriptor: number, lines: readonly string[]): void {
  if (lines.length > 0) write(descriptor, `${lines.join("\n")}\n`);
}

/** For remarks on stderr, which may be closed without harm to the reply. */
export function remark(text: string): void {
  try {
    write(STDERR, text);
  } catch {}
}
