import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Content } from "../model/observation.js";
import type { Capture } from "../process/capture.js";
import type { Scratch } from "../process/scratch.js";
import { ifPresent, MIB } from "../util/files.js";
import { hashOf, hexOf } from "../util/hash.js";

const MEMORY_BUDGET = 16 * MIB;

/** Holds observed bytes until they are diffed or recorded: in memory at first, then in the scratch folder. */
export class OutputStore {
  /** Hashes whose bytes the baseline already has. A green run holds nothing. */
  stored: ReadonlySet<string> = new Set();
  readonly #entries = new Map<string, Buffer | string>();
  #inMemory = 0;
  #inbox: string | undefined;

  constructor(readonly scratch: Scratch) {}

  take(capture: Capture): Content {
    const content = { hash: capture.finish(), large: capture.truncated, size: capture.size };
    if (!this.stored.has(content.hash) && !this.#entries.has(content.hash)) this.#put(content.hash, capture.bytes);
    return content;
  }

  /** Holds bytes whole, even if a run has already left their beginning here. */
  hold(bytes: Buffer): void {
    this.#put(hashOf(bytes), bytes);
  }

  /** For large content this is only the kept beginning. */
  read(hash: string): Buffer | undefined {
    const entry = this.#entries.get(hash);
    const path = entry ?? (this.#inbox && join(this.#inbox, hexOf(hash)));
    return typeof path === "string" ? ifPresent(() => readFileSync(path)) : path;
  }

  /** A folder where other processes leave what they observed, each file named by its hash. */
  get inbox(): string {
    this.#inbox ??= this.scratch.freshFolder();
    return this.#inbox;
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
