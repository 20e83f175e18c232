export interface Allowance {
  /** How many seconds to search. The default is 10. */
  time?: number | undefined;
  /** How many inputs to try, in place of a time. */
  runs?: number | undefined;
}

const DEFAULT_SECONDS = 10;
/** A call that is under way may still be found to hang. */
const GRACE_MS = 2000;
const LEAST_VARYING_SECONDS = 2;

/** A part of a search. A run of a test costs as much as many calls, so `cost` of the runs count as one. */
export function partOf({ time = DEFAULT_SECONDS, runs }: Allowance, share: number, cost = 1): Allowance {
  return runs === undefined ? { time: share * time } : { runs: Math.ceil(runs / cost) };
}

export function timeLeftAfter(seconds: number, { time = DEFAULT_SECONDS, runs }: Allowance): Allowance {
  return runs === undefined ? { time: time - seconds } : {};
}

/** How much searching is left. Its clock starts when it is made. */
export class Budget {
  spent = 0;
  #start = performance.now();

  constructor(readonly options: Allowance) {}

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

  /** Aborts once the time, and a moment more, has gone, but not before `leastMilliseconds`. */
  signal(leastMilliseconds = 0): AbortSignal | undefined {
    return this.options.runs === undefined
      ? AbortSignal.timeout(Math.ceil(Math.max(this.millisecondsLeft + GRACE_MS, leastMilliseconds)))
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
