// A file's name is bytes. Node reads each byte that is not UTF-8 as U+FFFD, which makes two names one and opens neither.

import { isUtf8 } from "node:buffer";
import { fromByteText, toByteText } from "../scrub/byte-text.js";

const STRAY_BYTE = /[\udc80-\udcff]/u;

/** Names as a string that loses nothing: a byte that is not UTF-8 becomes a lone surrogate. */
export function decodeName(bytes: Buffer): string {
  return isUtf8(bytes) ? bytes.toString() : fromByteText(bytes.toString("latin1"));
}

export function isUtf8Name(name: string): boolean {
  return !STRAY_BYTE.test(name);
}

/** What `node:fs` needs to find a path that came from `decodeName`. */
export function encodeName(name: string): string | Buffer {
  return isUtf8Name(name) ? name : Buffer.from(toByteText(name), "latin1");
}
