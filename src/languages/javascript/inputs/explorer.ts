// Chooses the next inputs: it varies those that have led somewhere new.

import { Random } from "../../../search/random.js";
import type { Operands } from "../../../search/vary-text.js";
import { Vocabulary } from "../../../search/vocabulary.js";
import { append } from "../../../util/lists.js";
import { type Expression, isSteps } from "../calls/expression.js";
import type { CallResult } from "../calls/protocol.js";
import { type Contract, callsInChain, functionOf, isValue } from "./contract.js";
import { emptied } from "./emptied.js";
import { Sequences } from "./sequences.js";
import { Variator } from "./vary-call.js";

interface Parent {
  call: Expression;
  size: number;
  operands: Operands;
}

const MOST_PARENTS = 5000;
const LARGEST_PARENT = 6000;
const LATEST = 12;
/** The share of inputs that come from `emptied`, while there are any. */
const EMPTIED_SHARE = 0.15;
/** Of the inputs that are made from a call whose result has methods, the share that goes on to call those. */
const SEQUENCE_SHARE = 0.5;

export class Explorer {
  readonly vocabulary: Vocabulary;
  readonly variator: Variator;
  /** Every feature so far. */
  readonly seen = new Set<number>();
  readonly #random: Random;
  readonly #sequences: Sequences;
  readonly #byFunction = new Map<string, Parent[]>();
  #parents: Parent[] = [];
  #favoured: Parent[] = [];
  /** Exported values, which cannot be varied. A module may have nothing else. */
  readonly #values: Expression[] = [];
  #emptied: Expression[] = [];

  constructor(
    readonly contract: Contract,
    seed: number,
  ) {
    this.#random = new Random(seed);
    this.vocabulary = new Vocabulary(this.#random);
    this.variator = new Variator(this.contract, this.vocabulary);
    this.#sequences = new Sequences(this.variator);
  }

  get isEmpty(): boolean {
    return this.#parents.length === 0 && this.#values.length === 0;
  }

  /** Keeps the call for varying if it did something new, and says whether it did. */
  learn(call: Expression, result: CallResult, isFavoured = false): boolean {
    const { features = [] } = result;
    const before = this.seen.size;
    for (const feature of features) this.seen.add(feature);
    if (this.seen.size === before) return false;
    if (!result.problem) this.keep(call, result, isFavoured);
    return true;
  }

  /** A favoured call is varied more often. */
  keep(call: Expression, { operands = [], methods = [], text }: CallResult, isFavoured = false): void {
    this.#sequences.learn(call, methods);
    if (isValue(call)) return void this.#values.push(call);
    const parent = { call, operands, size: JSON.stringify(call).length };
    if (this.#parents.length >= MOST_PARENTS || (parent.size > LARGEST_PARENT && this.#parents.length > 0)) return;
    this.#parents.push(parent);
    append(this.#byFunction, functionOf(call), parent);
    this.contract.hear(call, text);
    if (isFavoured) {
      this.#favoured.push(parent);
      // A call with one value has only one such form, which chance soon finds.
      const forms = [...emptied(call)];
      if (forms.length > 1) this.#emptied.push(...forms);
    }
    // A function that was returned does its work when it is called.
    if (text?.startsWith("<function>") && callsInChain(call).length === 1)
      this.keep({ call, args: ["a"] }, { text: "" });
  }

  /** No more calls of this function are made. */
  abandon(name: string): void {
    const isOther = ({ call }: Parent): boolean => functionOf(call) !== name;
    this.#byFunction.delete(name);
    this.#parents = this.#parents.filter(isOther);
    this.#favoured = this.#favoured.filter(isOther);
    this.#emptied = this.#emptied.filter((call) => functionOf(call) !== name);
  }

  next(count: number): Expression[] {
    if (this.#parents.length === 0) return this.#values.slice(0, count);
    const random = this.#random;
    const functions = [...this.#byFunction.values()];
    const latest = this.#parents.slice(-LATEST);
    return Array.from({ length: count }, () => {
      if (this.#emptied.length > 0 && random.chance(EMPTIED_SHARE)) return this.#emptied.shift() as Expression;
      const isAimed = this.#favoured.length > 0 && random.chance(0.5);
      const among = isAimed
        ? this.#favoured
        : random.pick([latest, this.#parents, this.#parents, random.pick(functions), random.pick(functions)]);
      // Short inputs run faster, and a change to one is likelier to matter.
      const [one, other] = [random.pick(among), random.pick(among)];
      const parent = one.size <= other.size ? one : other;
      let { call } = parent;
      if (isSteps(call) || (this.#sequences.continues(call) && random.chance(SEQUENCE_SHARE)))
        return this.#sequences.vary(call, parent.operands);
      for (let changes = random.pick([1, 1, 1, 2, 2, 3, 5]); changes > 0; changes--)
        call = this.variator.vary(call, parent.operands);
      return call;
    });
  }
}
