// How the search edits and simplifies calls.

import type { Random } from "../../../search/random.js";
import type { Feature, Reach, Trial } from "../../../search/trial.js";
import type { ValueHints } from "../../../search/value-hints.js";
import { Vocabulary } from "../../../search/vocabulary.js";
import { EDIT_COUNTS, SHARES } from "../../../search/weights.js";
import { type Expression, isSteps } from "../calls/expression.js";
import type { CallResult } from "../calls/protocol.js";
import { type Contract, functionOf, isValue } from "./contract.js";
import { emptied } from "./emptied.js";
import { Sequences } from "./sequences.js";
import { smallerCalls } from "./smaller-calls.js";
import { Variator } from "./vary-call.js";

export interface CallTrial extends Trial<Expression> {
  /** A parent has it. */
  result?: CallResult;
}

/** In characters. A larger call is varied only if it is an example, and then hardly while there are others. */
const LARGE_CALL = { size: 6000, promise: 0.001 };
/** In characters. Writing a longer result takes more time than the call does. */
const CHEAP_RESULT = 1000;

export class CallEditor {
  readonly vocabulary: Vocabulary;
  readonly variator: Variator;
  readonly simpler = smallerCalls;
  readonly #sequences: Sequences;
  #emptied: Expression[] = [];

  constructor(
    readonly contract: Contract,
    readonly random: Random,
    hints?: ValueHints,
  ) {
    this.vocabulary = new Vocabulary(random);
    this.variator = new Variator(contract, this.vocabulary, hints);
    this.#sequences = new Sequences(this.variator);
  }

  partsOf(call: Expression): string[] {
    return isSteps(call) ? call.steps.map((step) => JSON.stringify(step)) : [JSON.stringify(call)];
  }

  onKept({ input: call, reach, result }: CallTrial): void {
    this.#sequences.learn(call, result?.methods ?? [], result?.text);
    this.contract.hear(call, result?.text);
    const forms = reach?.changed.length ? [...emptied(call)] : [];
    // A call with one value has only one such form, which chance soon finds.
    if (forms.length > 1) this.#emptied.push(...forms);
  }

  edit({ input, result }: CallTrial): Expression | undefined {
    const { random } = this;
    const operands = result?.operands ?? [];
    if (this.#emptied.length > 0 && random.chance(SHARES.emptied)) return this.#emptied.shift();
    if (isSteps(input) || (this.#sequences.continues(input) && random.chance(SHARES.sequence)))
      return this.#sequences.vary(input, operands);
    let call: Expression = input;
    for (let count = random.pick(EDIT_COUNTS.call); count > 0; count--) call = this.variator.vary(call, operands);
    return call;
  }

  onDropped(name: string): void {
    this.#emptied = this.#emptied.filter((call) => functionOf(call) !== name);
  }
}

/** Short calls run faster, and an edit to one is likelier to matter. An exported value cannot be edited. */
export function reachOfCall(
  call: Expression,
  { problem, features = [], text = "" }: CallResult,
  { changed = [], isExample = false }: { changed?: readonly Feature[]; isExample?: boolean } = {},
): Reach | undefined {
  const size = JSON.stringify(call).length;
  const isLarge = size > LARGE_CALL.size;
  if (problem || isValue(call) || (isLarge && !isExample)) return undefined;
  const cost = Math.max(size, text.length - CHEAP_RESULT);
  const promise = isLarge ? LARGE_CALL.promise : 1;
  return { features: [...features, ...changed], changed, family: functionOf(call), promise, cost };
}
