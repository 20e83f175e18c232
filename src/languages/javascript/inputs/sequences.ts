// Several calls on one object. It may come from a class, a factory, or any call whose result has methods or is a function.

import type { Random } from "../../../search/random.js";
import type { Operands } from "../../../search/vary-text.js";
import { append } from "../../../util/lists.js";
import {
  type Call,
  type Expression,
  isCall,
  isEntries,
  isSteps,
  partsOf,
  type Step,
  type Steps,
  withParts,
} from "../calls/expression.js";
import type { Method, Offer } from "../calls/protocol.js";
import { callsInChain, functionOf, onStart } from "./contract.js";
import { methodCall, ResultKinds } from "./result-kinds.js";
import { type Habits, isFunctionCode, KEYS, StepArguments } from "./step-arguments.js";
import { replaced, type Variator } from "./vary-call.js";

export const OBJECT = "it";
/** A cache shows its faults only once it is full and has turned over. */
const LENGTHS = [1, 2, 2, 3, 3, 4, 6, 6, 10, 20, 40];
const MOST_STEPS = 60;
/** A longer sequence always has shared keys. */
const LONGEST_FREE = 6;
/** A sequence of few methods gets further than one of all, in which some `clear` keeps undoing the rest. */
const METHOD_COUNTS = [1, 2, 2, 3, 3, 4, 6];
const PAUSES = [0, 100, 1000, 60_000];
const READS = /^(get|has|peek|size|length|count|keys|values|entries|is[A-Z]|to[A-Z])/;
const MOST_READS = 3;
/** An object with state may have a `clone` too. */
const FEW_COPIES = 2;
const BUILDER_LINKS = [0, 0, 1, 1, 2, 3];
/** A method is this much likelier if its source has changed, and if people have written examples of it. */
const FACTORS = { changed: 4, exemplified: 3 };
/** Each is a share, from 0 to 1. */
const SHARES = {
  /** One more call is the shortest way to go on. */
  chained: 0.2,
  /** Where methods return changed copies, a chain does more than steps on the first. */
  chainedCopies: 0.8,
  ownStart: 0.3,
  /** A chain that ends in a plain value is mostly about its arguments. */
  finishedChain: 0.5,
  /** An argument that the program makes, such as a schema's field, is built further. */
  composed: 0.3,
  /** A limit of 500 is never reached in a few dozen steps. */
  smallLimits: 0.6,
  /** An example's hooks suit its own values, and may throw on others. */
  hook: 0.3,
  /** Of the sequences, those in which time passes, and of their steps, the pauses. */
  timed: 0.4,
  pause: 0.25,
  /** Of the sequences, those with a few keys in place of the examples' own words and numbers. */
  keyed: 0.5,
  /** An id or a handle that an earlier step gave. */
  earlierResult: 0.15,
  /** A listener can only be removed by the function that was added. */
  earlierFunction: 0.4,
  /** What a method gives is called in turn, where it can be. */
  onResult: 0.7,
  /** The last steps take their texts from those before them, so they are made again after an edit. */
  newEnding: 0.3,
};

type Edit = "insert" | "drop" | "repeat" | "swap" | "redo" | "start" | "argument";
/** A new step and a new value are what reaches new code. */
const EDITS: readonly { edit: Edit; weight: number }[] = [
  { edit: "insert", weight: 4 },
  { edit: "argument", weight: 3 },
  { edit: "start", weight: 2 },
  { edit: "redo", weight: 1 },
  { edit: "drop", weight: 1 },
  { edit: "repeat", weight: 1 },
  { edit: "swap", weight: 1 },
];

export class Sequences {
  readonly #kinds: ResultKinds;
  readonly #arguments: StepArguments;
  readonly #random: Random;
  /** For each function, the methods of its results, each with how likely it is. */
  readonly #choices = new Map<string, { method: Method; weight: number }[]>();

  constructor(readonly variator: Variator) {
    this.#random = variator.vocabulary.random;
    this.#kinds = new ResultKinds(variator.contract);
    this.#arguments = new StepArguments(variator.contract, this.#random);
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
    if (isSteps(expression)) return this.#varied(expression, operands);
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
      return this.#stepsOn(this.#settled(maker));
    const start = this.#settled(this.#built(maker, random.pick(BUILDER_LINKS)));
    if (this.#choicesOf(start).length === 0) return this.variator.vary(expression, operands);
    const endings = this.#choicesOf(start).filter(({ method }) => !this.#kinds.isBuilder(start, method));
    const ending = endings.length > 0 ? random.weighted(endings).method : this.#pickMethod(start);
    return this.#callOn(start, start, ending, (name) => this.#arguments.plain(name));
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
    return this.#kinds.isBuilder(start, method) && !this.#kinds.of(methodCall(start, method))?.isRepeated;
  }

  /** With so many more calls of methods that give the same kind of object. */
  #built(start: Call, count: number): Call {
    const links = this.#choicesOf(start).filter(({ method }) => this.#kinds.isBuilder(start, method));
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

  #stepsOn(start: Expression): Steps {
    const random = this.#random;
    const methods = Array.from({ length: random.pick(METHOD_COUNTS) }, () => this.#pickMethod(start));
    const length = random.pick(LENGTHS);
    const [isTimed, habits] = [random.chance(SHARES.timed), length > LONGEST_FREE ? new Map() : this.#habits()];
    const value = random.chance(SHARES.smallLimits) ? scaledDown(start, random) : start;
    let steps: Step[] = [{ name: OBJECT, value }];
    for (let count = length; count > 0; count--) {
      steps =
        isTimed && random.chance(SHARES.pause)
          ? this.#withPause(steps, steps.length)
          : this.#withCall(steps, steps.length, random.pick(methods), habits);
    }
    return { steps: this.#withReads(steps, habits) };
  }

  /** A function that a method gives, such as a router's handler, shows what the object holds too. */
  #withReads(steps: Step[], habits: Habits | undefined): Step[] {
    const start = (steps[0] as Step).value;
    const isRead = (method: Method): boolean =>
      this.#kinds.isBuilder(start, method) ? false : READS.test(method.name) || this.#givesFunction(start, method);
    const reads = this.#choicesOf(start).filter(({ method }) => isRead(method));
    let all = steps;
    for (let count = reads.length > 0 ? MOST_READS : 0; count > 0; count--)
      all = this.#withCall(all, all.length, this.#random.weighted(reads).method, habits);
    return all;
  }

  #givesFunction(start: Expression, method: Method): boolean {
    return this.#kinds.of(methodCall(start, method))?.methods[0]?.name === "";
  }

  #varied({ steps }: Steps, operands: Operands): Steps {
    const edited = this.#edited(steps.slice(0, MOST_STEPS), operands);
    return { steps: this.#random.chance(SHARES.newEnding) ? this.#redone(edited, edited.length - 1) : edited };
  }

  #edited(steps: Step[], operands: Operands): Step[] {
    const random = this.#random;
    const at = 1 + random.below(steps.length - 1);
    const [first, step, next] = [steps[0] as Step, steps[at], steps[at + 1]];
    const { edit } = random.weighted(EDITS);
    if (!step || edit === "insert") {
      const gap = 1 + random.below(steps.length);
      return this.#choicesOf(first.value).length === 0 || random.chance(SHARES.timed * SHARES.pause)
        ? this.#withPause(steps, gap)
        : this.#withCall(steps, gap, this.#pickMethod(first.value), this.#habits());
    }
    if (edit === "start") return steps.with(0, { ...first, value: this.variator.vary(first.value, operands) });
    if (edit === "redo") return this.#redone(steps, at);
    if (edit === "repeat") return steps.toSpliced(at + 1 + random.below(steps.length - at), 0, { value: step.value });
    // A later step may use a named one.
    if (edit === "drop" && step.name === undefined) return steps.toSpliced(at, 1);
    if (edit === "swap" && step.name === undefined && next) return steps.toSpliced(at, 2, next, step);
    const chain = onStart(step.value, first);
    if (!isCall(chain) || !isCall(step.value)) return this.#withPause(steps.toSpliced(at, step.name ? 0 : 1), at);
    const { args } = this.variator.varyLast(chain, operands);
    return steps.with(at, { ...step, value: { ...step.value, args } });
  }

  /** The step's last call gets new arguments. */
  #redone(steps: Step[], at: number): Step[] {
    const step = steps[at];
    if (at === 0 || !step || !isCall(step.value)) return steps;
    const name = functionOf(onStart(step.value, steps[0] as Step));
    const args = this.#argumentsAt(steps, at, name, this.#habits());
    return steps.with(at, { ...step, value: { ...step.value, args } });
  }

  /** Most limits of time are among the steps' own numbers. */
  #withPause(steps: readonly Step[], at: number): Step[] {
    const random = this.#random;
    const own = partsOf((steps[0] as Step).value).flatMap((part) =>
      typeof part === "number" && part >= 1 ? [Math.ceil(part / 2), part, part + 1, 3 * part] : [],
    );
    const code = `new Promise((done) => setTimeout(done, ${random.pickAmong(PAUSES, own, own)}))`;
    return steps.toSpliced(at, 0, { value: { await: { code, digest: code } } });
  }

  #withCall(steps: readonly Step[], at: number, method: Method, habits: Habits | undefined): Step[] {
    const random = this.#random;
    const first = steps[0] as Step;
    const call = this.#callOn(first.value, { name: first.name ?? OBJECT }, method, (name) =>
      this.#argumentsAt(steps, at, name, habits),
    );
    const source = 1 + random.below(at - 1);
    const earlier = source < at ? steps[source] : undefined;
    if (!earlier || !isCall(earlier.value)) return steps.toSpliced(at, 0, { value: call });
    const name = `value${steps.filter((step) => step.name !== undefined).length}`;

    const [given, taken] = [earlier.value.args.findIndex(isFunctionCode), call.args.findIndex(isFunctionCode)];
    if (given >= 0 && taken >= 0 && random.chance(SHARES.earlierFunction)) {
      const { args } = earlier.value;
      return steps
        .toSpliced(at, 0, { value: { ...call, args: call.args.with(taken, { name }) } })
        .with(source, { ...earlier, value: { ...earlier.value, args: args.with(given, { name }) } })
        .toSpliced(source, 0, { name, value: args[given] ?? null });
    }
    // Nothing says what type a result has, so it stands only where the type was guessed anyway.
    const isOpen =
      call.args.length > 0 && this.variator.contract.listsOf(functionOf(onStart(call, first))).length === 0;
    if (!isOpen || !random.chance(SHARES.earlierResult)) return steps.toSpliced(at, 0, { value: call });
    const result = earlier.name ?? name;
    return steps
      .toSpliced(at, 0, { value: { ...call, args: call.args.with(0, { name: result }) } })
      .with(source, { ...earlier, name: result });
  }

  #argumentsAt(steps: readonly Step[], at: number, name: string, habits: Habits | undefined): Expression[] {
    const earlier = steps.slice(0, at).map(({ value }) => value);
    return this.#arguments.inSequence(name, { earlier, habits });
  }

  #habits(): Habits | undefined {
    return this.#random.chance(SHARES.keyed) ? new Map() : undefined;
  }

  /** `receiver` is `start`, or the name that holds it. */
  #callOn(start: Expression, receiver: Expression, method: Method, argumentsFor: (name: string) => Expression[]): Call {
    const known = methodCall(start, method);
    const call = methodCall(receiver, method, argumentsFor(functionOf(known)));
    const given = this.#kinds.of(known);
    if (!given || given.isPromised || this.#kinds.isBuilder(start, method) || !this.#random.chance(SHARES.onResult))
      return call;
    const next = this.#pickMethod(known);
    return methodCall(call, next, argumentsFor(functionOf(methodCall(known, next))));
  }

  #pickMethod(start: Expression): Method {
    return this.#random.weighted(this.#choicesOf(start)).method;
  }

  /** Methods with one source, such as aliases or a router's verbs, share one weight. Most of it goes to those with examples. */
  #choicesOf(start: Expression): { method: Method; weight: number }[] {
    const name = functionOf(start);
    const known = this.#choices.get(name);
    if (known) return known;
    const bySource = new Map<string, Method[]>();
    for (const method of this.#kinds.of(start)?.methods ?? []) append(bySource, method.digest, method);
    const examplesOf = (method: Method): number =>
      this.variator.contract.listsOf(functionOf(methodCall(start, method))).length;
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

function withReplaced(whole: Expression, old: Expression, now: Expression): Expression {
  return whole === old ? now : withParts(whole, (part) => withReplaced(part, old, now));
}

/** Its counts are small, and it has only some of its hooks. */
function scaledDown(value: Expression, random: Random): Expression {
  if (typeof value === "number" && Number.isInteger(value) && value > 0) return 2 + random.below(KEYS - 3);
  const isKept = ([, option]: [string, Expression]): boolean => !isFunctionCode(option) || random.chance(SHARES.hook);
  const fewer = isEntries(value) ? { entries: value.entries.filter(isKept) } : value;
  return withParts(fewer, (part) => scaledDown(part, random));
}
