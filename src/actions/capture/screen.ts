// Which calls may go into a baseline. It is committed, so it must hold no secret and be the same in every clone.

import { isWordedByEngine } from "../../languages/javascript/calls/engine-errors.js";
import { type Expression, printExpression } from "../../languages/javascript/calls/expression.js";
import type { CallHost } from "../../languages/javascript/calls/host.js";
import type { CallResult } from "../../languages/javascript/calls/protocol.js";
import { siftIndependent } from "../../scenarios/calls/independent.js";
import type { Secrets } from "../../secrets/secrets.js";
import { SHORTEST_SECRET } from "../../secrets/values.js";

/** Each completes "calls that …". The keys are those of the reply's `left_out`. */
export const REASONS = {
  unwritable: "cannot be written down",
  unsteady: "differ between runs, or change what other calls return",
  forbidden: "write, spawn, signal, connect or exit",
  outside: "read outside the checkout",
  environment: "hold a secret, the value of an environment variable or a path of this machine",
  failing: "hang, crash, or fail in words that a rename would change",
};

export type LeftOut = Record<keyof typeof REASONS, number>;

const LONGEST_CALL = 4000;

export class Screen {
  readonly leftOut: LeftOut = { unwritable: 0, unsteady: 0, forbidden: 0, outside: 0, environment: 0, failing: 0 };
  /** Secret or not, they are other in another clone. */
  readonly #localValues: string[];
  /** A call may be offered twice, as an example and as a guess, and counts once. */
  readonly #refused = new Set<string>();

  constructor(
    readonly host: CallHost,
    env: NodeJS.ProcessEnv,
    readonly secrets: Secrets,
  ) {
    const values = [...Object.values(env), host.options.top, host.options.folder, host.options.env.HOME];
    const lines = values.flatMap((value = "") => value.split("\n")).filter(({ length }) => length >= SHORTEST_SECRET);
    // As a string's text holds them.
    this.#localValues = lines.map((line) => JSON.stringify(line).slice(1, -1));
  }

  /** Those of the candidates that can be recorded beside the calls that are `settled`. */
  async passing(candidates: readonly Expression[], settled: readonly Expression[]): Promise<Expression[]> {
    const { leftOut } = this;
    const writable = candidates.filter((call) => printExpression(call).length <= LONGEST_CALL);
    leftOut.unwritable += candidates.length - writable.length;
    const { kept, unsteady } = await siftIndependent(this.host, writable, settled);
    leftOut.unsteady += unsteady;
    return writable.filter((call) => {
      const result = kept.get(call);
      const reason = result && this.#reasonAgainst(call, result);
      if (reason && !this.#refused.has(printExpression(call))) {
        this.#refused.add(printExpression(call));
        leftOut[reason]++;
      }
      return result && !reason;
    });
  }

  #reasonAgainst(call: Expression, { text, problem }: CallResult): keyof LeftOut | undefined {
    if (problem?.kind === "forbidden" || problem?.kind === "exits") return "forbidden";
    if (problem?.kind === "reads-outside") return "outside";
    if (problem) return problem.kind === "unserializable" ? "unwritable" : "failing";
    const written = printExpression(call) + text;
    const isLocal = this.#localValues.some((value) => written.includes(value));
    if (isLocal || this.secrets.failureOf("a call", written)) return "environment";
    return isWordedByEngine(text) ? "failing" : undefined;
  }
}
