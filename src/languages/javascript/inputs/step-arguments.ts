// The arguments of a new step. They are drawn from few keys and from the steps before it, so that steps meet each other.

import type { Random } from "../../../search/random.js";
import { type Expression, isEntries, partsOf } from "../calls/expression.js";
import { argumentPlace, type Contract } from "./contract.js";

/** More than a small cache holds, and few enough to come again. */
export const KEYS = 7;
/** Texts come from the first step and from so many before this one. */
const NEAR_STEPS = 8;
const PLACEHOLDER = /:\w+|\{\w+\}|\*+\w*/g;
/** Each is a share, from 0 to 1. */
const SHARES = {
  /** The arguments of one example fit each other. */
  wholeExample: 0.8,
  /** Most calls leave their optional arguments out. */
  optional: 0.3,
  /** A guessed member may be one that hides another, as in `a.url || a.path`. */
  guessedMember: 0.7,
  /** A path or a pattern is of use only beside one that it matches. */
  relatedText: 0.2,
  /** A guessed text has nothing else in its favour. */
  relatedGuess: 0.8,
  /** A request matches a route once its prefix stands before it and its parameters have values. */
  joinedTexts: 0.5,
  filledPlaceholders: 0.7,
};

export type Habits = Map<string, Expression[]>;

export interface Setting {
  /** The values of the steps before it. */
  earlier: readonly Expression[];
  /**
   * With these, each function keeps to one list of arguments, in which only the plain words and numbers change.
   * If each step chose afresh, hardly any long sequence would be without a wrong one.
   */
  habits: Habits | undefined;
}

export class StepArguments {
  /** The examples' lists of arguments on which a method threw. */
  readonly #refused = new WeakSet<readonly Expression[]>();

  constructor(
    readonly contract: Contract,
    readonly random: Random,
  ) {}

  refuse(args: readonly Expression[]): void {
    this.#refused.add(args);
  }

  /** What the contract allows the function of this name. */
  plain(name: string): Expression[] {
    const { contract, random } = this;
    const lists = [contract.listsOf(name).filter((args) => !this.#refused.has(args)), contract.admittedFor(name)];
    if (lists.some(({ length }) => length > 0) && random.chance(SHARES.wholeExample)) return random.pickAmong(...lists);
    const args: Expression[] = [];
    for (;;) {
      const known = contract.valuesAt(argumentPlace(name, args.length));
      if (known.length === 0 || (args.length >= contract.fewestOf(name) && !random.chance(SHARES.optional)))
        return args;
      args.push(random.pick(known));
    }
  }

  inSequence(name: string, { earlier, habits }: Setting): Expression[] {
    const { random } = this;
    const args = habits?.get(name) ?? this.plain(name);
    habits?.set(name, args);
    // Keys are shared and the other values are not, so that a mix-up shows.
    const own = habits
      ? args.map((value, at) => numbered(value, at === 0 ? random.below(KEYS) : earlier.length))
      : args;
    if (!partsOf(own).some((part) => typeof part === "string")) return own;
    const isGuessed = this.contract.listsOf(name).length === 0;
    const text = random.chance(isGuessed ? SHARES.relatedGuess : SHARES.relatedText) && this.#relatedText(earlier);
    if (isGuessed) return own.map((value) => this.#guessedWith(value, text || undefined));
    return own.map((value) => (text && hasForm(value) ? text : value));
  }

  /** A name in capitals is a constant, and an object inside is one that the method reaches into, so both stay. */
  #guessedWith(value: Expression, text: string | undefined): Expression {
    const isFree = (part: Expression): boolean => typeof part === "string" && !/^[A-Z]+$/.test(part);
    if (!isEntries(value)) return isFree(value) ? (text ?? value) : value;
    const kept = value.entries.filter(([, member]) => !isFree(member) || this.random.chance(SHARES.guessedMember));
    return { entries: kept.map(([key, member]) => [key, this.#guessedWith(member, text)]) };
  }

  #relatedText(earlier: readonly Expression[]): string | undefined {
    const { random } = this;
    const texts = [
      ...new Set(
        [...earlier.slice(0, 1), ...earlier.slice(1).slice(-NEAR_STEPS)].flatMap((value) =>
          partsOf(value).filter(hasForm),
        ),
      ),
    ];
    if (texts.length === 0) return undefined;
    // What was given first, such as a prefix, tends to stand first.
    const head = random.chance(SHARES.joinedTexts) ? random.pickAmong(texts, texts.slice(0, 1)) : "";
    const text = head + random.pick(texts);
    return random.chance(SHARES.filledPlaceholders) ? text.replace(PLACEHOLDER, "a") : text;
  }
}

/** Whether it is text with a form of its own, such as a path or a date. */
function hasForm(value: Expression): value is string {
  return typeof value === "string" && /[^a-z ]/i.test(value);
}

/** One of a few values of the same kind. */
function numbered(value: Expression, number: number): Expression {
  if (typeof value === "number") return number;
  const isWord = typeof value === "string" && /^[a-z][a-zA-Z -]*$/.test(value);
  return isWord ? String.fromCharCode(97 + (number % 26)) : value;
}
