// The old side's runs, kept for the next comparison with it.

import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "../../util/files.js";
import { digestOf } from "../../util/hash.js";
import type { RunEnding } from "./runner.js";

/** The tests' clock starts when the first of the kept runs did, and must stay near that of files and databases. */
const KEPT_MS = 3600 * 1000;
const MOST_KEPT = 24;
const ENDING = "ending.json";

export class KeptRuns {
  readonly clock: number;
  readonly #folder: string;

  /** `key` is whatever decides what the old side's tests do, besides each run's own request. */
  constructor(
    memory: string,
    readonly key: unknown,
  ) {
    const all = join(memory, "tests");
    mkdirSync(all, { recursive: true });
    const isFresh = (name: string): boolean => Date.now() - Number(name) < KEPT_MS && Date.now() >= Number(name);
    for (const name of readdirSync(all)) if (!isFresh(name)) rmSync(join(all, name), { recursive: true, force: true });
    this.clock = Number(readdirSync(all)[0] ?? Date.now() - (Date.now() % 1000));
    this.#folder = join(all, String(this.clock));
    mkdirSync(this.#folder, { recursive: true });
    const runs = readdirSync(this.#folder).map((name) => join(this.#folder, name));
    for (const run of runs.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs).slice(MOST_KEPT))
      rmSync(run, { recursive: true });
  }

  find(request: unknown): RunEnding | undefined {
    const text = ifPresent(() => readFileSync(join(this.#folderFor(request), ENDING), "utf8"));
    return text && JSON.parse(text);
  }

  keep(request: unknown, { folder, ending, output, stalledSeconds, longestSeconds }: RunEnding): void {
    const kept = this.#folderFor(request);
    rmSync(kept, { recursive: true, force: true });
    cpSync(join(folder, "logs"), join(kept, "logs"), { recursive: true });
    // Written last, so that a run whose keeping was cut off is never used.
    writeFileSync(
      join(kept, "draft"),
      JSON.stringify({ folder: kept, ending, output, stalledSeconds, longestSeconds }),
    );
    renameSync(join(kept, "draft"), join(kept, ENDING));
  }

  #folderFor(request: unknown): string {
    return join(this.#folder, digestOf([this.key, request]));
  }
}
