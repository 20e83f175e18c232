// Which method of an object is called next.

import type { Random } from "../../../search/random.js";
import { append } from "../../../util/lists.js";
import type { Call, Expression } from "../calls/expression.js";
import type { Method } from "../calls/protocol.js";
import { functionOf } from "./contract.js";
import { methodCall, type ResultKinds } from "./result-kinds.js";

/** A method is this much likelier if its source has changed, and if people have written examples of it. */
const FACTORS = { changed: 4, exemplified: 3 };
/** The share of calls whose result is called in turn, where it can be. A handler does nothing until then. */
const ON_RESULT = 0.7;

export class MethodChoices {
  /** For each function, the methods of its results, each with how likely it is. */
  readonly #choices = new Map<string, { method: Method; weight: number }[]>();

  constructor(
    readonly kinds: ResultKinds,
    readonly random: Random,
  ) {}

  /** `receiver` is `start`, or the name that holds it. */
  callOn(start: Expression, receiver: Expression, method: Method, argumentsFor: (name: string) => Expression[]): Call {
    const known = methodCall(start, method);
    const call = methodCall(receiver, method, argumentsFor(functionOf(known)));
    const given = this.kinds.of(known);
    const isItself = given?.isRepeated && this.kinds.isBuilder(start, method);
    if (!given || given.isPromised || isItself || !this.random.chance(ON_RESULT)) return call;
    const next = this.pick(known);
    return methodCall(call, next, argumentsFor(functionOf(methodCall(known, next))));
  }

  pick(start: Expression): Method {
    return this.random.weighted(this.choicesOf(start)).method;
  }

  /** Methods with one source, such as aliases or a router's verbs, share one weight. Most of it goes to those with examples. */
  choicesOf(start: Expression): { method: Method; weight: number }[] {
    const name = functionOf(start);
    const known = this.#choices.get(name);
    if (known) return known;
    const bySource = new Map<string, Method[]>();
    for (const method of this.kinds.of(start)?.methods ?? []) append(bySource, method.digest, method);
    const examplesOf = (method: Method): number =>
      this.kinds.contract.listsOf(functionOf(methodCall(start, method))).length;
    // A few changed methods among many weigh about as much as all the others.
    const changed = [...bySource.values()].filter(([method]) => method?.isChanged).length;
    const ifChanged = Math.max(FACTORS.changed, bySource.size / changed);
    const choices = [...bySource.values()].flatMap((methods) => {
      const shares = methods.map((method) => (1 + examplesOf(method)) ** 2);
      const sum = shares.reduce((a, b) => a + b);
      const whole = (sum > methods.length ? FACTORS.exemplified : 1) * (methods[0]?.isChanged ? ifChanged : 1);
      return methods.map((method, at) => ({ method, weight: (whole * (shares[at] as number)) / sum }));
    });
    if (choices.length > 0) this.#choices.set(name, choices);
    return choices;
  }
}
