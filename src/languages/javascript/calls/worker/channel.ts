// The worker reads and writes without yielding. So it holds no handle open, and Node tells it when a call's work has ended.

import fs from "node:fs";
import { CHANNEL, type WorkerMessage } from "../protocol.js";

// Taken before the guards replace them, and before a call can.
const { readSync, writeSync } = fs;
const { parse, stringify } = JSON;
const chunk = Buffer.allocUnsafe(256 * 1024);
const NEWLINE = 0x0a;

/** The host sends no message before the last one is answered. Undefined means that it has gone. */
export function receive<Message>(): Message | undefined {
  const pieces: Buffer[] = [];
  for (let size = readSync(CHANNEL, chunk); size > 0; size = readSync(CHANNEL, chunk)) {
    pieces.push(Buffer.from(chunk.subarray(0, size)));
    if (chunk[size - 1] === NEWLINE) return parse(Buffer.concat(pieces).toString());
  }
  return undefined;
}

export function send(message: WorkerMessage): void {
  const bytes = Buffer.from(`${stringify(message)}\n`);
  for (let sent = 0; sent < bytes.length; ) sent += writeSync(CHANNEL, bytes, sent);
}
