// Makes a new call from an old one, by one small change.

import type { Random } from "../../../search/random.js";
import type { ValueHints } from "../../../search/value-hints.js";
import { type Operands, varyText, wordIn } from "../../../search/vary-text.js";
import type { Vocabulary } from "../../../search/vocabulary.js";
import { NAMED_BY_CHANGE, SHARES } from "../../../search/weights.js";
import {
  type Call,
  type Entries,
  type Expression,
  isAwait,
  isCall,
  isEntries,
  isGet,
  numberExpression,
  partsOf,
  UNDEFINED,
} from "../calls/expression.js";
import { callbackLike, isFunctionCode } from "./callbacks.js";
import {
  argumentPlace,
  type Contract,
  callsInChain,
  functionOf,
  itemPlace,
  keyPlace,
  type Place,
  typeOf,
} from "./contract.js";
import { belowTop, linked, unlinked } from "./identity.js";

const MOST_ITEMS = 12;
/** Where examples have percent escapes, an escaped separator shows whether a text is split before it is decoded. */
const ESCAPED_SHARE = 0.08;
/** The examples' own callbacks give results that fit, so they keep their turn. */
const MADE_UP_CALLBACK_SHARE = 0.6;
const OTHER_TYPES: readonly Expression[] = [
  null,
  UNDEFINED,
  true,
  false,
  0,
  1,
  "",
  "a",
  [],
  ["a"],
  [1],
  { entries: [] },
  { entries: [["a", 1]] },
  { code: "() => true", digest: "() => true" },
];

export class Variator {
  /** The share of changes that put a value of another type in a place. */
  otherTypeShare = 0.03;
  readonly #random: Random;
  readonly #hasEscapes: boolean;
  #whole: Expression = null;
  #operands: Operands = [];

  constructor(
    readonly contract: Contract,
    readonly vocabulary: Vocabulary,
    /** Capture has no change to take them from. */
    readonly hints?: ValueHints,
  ) {
    this.#random = vocabulary.random;
    this.#hasEscapes = contract.texts.some((text) => /%[\dA-F]{2}/.test(text));
  }

  vary(expression: Expression, operands: Operands): Expression {
    const calls = callsInChain(expression);
    if (calls.length === 0) return expression;
    this.#whole = expression;
    this.#operands = operands;
    const chosen = this.#random.pick(calls);
    return replaced(expression, chosen, this.#call(chosen));
  }

  /** Changes only the arguments of the chain's last call. */
  varyLast(call: Call, operands: Operands): Call {
    this.#whole = call;
    this.#operands = operands;
    return this.#call(call);
  }

  #call(call: Call): Call {
    const random = this.#random;
    const { args } = call;
    const name = functionOf(call);
    const next = argumentPlace(name, args.length);
    const known = this.contract.valuesAt(next);
    if (known.length > 0 && (args.length === 0 || random.chance(0.15)))
      return { ...call, args: [...args, random.pick(known)] };
    if (args.length < 4 && random.chance(this.otherTypeShare)) {
      return {
        ...call,
        args: [...args, random.chance(0.6) ? this.#withNewKey({ entries: [] }, next) : random.pick(OTHER_TYPES)],
      };
    }
    if (args.length === 0 || random.chance(args.length > 1 ? 0.04 : this.otherTypeShare / 4))
      return { ...call, args: args.slice(0, -1) };
    const index = random.below(args.length);
    const twin = random.pick(args);
    // Functions of two values often treat equal ones apart.
    const isCopy = twin !== args[index] && typeOf(twin) === typeOf(args[index] as Expression) && random.chance(0.15);
    return {
      ...call,
      args: args.with(index, isCopy ? twin : this.#value(args[index] as Expression, argumentPlace(name, index))),
    };
  }

  #value(value: Expression, place: Place): Expression {
    const random = this.#random;
    if (random.chance(this.otherTypeShare)) return random.chance(0.2) ? [value] : random.pick(OTHER_TYPES);
    const known = this.contract.valuesAt(place);
    if (known.length > 1 && random.chance(0.07)) return random.pick(known);
    if (typeof value === "string") return this.#text(value, place);
    if (typeof value === "boolean") return !value;
    if (isFunctionCode(value) && random.chance(MADE_UP_CALLBACK_SHARE)) return callbackLike(known, random);
    if (typeOf(value) === "number") return numberExpression(this.#number(typeof value === "number" ? value : 0));
    const tied = unlinked(value);
    if (tied?.identity === "cyclic" && !unlinked(tied.literal) && random.chance(0.2)) return belowTop(value);
    if (tied) {
      if (random.chance(0.2)) return tied.literal;
      const literal = this.#value(tied.literal, place);
      // A value of another type has no parts to tie.
      return typeOf(literal) === typeOf(tied.literal) ? { ...tied.call, args: [literal] } : literal;
    }
    const shared = random.chance(0.03) && this.#withObjectTwice(value);
    if (shared) return shared;
    if (Array.isArray(value)) return this.#list(value, itemPlace(place));
    if (isEntries(value)) return this.#entries(value, place);
    return isCall(value) && random.chance(0.8)
      ? this.#call(value)
      : random.pick(known.length > 0 ? known : OTHER_TYPES);
  }

  /** It gains a second way to one of its members. Code that notes what it has visited may mistake that for a cycle. */
  #withObjectTwice(value: Expression): Expression | undefined {
    const members = Array.isArray(value) ? [...value.entries()] : isEntries(value) ? value.entries : [];
    const objects = members.filter(([, member]) => Array.isArray(member) || isEntries(member));
    if (objects.length === 0) return undefined;
    const [key, member] = this.#random.pick(objects);
    if (Array.isArray(value)) return linked("shared", [...value, member], [[[value.length], [key]]]);
    const other = `${key}2`;
    const entries = (value as Entries).entries.filter(([name]) => name !== other);
    return linked("shared", { entries: [...entries, [other, member]] }, [[[other], [key]]]);
  }

  #text(text: string, place: Place): string {
    const { texts } = this.contract;
    const isNamed = place.key !== undefined && this.hints?.relevanceOf([place.key]) === "line";
    const hinted = isNamed ? SHARES.hintedNamedText : SHARES.hintedText;
    if (this.hints && this.#random.chance(hinted)) return this.hints.textFor(text, this.#random);
    if (texts.length > 0 && this.#random.chance(0.04)) return this.#random.pick(texts);
    if (this.#hasEscapes && this.#random.chance(ESCAPED_SHARE)) return this.#withEscape(text);
    const otherText = (): string => {
      const known = this.contract.valuesAt(place);
      const other = known.length > 0 && this.#random.chance(0.6) ? this.#random.pick(known) : undefined;
      return typeof other === "string" ? other : this.#textBeside();
    };
    return varyText(text, { vocabulary: this.vocabulary, operands: this.#operands, otherText });
  }

  #withEscape(text: string): string {
    const signs = [...text.matchAll(/(?![\w%])[ -~]/g)];
    if (signs.length === 0) return `${text}%20`;
    const { 0: sign, index } = this.#random.pick(signs);
    return `${text.slice(0, index)}%${sign.charCodeAt(0).toString(16).toUpperCase()}${text.slice(index + 1)}`;
  }

  /** A string or a key of the same call. An option often has to name what another argument holds. */
  #textBeside(): string {
    const texts = partsOf(this.#whole).flatMap((part) =>
      typeof part === "string" ? part : isEntries(part) ? part.entries.map(([key]) => key) : [],
    );
    return texts.length > 0 ? this.#random.pick(texts) : "a";
  }

  #number(number: number): number {
    const random = this.#random;
    const [seen, wanted] = this.#operands.length > 0 && random.chance(0.3) ? random.pick(this.#operands) : [];
    if (typeof seen === "number" && typeof wanted === "number") {
      const scaled = seen === 0 ? wanted : (number * wanted) / seen;
      return (
        random.pick([wanted, seen, number + wanted - seen, number + seen - wanted, scaled]) + random.pick([0, 0, 1, -1])
      );
    }
    if (random.chance(0.5)) return this.vocabulary.number();
    return random.pick([
      number + 1,
      number - 1,
      -number,
      number * 2,
      number * 10,
      number * 1000,
      Math.floor(number / 2),
      number + 0.5,
      0,
    ]);
  }

  #list(items: Expression[], place: Place): Expression[] {
    const random = this.#random;
    const at = random.below(items.length);
    const choice = items.length === 0 ? 0 : random.below(12);
    if (choice < 3 && items.length < MOST_ITEMS) {
      const sources = [items, this.contract.valuesAt(place)].filter((list) => list.length > 0);
      const item =
        sources.length > 0
          ? random.pickAmong(...sources)
          : random.pick([0, 1, wordIn(this.#textBeside(), this.vocabulary)]);
      return items.toSpliced(random.below(items.length + 1), 0, random.chance(0.5) ? item : this.#value(item, place));
    }
    if (choice === 3) return items.toSpliced(at, random.chance(0.8) ? 1 : items.length);
    if (choice === 4)
      return random.chance(0.5) ? items.toReversed() : [...items.toSpliced(at, 1), items[at] as Expression];
    return items.with(at, this.#value(items[at] as Expression, place));
  }

  #entries(object: Entries, place: Place): Entries {
    const random = this.#random;
    const { entries } = object;
    const at = entries.length === 0 ? 0 : this.#indexAmong(entries.map(([key]) => key));
    const [key, value] = entries[at] ?? ["", null];
    const choice = entries.length === 0 ? 0 : random.below(10);
    if (choice < 3 && entries.length < MOST_ITEMS) return this.#withNewKey(object, place);
    if (choice === 3) return { entries: entries.toSpliced(at, 1) };
    if (choice > 4) return { entries: entries.with(at, [key, this.#value(value, keyPlace(place, key))]) };
    const renamed = random.pick([
      this.vocabulary.name(),
      wordIn(this.#textBeside(), this.vocabulary),
      this.#text(key, place),
    ]);
    return entries.some(([other]) => other === renamed) ? object : { entries: entries.with(at, [renamed, value]) };
  }

  #indexAmong(keys: readonly string[]): number {
    const weightOf = (key: string): number => NAMED_BY_CHANGE[this.hints?.relevanceOf([key]) ?? "none"];
    return this.#random.weighted(keys.map((key, index) => ({ index, weight: weightOf(key) }))).index;
  }

  #withNewKey({ entries }: Entries, place: Place): Entries {
    const random = this.#random;
    const keys = this.contract.keysAt(place);
    const word = wordIn(this.#textBeside(), this.vocabulary);
    const key =
      keys.length > 0 && random.chance(0.5)
        ? (keys[this.#indexAmong(keys)] as string)
        : random.chance(0.8)
          ? this.vocabulary.option()
          : word;
    const known = this.contract.valuesAt(keyPlace(place, key));
    const isKnown = known.length > 0 && random.chance(keys.includes(key) ? 0.85 : 0.4);
    const guesses: Expression[] = [
      true,
      true,
      false,
      word,
      [word],
      this.vocabulary.word(),
      numberExpression(this.vocabulary.number()),
      { entries: [[word, random.pick(["b", true, 1])]] },
    ];
    const value = isKnown ? random.pick(known) : random.pick(random.chance(0.1) ? OTHER_TYPES : guesses);
    return { entries: [...entries.filter(([other]) => other !== key), [key, value]] };
  }
}

/** The chain, with one of its calls exchanged. */
export function replaced(chain: Expression, old: Call, now: Expression): Expression {
  if (chain === old) return now;
  if (isCall(chain)) return { ...chain, call: replaced(chain.call, old, now) };
  if (isGet(chain)) return { ...chain, of: replaced(chain.of, old, now) };
  return isAwait(chain) ? { await: replaced(chain.await, old, now) } : chain;
}
