import { misuse } from "../model/failure.js";

export interface SearchOptions {
  /** How many seconds to search. The default is 10. */
  time?: number | undefined;
  /** How many inputs to try, in place of a time. */
  runs?: number | undefined;
  seed?: number | undefined;
  /** The modules whose exports are called, in place of the package's entry points. */
  modules?: readonly string[] | undefined;
  /** False leaves the project's tests out. */
  tests?: boolean | undefined;
  /** The command that runs the tests, in place of the package's `test` script. */
  testCommand?: readonly string[] | undefined;
}

const DEFAULT_SECONDS = 10;
/** A call that is under way may still be found to hang. */
const GRACE_MS = 2000;
const LEAST_VARYING_SECONDS = 2;

export function checkSearchOptions(
  command: string,
  { time, runs, seed, tests, testCommand = [] }: SearchOptions,
): void {
  const isWhole = (number: number): boolean => Number.isSafeInteger(number) && number >= 0;
  if (time !== undefined && runs !== undefined)
    throw misuse(command, "--time and --runs exclude each other", "give one of them");
  if (time !== undefined && !(time > 0 && time <= 86_400))
    throw misuse(command, "--time is not valid", "give a number of seconds, up to 86400");
  if (runs !== undefined && !isWhole(runs)) throw misuse(command, "--runs is not valid", "give a whole number");
  if (seed !== undefined && !isWhole(seed)) throw misuse(command, "--seed is not valid", "give a whole number");
  if (tests === false && testCommand.length > 0)
    throw misuse(command, "--no-tests and a test command exclude each other", "give one of them");
}

/** A part of a search. A run of a test costs as much as many calls, so `cost` of the runs count as one. */
export function partOf(
  { time = DEFAULT_SECONDS, runs }: SearchOptions,
  share: number,
  cost = 1,
): Pick<SearchOptions, "time" | "runs"> {
  return runs === undefined ? { time: share * time } : { runs: Math.ceil(runs / cost) };
}

export function timeLeftAfter(
  seconds: number,
  { time = DEFAULT_SECONDS, runs }: SearchOptions,
): Pick<SearchOptions, "time"> {
  return runs === undefined ? { time: time - seconds } : {};
}

/** How much searching is left. Its clock starts when it is made. */
export class Budget {
  spent = 0;
  #start = performance.now();

  constructor(readonly options: Pick<SearchOptions, "time" | "runs">) {}

  /** From 0 to 1. */
  get share(): number {
    const { time = DEFAULT_SECONDS, runs } = this.options;
    if (runs !== undefined) return this.spent >= runs ? 1 : this.spent / runs;
    return Math.min(1, (performance.now() - this.#start) / 1000 / time);
  }

  /** A number of runs takes as long as it takes. */
  get millisecondsLeft(): number {
    const { time = DEFAULT_SECONDS, runs } = this.options;
    return runs === undefined ? 1000 * time * (1 - this.share) : Infinity;
  }

  /** Aborts once the time, and a moment more, has gone. */
  signal(): AbortSignal | undefined {
    return this.options.runs === undefined
      ? AbortSignal.timeout(Math.ceil(this.millisecondsLeft + GRACE_MS))
      : undefined;
  }

  /**
   * Whether this share of the time, and a moment more, has gone. A number of runs takes as long as it takes. Getting
   * ready is not hurried by a short time, since a search without examples would find nothing.
   */
  isPast(share: number): boolean {
    const { time = DEFAULT_SECONDS, runs } = this.options;
    const seconds = share < 1 ? share * Math.max(time, DEFAULT_SECONDS) : time;
    return runs === undefined && performance.now() - this.#start > 1000 * seconds + GRACE_MS;
  }

  /** However long getting ready took, some of the time is left for varying inputs. */
  beginVarying(): void {
    const { time = DEFAULT_SECONDS } = this.options;
    this.#start = Math.max(this.#start, performance.now() - 1000 * Math.max(0, time - LEAST_VARYING_SECONDS));
  }
}
