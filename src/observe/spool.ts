import { readFileSync, writeFileSync } from "node:fs";
import { ifPresent, MIB } from "../files.js";
import type { Content } from "../verdict/observation.js";
import type { Capture } from "./capture.js";
import type { Scratch } from "./scratch.js";

const MEMORY_BUDGET = 16 * MIB;

/** Holds observed bytes until they are diffed or recorded: in memory at first, then in the scratch folder. */
export class Spool {
  /** Hashes whose bytes the baseline already has. A green run spools nothing. */
  stored: ReadonlySet<string> = new Set();
  readonly #entries = new Map<string, Buffer | string>();
  #inMemory = 0;

  constructor(readonly scratch: Scratch) {}

  take(capture: Capture): Content {
    const content = { hash: capture.finish(), large: capture.truncated, size: capture.size };
    if (!this.stored.has(content.hash) && !this.#entries.has(content.hash)) this.#put(content.hash, capture.bytes);
    return content;
  }

  /** For large content this is only the kept beginning. */
  read(hash: string): Buffer | undefined {
    const entry = this.#entries.get(hash);
    return typeof entry === "string" ? ifPresent(() => readFileSync(entry)) : entry;
  }

  #put(hash: string, bytes: Buffer): void {
    if (this.#inMemory + bytes.length <= MEMORY_BUDGET) {
      this.#inMemory += bytes.length;
      this.#entries.set(hash, bytes);
    } else {
      const path = this.scratch.freshPath();
      writeFileSync(path, bytes);
      this.#entries.set(hash, path);
    }
  }
}
