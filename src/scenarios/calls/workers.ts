// The two traced workers in which a search runs, one for each side.

import type { Expression } from "../../languages/javascript/calls/expression.js";
import type { CallHost } from "../../languages/javascript/calls/host.js";
import type { CallResult, Tracing } from "../../languages/javascript/calls/protocol.js";
import { Controls } from "./controls.js";
import { STEPS_FOR_EXAMPLES, STEPS_FOR_GUESSES } from "./step-limits.js";

export type Pair<Item> = [old: Item, now: Item];

export interface Answered {
  /** Those that both sides have answered. */
  calls: Expression[];
  results: Pair<CallResult[]>;
  /** Those of a side on which the calls have changed what others return. */
  disturbed?: Controls | undefined;
}

const STEPS_GROWTH = 10;
/** The new side may be this much slower without seeming to hang. */
const LEEWAY = 3;
const MOST_SLOW_SHARE = 0.1;

export class Workers {
  #steps = STEPS_FOR_GUESSES;
  #controls: Controls[] = [];

  constructor(readonly hosts: Pair<CallHost>) {}

  /** Runs the examples, under the lowest limit on steps that most of them keep. A few slow ones would make every hang slow. */
  async start(examples: Expression[]): Promise<Answered> {
    const results = await this.#onBoth((side) => this.#run(side, examples, "new"));
    const slow = results[0].filter(({ problem }) => problem?.kind === "hangs");
    if (slow.length > MOST_SLOW_SHARE * examples.length && this.#steps * STEPS_GROWTH <= STEPS_FOR_EXAMPLES) {
      this.#steps *= STEPS_GROWTH;
      this.restart();
      return this.start(examples);
    }
    this.#controls = this.hosts.map(
      (host, side) => new Controls(host, examples, results[side] ?? [], { report: [], steps: this.#stepsOf(side) }),
    );
    return { calls: examples, results };
  }

  /** Each side's controls follow the batch. */
  async search(calls: readonly Expression[], { isDispensable = false } = {}): Promise<Answered> {
    const results = await this.#onBoth((side) =>
      this.#run(side, [...calls, ...(this.#controls[side]?.calls ?? [])], "new", isDispensable),
    );
    const disturbed = this.#controls.find((each, side) => each.victimIn(results[side]?.slice(calls.length) ?? []));
    return { ...answered(calls, results), disturbed };
  }

  /** The functions of this batch that change what others return. Both workers start afresh. */
  async culpritsIn(calls: readonly Expression[], disturbed: Controls): Promise<string[]> {
    this.restart();
    return disturbed.culpritsIn(calls);
  }

  /** The new side's results say which of these features they have. */
  async compare(calls: Expression[], among: number[] = []): Promise<Answered> {
    return answered(calls, await this.#onBoth((side) => this.#run(side, calls, side === 0 ? [] : among, true)));
  }

  /** For each call, which of these features it has on the new side. */
  async featuresOf(calls: Expression[], among: number[]): Promise<number[][]> {
    return (await this.#run(1, calls, among)).map(({ features = [] }) => features);
  }

  restart(): void {
    for (const host of this.hosts) host.restart();
  }

  #onBoth(run: (side: 0 | 1) => Promise<CallResult[]>): Promise<Pair<CallResult[]>> {
    return Promise.all([run(0), run(1)]);
  }

  #run(side: 0 | 1, calls: Expression[], report: Tracing["report"], stopsEarly = false): Promise<CallResult[]> {
    return this.hosts[side].run(calls, {
      isHurried: true,
      stopsEarly,
      tracing: { report, steps: this.#stepsOf(side) },
    });
  }

  #stepsOf(side: number): number {
    return side === 0 ? this.#steps : LEEWAY * this.#steps;
  }
}

function answered(calls: readonly Expression[], results: Pair<CallResult[]>): Answered {
  return { calls: calls.slice(0, Math.min(results[0].length, results[1].length)), results };
}
