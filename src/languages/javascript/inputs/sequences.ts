// Several calls on one object. It may come from a class, a factory, or any call whose result has methods.

import type { Random } from "../../../search/random.js";
import type { Operands } from "../../../search/vary-text.js";
import { type Call, type Expression, isCall, isGet, isSteps, type Step, type Steps } from "../calls/expression.js";
import type { Method } from "../calls/protocol.js";
import { argumentPlace, functionOf, onStart } from "./contract.js";
import { guessByName } from "./examples/types/guesses.js";
import type { Variator } from "./vary-call.js";

const OBJECT = "it";
/** A cache shows its faults only once it is full and has turned over. */
const LENGTHS = [1, 2, 2, 3, 3, 4, 6, 10, 40];
const MOST_STEPS = 60;
/** Few keys, so that steps meet each other's. */
const KEYS = 7;
const PAUSES = [0, 100, 1000, 60_000];
const READS = /^(get|has|peek|size|length|count|keys|values|entries|is[A-Z]|to[A-Z])/;
const MOST_READS = 3;
/** Each is a share, from 0 to 1. */
const SHARES = {
  /** A builder's methods return another builder, so a chain does more than steps on the first. */
  chained: 0.3,
  pause: 0.08,
  /** The same method again fills or drains the object. */
  sameMethod: 0.4,
  key: 0.6,
  /** An id or a handle that an earlier step gave. */
  earlierResult: 0.15,
};

export class Sequences {
  /** The methods of what each function gives. */
  readonly #methods = new Map<string, readonly Method[]>();
  readonly #random: Random;

  constructor(readonly variator: Variator) {
    this.#random = variator.vocabulary.random;
  }

  learn(call: Expression, methods: readonly Method[]): void {
    if (!isSteps(call) && methods.length > 0) this.#methods.set(functionOf(call), methods);
  }

  /** Whether more can be done with what this gives. */
  continues(expression: Expression): boolean {
    return this.#methods.has(functionOf(expression));
  }

  vary(expression: Expression, operands: Operands): Expression {
    const random = this.#random;
    if (isSteps(expression)) return this.#varied(expression, operands);
    if (random.chance(SHARES.chained))
      return this.#callOn(expression, expression, random.pick(this.#methodsOf(expression)));
    let steps: Step[] = [{ name: OBJECT, value: expression }];
    for (let count = random.pick(LENGTHS); count > 0; count--) steps = this.#withStep(steps, steps.length);
    const reads = this.#methodsOf(expression).filter(({ name }) => READS.test(name));
    for (let count = Math.min(MOST_READS, reads.length); count > 0; count--)
      steps = this.#withStep(steps, steps.length, random.pick(reads));
    return { steps };
  }

  #varied({ steps }: Steps, operands: Operands): Steps {
    const random = this.#random;
    const at = 1 + random.below(steps.length - 1);
    const [first, step] = [steps[0] as Step, steps[at]];
    const choice = step && steps.length < MOST_STEPS ? random.below(8) : 0;
    if (!step || choice < 2)
      return { steps: this.#withStep(steps.slice(0, MOST_STEPS), 1 + random.below(steps.length)) };
    if (choice === 2 && step.name === undefined) return { steps: steps.toSpliced(at, 1) };
    if (choice === 3)
      return { steps: steps.toSpliced(at + 1 + random.below(steps.length - at), 0, { value: step.value }) };
    if (choice === 4) return { steps: steps.with(0, { ...first, value: this.variator.vary(first.value, operands) }) };
    const chain = onStart(step.value, first);
    if (!isCall(chain) || !isCall(step.value)) return { steps };
    const { args } = this.variator.varyLast(chain, operands);
    return { steps: steps.with(at, { ...step, value: { ...step.value, args } }) };
  }

  #withStep(steps: readonly Step[], at: number, wanted?: Method): Step[] {
    const random = this.#random;
    const { name = OBJECT, value: start } = steps[0] as Step;
    const methods = this.#methodsOf(start);
    if (methods.length === 0 || (!wanted && random.chance(SHARES.pause))) {
      const code = `new Promise((done) => setTimeout(done, ${random.pick(PAUSES)}))`;
      return steps.toSpliced(at, 0, { value: { await: { code, digest: code } } });
    }
    const earlier = steps
      .slice(1, at)
      .flatMap(({ value }) => (isCall(value) && isGet(value.call) ? value.call.get : []));
    const used = methods.filter((method) => earlier.includes(method.name));
    const method = wanted ?? random.pick(used.length > 0 && random.chance(SHARES.sameMethod) ? used : methods);
    const call = this.#callOn(start, { name }, method);
    const [key] = call.args;
    const source = 1 + random.below(at - 1);
    const isGuessed = this.variator.contract.isGuessed({ ...call, call: { get: method.name, of: start } });
    if (
      key !== undefined &&
      isGuessed &&
      source < at &&
      isCall((steps[source] as Step).value) &&
      random.chance(SHARES.earlierResult)
    ) {
      const result = steps[source]?.name ?? `result${steps.filter((step) => step.name !== undefined).length}`;
      const named = steps.with(source, { ...(steps[source] as Step), name: result });
      return named.toSpliced(at, 0, { value: { ...call, args: call.args.with(0, { name: result }) } });
    }
    // Keys are shared and the other values are not, so that a mix-up shows.
    const args = call.args.map((value, index) =>
      random.chance(SHARES.key) ? numbered(value, index === 0 ? random.below(KEYS) : steps.length) : value,
    );
    return steps.toSpliced(at, 0, { value: { ...call, args } });
  }

  #callOn(start: Expression, receiver: Expression, { name: get, parameters }: Method): Call {
    const random = this.#random;
    const { contract } = this.variator;
    const callWith = (args: Expression[]): Call => ({ call: { get, of: start }, args });
    const guesses = parameters.map(guessByName);
    contract.guess([
      callWith(guesses.map((values) => values[0] ?? null)),
      callWith(guesses.map((values) => values.at(-1) ?? null)),
    ]);
    const name = functionOf(callWith([]));
    const args: Expression[] = [];
    for (
      let known = contract.valuesAt(argumentPlace(name, 0));
      known.length > 0;
      known = contract.valuesAt(argumentPlace(name, args.length))
    ) {
      if (args.length >= contract.fewestOf(name) && random.chance(0.5)) break;
      args.push(random.pick(known));
    }
    return { call: { get, of: receiver }, args };
  }

  #methodsOf(start: Expression): readonly Method[] {
    return this.#methods.get(functionOf(start)) ?? [];
  }
}

/** One of a few values of the same kind. Text with a form of its own, such as a path or a date, stays. */
function numbered(value: Expression, number: number): Expression {
  if (typeof value === "number") return number;
  return typeof value === "string" && /^[a-z ]+$/i.test(value) ? String.fromCharCode(97 + (number % 26)) : value;
}
