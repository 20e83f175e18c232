// Goes on with what a call gives, by a longer chain or by steps. That may be an object with methods, or a function.

import type { Random } from "../../../search/random.js";
import type { Operands } from "../../../search/vary-text.js";
import { type Call, type Expression, isCall, isSteps, partsOf, withParts } from "../calls/expression.js";
import type { Method, Offer } from "../calls/protocol.js";
import { callsInChain, functionOf } from "./contract.js";
import { MethodChoices } from "./method-choices.js";
import { methodCall, ResultKinds } from "./result-kinds.js";
import { StepArguments } from "./step-arguments.js";
import { StepsEditor } from "./steps-editor.js";
import { replaced, type Variator } from "./vary-call.js";

/** An object with state may have a `clone` too. */
const FEW_COPIES = 2;
const BUILDER_LINKS = [0, 0, 1, 1, 2, 3];
/** Each is a share, from 0 to 1. */
const SHARES = {
  /** One more call is the shortest way to go on. */
  chained: 0.2,
  /** Where methods return changed copies, a chain does more than steps on the first. */
  chainedCopies: 0.8,
  /** The parent's own object may be the only one with some rare option. */
  ownStart: 0.3,
  /** A chain that ends in a plain value is mostly about its arguments. */
  finishedChain: 0.5,
  /** An argument that the program makes, such as a schema's field, is built further. */
  composed: 0.3,
};

export class Sequences {
  readonly #kinds: ResultKinds;
  readonly #methods: MethodChoices;
  readonly #arguments: StepArguments;
  readonly #steps: StepsEditor;
  readonly #random: Random;

  constructor(readonly variator: Variator) {
    this.#random = variator.vocabulary.random;
    this.#kinds = new ResultKinds(variator.contract);
    this.#methods = new MethodChoices(this.#kinds, this.#random);
    this.#arguments = new StepArguments(variator.contract, this.#random);
    this.#steps = new StepsEditor(variator, this.#methods, this.#arguments);
  }

  learn(call: Expression, offers: readonly Offer[], text = ""): void {
    this.#kinds.learn(call, offers);
    if (isCall(call) && text.startsWith("throws")) this.#arguments.refuse(call.args);
  }

  /** Whether more can be done with what it, or a call in it, gives. */
  continues(expression: Expression): boolean {
    return partsOf(expression).some((part) => isCall(part) && this.#kinds.of(part));
  }

  vary(expression: Expression, operands: Operands): Expression {
    const random = this.#random;
    if (isSteps(expression)) return this.#steps.vary(expression, operands);
    const hasKind = (part: Expression): part is Call => isCall(part) && this.#kinds.of(part) !== undefined;
    const links = callsInChain(expression).filter(hasKind);
    const inner = callsInChain(expression).flatMap(({ args }) => partsOf(args).filter(hasKind));
    if (inner.length > 0 && (links.length === 0 || random.chance(SHARES.composed))) {
      const chosen = random.pick(inner);
      return withReplaced(expression, chosen, this.#built(chosen, 1));
    }
    const [last] = links;
    if (!last) return this.variator.vary(expression, operands);
    if (last !== expression && random.chance(SHARES.finishedChain))
      return this.variator.vary(replaced(expression, last, this.#built(last, random.below(2))), operands);
    const maker = this.#makerLike(last);
    const copies = this.#kinds.of(last)?.methods.filter((method) => this.#makesCopy(last, method)) ?? [];
    if (!random.chance(copies.length > FEW_COPIES ? SHARES.chainedCopies : SHARES.chained))
      return this.#steps.on(this.#settled(maker));
    const start = this.#settled(this.#built(maker, random.pick(BUILDER_LINKS)));
    if (this.#methods.choicesOf(start).length === 0) return this.variator.vary(expression, operands);
    const endings = this.#methods.choicesOf(start).filter(({ method }) => !this.#kinds.isBuilder(start, method));
    const ending = endings.length > 0 ? random.weighted(endings).method : this.#methods.pick(start);
    return this.#methods.callOn(start, start, ending, (name) => this.#arguments.plain(name));
  }

  /** A parent may be kept for how it fails, and steps need an object that works. The shorter of two has less in the way. */
  #makerLike(call: Call): Call {
    const random = this.#random;
    const makers = this.#kinds.of(call)?.makers ?? [];
    if (makers.length === 0 || random.chance(SHARES.ownStart)) return call;
    const [one, other] = [random.pick(makers), random.pick(makers)];
    return partsOf(one).length <= partsOf(other).length ? one : other;
  }

  #makesCopy(start: Expression, method: Method): boolean {
    return this.#kinds.isBuilder(start, method) && !this.#kinds.givenBy(start, method)?.isRepeated;
  }

  /** With so many more calls of methods that give the same kind of object. */
  #built(start: Call, count: number): Call {
    const links = this.#methods.choicesOf(start).filter(({ method }) => this.#kinds.isBuilder(start, method));
    let chain = start;
    for (let left = links.length > 0 ? count : 0; left > 0; left--) {
      const { method } = this.#random.weighted(links);
      const call = methodCall(this.#settled(chain), method);
      chain = { ...call, args: this.#arguments.plain(functionOf(call)) };
    }
    return chain;
  }

  #settled(call: Call): Expression {
    return this.#kinds.of(call)?.isPromised ? { await: call } : call;
  }
}

function withReplaced(whole: Expression, old: Expression, now: Expression): Expression {
  return whole === old ? now : withParts(whole, (part) => withReplaced(part, old, now));
}
