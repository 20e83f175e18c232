// How many variations go into one run. Each run costs a start of the runner, and each file is compiled and set up anew.

import type { Budget } from "../../search/budget.js";
import type { Run } from "./runner.js";
import type { Variation } from "./variation.js";

/** What a run takes besides its tests, in milliseconds: until the first one starts, and for each further file. */
export interface Pace {
  start: number;
  file: number;
}

const [FEWEST_AT_ONCE, MOST_AT_ONCE] = [12, 400];
const MOST_FILES_AT_ONCE = 4;
/** Of a run's time, for setting up its further files. */
const FILES_SHARE = 0.25;
/** Of the time, for the first run. It shows what a variation costs, and what is worth varying further. */
const FIRST_SHARE = 0.25;
/** A runner that is slow to start leaves time for only one run, which then gets this share of what its start takes. */
const LEAST_SHARE_OF_START = 0.5;
/** What a runner takes to compile and report one more test, until a run has shown it. */
const OVERHEAD_MILLISECONDS = 15;
/** A suite's variations may take so many times what it does, up to so many seconds. */
const FITTED = { times: 2, seconds: 30 };

export function paceOf({ traces, startSeconds }: Run, files: readonly string[], milliseconds: number): Pace {
  const inTests = [...traces.values()].reduce(
    (sum, { milliseconds = 0, scenario }) => sum + (scenario.role === "loading" ? 0 : milliseconds),
    0,
  );
  const start = startSeconds === undefined ? milliseconds : 1000 * startSeconds;
  return { start, file: Math.min(start, Math.max(0, milliseconds - start - inTests) / files.length) };
}

/** A few seconds would go into starting a slow suite, and would show nothing. */
export function fittedTime(seconds: number, suiteSeconds: number): number {
  return Math.max(seconds, Math.min(FITTED.seconds, FITTED.times * suiteSeconds));
}

export class RunPlanner {
  #start: number;
  /** How much longer than estimated a variation has taken. Undefined until a run has given anything. */
  #slowness: number | undefined;
  /** Those of the variations that are gathered for the next run. */
  readonly #files = new Set<string>();

  constructor(
    readonly pace: Pace,
    readonly budget: Budget,
    readonly millisecondsOf: (variation: Variation) => number,
  ) {
    this.#start = pace.start;
  }

  /** Whether the next run may have a test of this file. */
  admits(file: string): boolean {
    const { size } = this.#files;
    if (size === 0 || (size < MOST_FILES_AT_ONCE && size * this.pace.file <= FILES_SHARE * this.#room()))
      this.#files.add(file);
    return this.#files.has(file);
  }

  hasRoom(some: readonly Variation[]): boolean {
    if (this.#slowness === undefined && some.length < FEWEST_AT_ONCE) return true;
    const needed = (this.#slowness ?? 1) * this.#estimateOf(some) + this.#filesMilliseconds();
    return some.length < MOST_AT_ONCE && needed < this.#room();
  }

  /** `run` gives one answer for each variation, which is undefined where that did not end. */
  async timed<Answer>(
    some: readonly Variation[],
    run: (stop: AbortSignal | undefined) => Promise<Answer[]>,
  ): Promise<Answer[]> {
    const [began, inFiles] = [performance.now(), this.#filesMilliseconds()];
    this.#files.clear();
    // A run that is cut off as it compiles gives nothing.
    const answers = await run(this.budget.signal(this.#slowness === undefined ? 2 * this.#start + inFiles : 0));
    const [took, estimate] = [Math.max(0, performance.now() - began - inFiles), this.#estimateOf(some)];
    if (answers.some(Boolean)) {
      // The tests as written ran with cold caches.
      this.#start = Math.min(this.#start, Math.max(took - estimate, took / 2));
      this.#slowness = Math.max(0.2, (took - this.#start) / estimate);
    }
    return answers;
  }

  /** The milliseconds that the next run has after its start. */
  #room(): number {
    const [start, left] = [this.#start, this.budget.millisecondsLeft];
    const all = left - start;
    if (this.#slowness !== undefined) return all;
    const isSecondWorthwhile = (1 - FIRST_SHARE) * all > 3 * start;
    return isSecondWorthwhile ? FIRST_SHARE * all : Math.max(all, LEAST_SHARE_OF_START * Math.min(start, left));
  }

  #filesMilliseconds(): number {
    return Math.max(0, this.#files.size - 1) * this.pace.file;
  }

  #estimateOf(some: readonly Variation[]): number {
    return some.reduce((sum, each) => sum + this.millisecondsOf(each) + OVERHEAD_MILLISECONDS, 0);
  }
}
