// An input can change what those after it return, as a call that sets options does. Known inputs show when one has.

import type { Expression } from "../../languages/javascript/calls/expression.js";
import type { CallHost } from "../../languages/javascript/calls/host.js";
import type { CallResult } from "../../languages/javascript/calls/protocol.js";
import { functionOf, isValue } from "../../languages/javascript/inputs/contract.js";
import type { Explorer } from "../../languages/javascript/inputs/explorer.js";
import { evenSample } from "../../util/lists.js";

const MOST_CALLS = 12;

export class Canary {
  readonly calls: Expression[];
  readonly #texts: (string | undefined)[];

  /** `known` has results from a process that nothing has poisoned. */
  constructor(
    readonly host: CallHost,
    known: readonly (readonly [Expression, CallResult])[],
    readonly steps: number,
  ) {
    // An exported value may be state, which calls are meant to change.
    const usable = known.filter(([call, { problem }]) => !problem && !isValue(call));
    const spread = evenSample(usable, MOST_CALLS);
    this.calls = spread.map(([call]) => call);
    this.#texts = spread.map(([, { text }]) => text);
  }

  async isPoisoned(): Promise<boolean> {
    return (await this.#victim()) !== undefined;
  }

  /** For a caller that has run `calls` itself, or the first of them. */
  showsPoison(results: readonly CallResult[]): boolean {
    return this.#victimIn(results) !== undefined;
  }

  /** Restarts the worker. Each function of this batch that changes what another one returns is called no more. */
  async recover(batch: Expression[], explorer: Explorer): Promise<void> {
    this.host.restart();
    for (const name of new Set(batch.map(functionOf))) {
      await this.#run(batch.filter((call) => functionOf(call) === name));
      const victim = await this.#victim();
      if (victim === undefined) continue;
      if (functionOf(victim) !== name) explorer.abandon(name);
      this.host.restart();
    }
    this.host.restart();
  }

  async #victim(): Promise<Expression | undefined> {
    return this.#victimIn(await this.#run(this.calls));
  }

  #victimIn(results: readonly CallResult[]): Expression | undefined {
    return this.calls[results.findIndex(({ text }, at) => text !== this.#texts[at])];
  }

  #run(calls: readonly Expression[]): Promise<CallResult[]> {
    return this.host.run(calls, { isHurried: true, tracing: { report: [], steps: this.steps } });
  }
}
