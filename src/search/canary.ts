// An input can change what those after it return, as a call that sets options does. Known inputs show when one has.

import type { Expression } from "../calls/expression.js";
import type { CallHost } from "../calls/host.js";
import type { CallResult } from "../calls/protocol.js";
import { evenSample } from "../util/lists.js";
import { functionOf } from "./contract.js";
import type { Explorer } from "./explorer.js";
import { firstCulprit } from "./independent.js";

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
    const usable = known.filter(([, { problem }]) => !problem);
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

  /** Restarts the worker. If the culprit in this batch changes what another function returns, its function is called no more. */
  async recover(batch: Expression[], explorer: Explorer): Promise<void> {
    const victim = await this.#victim();
    const others = [...new Set(batch.map(functionOf))].filter(
      (name) => victim === undefined || name !== functionOf(victim),
    );
    const suspects = others.map((name): Expression => ({ name }));
    const doesHarm = async (some: Expression[]): Promise<boolean> => {
      const names = some.map(functionOf);
      this.host.restart();
      await this.#run(batch.filter((call) => names.includes(functionOf(call))));
      return this.isPoisoned();
    };
    const culprit =
      suspects.length > 0 && (await doesHarm(suspects)) ? await firstCulprit(suspects, doesHarm) : undefined;
    this.host.restart();
    if (culprit !== undefined) explorer.abandon(functionOf(culprit));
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
