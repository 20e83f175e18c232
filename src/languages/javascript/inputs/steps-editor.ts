// Makes and edits steps: several calls on one object, with pauses between them and reads at their end.

import type { Random } from "../../../search/random.js";
import type { Operands } from "../../../search/vary-text.js";
import { type Expression, isCall, isEntries, partsOf, type Step, type Steps, withParts } from "../calls/expression.js";
import type { Method } from "../calls/protocol.js";
import { isFunctionCode } from "./callbacks.js";
import { functionOf, onStart } from "./contract.js";
import type { MethodChoices } from "./method-choices.js";
import { type Habits, KEYS, type StepArguments } from "./step-arguments.js";
import type { Variator } from "./vary-call.js";

export const OBJECT = "it";
/** A cache shows its faults only once it is full and has turned over. */
const LENGTHS = [1, 2, 2, 3, 3, 4, 6, 6, 10, 20, 40];
const MOST_STEPS = 60;
/** A longer sequence always has shared keys. */
const LONGEST_FREE = 6;
/** A sequence of few methods gets further than one of all, in which some `clear` keeps undoing the rest. */
const METHOD_COUNTS = [1, 2, 2, 3, 3, 4, 6];
export const LONGEST_PAUSE = 60_000;
const PAUSES = [0, 100, 1000, LONGEST_PAUSE];
const READS = /^(get|has|peek|size|length|count|keys|values|entries|is[A-Z]|to[A-Z])/;
const MOST_READS = 3;
/** Each is a share, from 0 to 1. */
const SHARES = {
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
  /** A result that is the object's own list, and no copy of it, changes with later steps. */
  resultReadAgain: 0.2,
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

export class StepsEditor {
  readonly #random: Random;

  constructor(
    readonly variator: Variator,
    readonly methods: MethodChoices,
    readonly stepArguments: StepArguments,
  ) {
    this.#random = variator.vocabulary.random;
  }

  /** The start must give something with methods. */
  on(start: Expression): Steps {
    const random = this.#random;
    const methods = Array.from({ length: random.pick(METHOD_COUNTS) }, () => this.methods.pick(start));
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
    const read = this.#withReads(steps, habits);
    return { steps: random.chance(SHARES.resultReadAgain) ? withReadAgain(read, 1 + random.below(length)) : read };
  }

  /** A function that a method gives, such as a router's handler, shows what the object holds too. */
  #withReads(steps: Step[], habits: Habits | undefined): Step[] {
    const start = (steps[0] as Step).value;
    const isRead = (method: Method): boolean =>
      method.setter || this.methods.kinds.isBuilder(start, method)
        ? false
        : READS.test(method.name) || this.#givesFunction(start, method);
    const reads = this.methods.choicesOf(start).filter(({ method }) => isRead(method));
    let all = steps;
    for (let count = reads.length > 0 ? MOST_READS : 0; count > 0; count--)
      all = this.#withCall(all, all.length, this.#random.weighted(reads).method, habits);
    return all;
  }

  #givesFunction(start: Expression, method: Method): boolean {
    return this.methods.kinds.givenBy(start, method)?.methods[0]?.name === "";
  }

  vary({ steps }: Steps, operands: Operands): Steps {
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
      return this.methods.choicesOf(first.value).length === 0 || random.chance(SHARES.timed * SHARES.pause)
        ? this.#withPause(steps, gap)
        : this.#withCall(steps, gap, this.methods.pick(first.value), this.#habits());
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
    return steps.toSpliced(at, 0, pauseOf(random.pickAmong(PAUSES, own, own)));
  }

  #withCall(steps: readonly Step[], at: number, method: Method, habits: Habits | undefined): Step[] {
    const random = this.#random;
    const first = steps[0] as Step;
    const call = this.methods.callOn(first.value, { name: first.name ?? OBJECT }, method, (name) =>
      this.#argumentsAt(steps, at, name, habits),
    );
    const source = 1 + random.below(at - 1);
    const earlier = source < at ? steps[source] : undefined;
    if (!earlier || !isCall(earlier.value)) return steps.toSpliced(at, 0, { value: call });
    const name = newNameIn(steps);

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
    return this.stepArguments.inSequence(name, { earlier, habits });
  }

  #habits(): Habits | undefined {
    return this.#random.chance(SHARES.keyed) ? new Map() : undefined;
  }
}

/** What the step at this index gave is read once more at the end. */
function withReadAgain(steps: Step[], at: number): Step[] {
  const step = steps[at];
  if (!step || !isCall(step.value)) return steps;
  const name = step.name ?? newNameIn(steps);
  return [...steps.with(at, { ...step, name }), { value: { name } }];
}

function newNameIn(steps: readonly Step[]): string {
  return `value${steps.filter((step) => step.name !== undefined).length}`;
}

export function pauseOf(milliseconds: number): Step {
  const code = `new Promise((done) => setTimeout(done, ${milliseconds}))`;
  return { value: { await: { code, digest: code } } };
}

/** Its counts are small, and it has only some of its hooks. */
function scaledDown(value: Expression, random: Random): Expression {
  if (typeof value === "number" && Number.isInteger(value) && value > 0) return 2 + random.below(KEYS - 3);
  const isKept = ([, option]: [string, Expression]): boolean => !isFunctionCode(option) || random.chance(SHARES.hook);
  const fewer = isEntries(value) ? { entries: value.entries.filter(isKept) } : value;
  return withParts(fewer, (part) => scaledDown(part, random));
}
