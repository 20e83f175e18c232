// The words, names and numbers from which inputs are made: the program's own, and those that people forget.

import type { AST } from "@eslint-community/regexpp";
import { parsePattern, sampleOf } from "./pattern-samples.js";
import type { Random } from "./random.js";

/** What a file's source offers for making inputs, each with its offset. */
export interface Literals {
  strings: [string, number][];
  numbers: [number, number][];
  patterns: [source: string, offset: number][];
  /** The properties that it reads, and of those the ones that look like options. */
  names: [string, number][];
  options: [string, number][];
}

const FORGOTTEN_NAMES = ["__proto__", "constructor", "hasOwnProperty", "toString", "prototype", "length", "", "0"];
const FORGOTTEN_WORDS = [
  ..." \n\t",
  "  ",
  "\r\n",
  "\n\n",
  "0",
  "-1",
  "1.5",
  "a",
  "A",
  "é",
  "ß",
  "😀",
  "\u00a0",
  "\0",
  "true",
  "false",
  "null",
];
const PUNCTUATION = [..."!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"];
const FORGOTTEN_NUMBERS = [
  0,
  1,
  -1,
  2,
  3,
  10,
  0.5,
  -0.5,
  1.5,
  100,
  255,
  256,
  1000,
  1024,
  -0,
  Number.NaN,
  Infinity,
  -Infinity,
  1e21,
];

class Words {
  readonly strings: string[] = [];
  readonly numbers: number[] = [];
  readonly names: string[] = [];
  readonly options: string[] = [];
  readonly patterns: AST.Pattern[] = [];
  readonly #known = new Set<string>();

  add(literals: Literals, counts: (offset: number) => boolean): void {
    const novel = <Item>(kind: string, items: [Item, number][]): Item[] =>
      items.flatMap(([item, offset]) => {
        const key = `${kind} ${item}`;
        return counts(offset) && !this.#known.has(key) && this.#known.add(key) ? [item] : [];
      });
    const numbers = novel("number", literals.numbers);
    // Parsers compare character codes.
    const characters = numbers
      .filter((code) => Number.isInteger(code) && code >= 32 && code < 127)
      .map((code) => String.fromCharCode(code));
    for (const text of [...novel("string", literals.strings), ...characters]) this.strings.push(text);
    for (const number of numbers) this.numbers.push(number);
    for (const name of novel("name", literals.names)) this.names.push(name);
    for (const name of novel("option", literals.options)) this.options.push(name);
    for (const pattern of novel("pattern", literals.patterns).map(parsePattern))
      if (pattern) this.patterns.push(pattern);
  }
}

export class Vocabulary {
  readonly #all = new Words();
  /** Those of the lines that a change has touched. */
  readonly #aimed = new Words();

  constructor(readonly random: Random) {}

  add(literals: Literals, isAimedAt: (offset: number) => boolean = () => false): void {
    this.#all.add(literals, () => true);
    this.#aimed.add(literals, isAimedAt);
  }

  word(): string {
    const { random } = this;
    const { strings, patterns } = this.#some();
    const choice = random.below(10);
    if (choice < 3 && patterns.length > 0) {
      const sample = sampleOf(random.pick(patterns), random);
      const start = random.below(sample.length);
      return random.chance(0.6) ? sample : sample.slice(start, start + 1 + random.below(3));
    }
    if (choice < 7 && strings.length > 0) return random.pick(strings);
    return random.pickAmong(FORGOTTEN_WORDS, FORGOTTEN_WORDS, PUNCTUATION, PUNCTUATION, FORGOTTEN_NAMES);
  }

  /** For a property, or for a word that may become one. */
  name(): string {
    const { names, options, strings } = this.#some();
    return this.random.pickAmong(FORGOTTEN_NAMES, FORGOTTEN_NAMES, names, options, strings);
  }

  option(): string {
    const { options } = this.#aimed.options.length > 0 ? this.#some() : this.#all;
    return options.length > 0 && this.random.chance(0.8) ? this.random.pick(options) : this.name();
  }

  number(): number {
    const { random } = this;
    const number = random.pickAmong(FORGOTTEN_NUMBERS, this.#some().numbers);
    return random.chance(0.7) ? number : random.pick([number + 1, number - 1, -number]);
  }

  #some(): Words {
    const { strings, numbers, patterns, names } = this.#aimed;
    const isAimed = strings.length + numbers.length + patterns.length + names.length > 0;
    return isAimed && this.random.chance(0.35) ? this.#aimed : this.#all;
  }
}
