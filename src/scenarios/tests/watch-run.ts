// Follows a test run by its logs, and ends it once it has nothing more to give.

import type { Scenario } from "../../compare/trace.js";
import type { Patience } from "./patience.js";
import { LogReader, logsIn } from "./read-logs.js";
import { ownTitleOf } from "./variation.js";

const POLL_MS = 50;
/** After its last test, a runner that is in watch mode or has a handle open would never end. */
const IDLE_SECONDS = 10;
/** After the last of the wanted titles, another row of its table may follow. */
const LAST_ROW_SECONDS = 0.3;

export class RunWatch {
  /** How many tests have ended. */
  tests = 0;
  /** The longest time for which nothing started or ended. */
  longestSeconds = 0;
  /** How long the first test took to start. */
  startSeconds: number | undefined;
  /** Set if the run was ended for making no progress. */
  stalledSeconds: number | undefined;
  readonly #stopper = new AbortController();
  readonly #readers = new Map<string, LogReader>();
  readonly #running = new Map<string, Scenario>();
  readonly #unloaded: Set<string>;
  readonly #timer: NodeJS.Timeout;
  readonly #unended: Set<string> | undefined;
  readonly #beganAt = performance.now();
  #movedAt = this.#beganAt;
  #hasBegun = false;

  /** With `titles`, only the tests that have those are wanted. */
  constructor(
    readonly folder: string,
    { files, titles }: { files: readonly string[]; titles: readonly string[] | undefined },
    readonly patience: Patience,
    readonly onProgress: () => void,
  ) {
    this.#unloaded = new Set(files);
    this.#unended = titles && new Set(titles);
    this.#timer = setInterval(() => this.#look(), POLL_MS);
  }

  get signal(): AbortSignal {
    return this.#stopper.signal;
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #look(): void {
    const seconds = (performance.now() - this.#movedAt) / 1000;
    let hasRunnerEnded = false;
    for (const path of logsIn(this.folder)) {
      const reader = this.#readers.get(path) ?? new LogReader(path);
      this.#readers.set(path, reader);
      for (const { entry } of reader.read()) {
        if ("started" in entry) {
          this.#running.set(entry.started.id, entry.started);
          this.#unloaded.delete(entry.started.file);
          this.#hasBegun = true;
          if (entry.started.role === "test") this.startSeconds ??= (performance.now() - this.#beganAt) / 1000;
        } else if ("ended" in entry) {
          const ended = this.#running.get(entry.ended);
          if (ended?.role === "test") this.tests++;
          if (ended) this.#unended?.delete(ownTitleOf(ended));
          this.#running.delete(entry.ended);
        } else if ("runnerExit" in entry) hasRunnerEnded = true;
        else continue;
        this.#movedAt = performance.now();
        this.longestSeconds = Math.max(this.longestSeconds, seconds);
      }
    }
    this.onProgress();
    const silence = (performance.now() - this.#movedAt) / 1000;
    // What the script does after its tests, such as a build or an upload, is of no use here.
    const idle = this.#unended?.size === 0 ? LAST_ROW_SECONDS : Math.max(IDLE_SECONDS, 3 * this.longestSeconds);
    const isDone = this.#unloaded.size === 0 && (hasRunnerEnded || (this.#running.size === 0 && silence > idle));
    const patience = this.patience({ hasBegun: this.#hasBegun, running: this.#running.size });
    if (!isDone && silence > patience) this.stalledSeconds = Math.round(silence);
    if (isDone || this.stalledSeconds !== undefined) this.#stopper.abort();
  }
}
