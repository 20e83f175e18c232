// A call can change what later ones return, as one that sets options does. Calls with known results show when one has.

import type { Expression } from "../../languages/javascript/calls/expression.js";
import type { CallHost } from "../../languages/javascript/calls/host.js";
import type { CallResult, Tracing } from "../../languages/javascript/calls/protocol.js";
import { functionOf, isValue } from "../../languages/javascript/inputs/contract.js";
import { append, evenSample } from "../../util/lists.js";

const MOST_CONTROLS = 12;

/** After the calls of the function `culprit`, a call of `victim` gave another result. They may be the same function. */
export interface Interference {
  culprit: string;
  victim: string;
}

export class Controls {
  readonly calls: Expression[];
  /** Undefined for a control that has turned out to be unsteady. */
  #texts: (string | undefined)[];

  /** The results are from a process in which nothing has interfered. */
  constructor(
    readonly host: CallHost,
    calls: readonly Expression[],
    results: readonly (CallResult | undefined)[],
    readonly tracing?: Tracing,
  ) {
    // An exported value may be state, which calls are meant to change.
    const usable = [...calls.entries()].filter(([at, call]) => results[at]?.text !== undefined && !isValue(call));
    const sample = evenSample(usable, MOST_CONTROLS);
    this.calls = sample.map(([, call]) => call);
    this.#texts = sample.map(([at]) => results[at]?.text);
  }

  /** Runs some of these calls in a fresh process, and takes those that give the same result twice. */
  static async from(host: CallHost, known: readonly Expression[]): Promise<Controls> {
    const calls = evenSample(
      known.filter((call) => !isValue(call)),
      MOST_CONTROLS,
    );
    host.restart();
    const results = await host.run([...calls, ...calls], { isHurried: true });
    const steady = calls.map((_, at) =>
      results[at]?.text === results[calls.length + at]?.text ? results[at] : undefined,
    );
    return new Controls(host, calls, steady);
  }

  /** `results` are those of `calls`, or of the first of them. */
  victimIn(results: readonly CallResult[]): Expression | undefined {
    const isOther = ({ text, problem }: CallResult, at: number): boolean =>
      this.#texts[at] !== undefined && text !== this.#texts[at] && problem?.kind !== "cut-off";
    return this.calls[results.findIndex(isOther)];
  }

  /** Runs one function's calls at a time, in a process in which nothing has interfered yet. */
  async interferenceIn(calls: readonly Expression[]): Promise<Interference[]> {
    const { host, tracing } = this;
    const groups = new Map<string, Expression[]>();
    for (const call of this.calls.length > 0 ? calls : []) append(groups, functionOf(call), call);
    const found: Interference[] = [];
    for (const [culprit, group] of groups) {
      const results = await host.run([...group, ...this.calls], { isHurried: true, tracing });
      const victim = this.victimIn(results.slice(group.length));
      if (victim === undefined) continue;
      found.push({ culprit, victim: functionOf(victim) });
      host.restart();
    }
    return found;
  }

  /** For a batch after which a control has failed: the functions that disturb others. It leaves the host restarted. */
  async culpritsIn(batch: readonly Expression[]): Promise<string[]> {
    const { host, calls, tracing } = this;
    host.restart();
    const results = await host.run([...calls, ...calls], { isHurried: true, tracing });
    const [first, second] = [results.slice(0, calls.length), results.slice(calls.length)];
    // If an example had disturbed the expected results themselves, every function would seem a culprit.
    const wasMistaken = [first, second].some((fresh) => this.victimIn(fresh) !== undefined);
    if (wasMistaken) this.#texts = first.map(({ text }, at) => (text === second[at]?.text ? text : undefined));
    const found = wasMistaken ? [] : await this.interferenceIn(batch);
    host.restart();
    return found.flatMap(({ culprit, victim }) => (culprit === victim ? [] : culprit));
  }
}
