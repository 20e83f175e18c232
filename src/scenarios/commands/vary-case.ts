import type { Random } from "../../search/random.js";
import { varyText } from "../../search/vary-text.js";
import { Vocabulary } from "../../search/vocabulary.js";
import { EDIT_COUNTS, SHARES } from "../../search/weights.js";
import { type ChangedSource, literalsIn, numbersIn } from "./changed-words.js";

const LONGEST = 70_000;
/** What a program may measure: a word, a field, a quoted text, a line, or all of it. */
const PARTS = [/[\p{L}\d]+/gu, /[\p{L}\d]+/gu, /[^\s,;]+/gu, /(?<=")[^"\n]+(?=")/gu, /.+/gu, /.+/gsu];

/** Makes new texts from known ones, aimed at a change. */
export class CaseVarier {
  readonly #vocabulary: Vocabulary;
  /** Words as long as the numbers of the change. */
  readonly #openers: string[];
  readonly #numbers: [changed: number[], all: number[]];

  constructor(
    { changed, all }: ChangedSource,
    readonly random: Random,
  ) {
    this.#vocabulary = new Vocabulary(random);
    this.#vocabulary.add(literalsIn(changed), () => true);
    this.#vocabulary.add(literalsIn(all));
    this.#numbers = [numbersIn(changed), numbersIn(all)];
    const lengths = this.#numbers[0].filter((number) => Number.isInteger(number) && number > 1 && number <= LONGEST);
    this.#openers = [0, 1, -1].flatMap((step) => lengths.slice(0, 8).map((length) => "a".repeat(length + step)));
  }

  vary(text: string, otherText: () => string): string {
    const { random } = this;
    const opener = random.chance(SHARES.wordOfChangedLength) && this.#openers.shift();
    if (opener) return opener;
    const [changed, all] = this.#numbers;
    if (all.length > 0 && random.chance(SHARES.towardNumber))
      return this.#toward(text, random.pickAmong(changed, changed, changed, all) + random.pick([0, 0, 1, -1]));
    const around = { vocabulary: this.#vocabulary, operands: [], otherText };
    let varied = text;
    for (let count = random.pick(EDIT_COUNTS.command); count > 0; count--) varied = varyText(varied, around);
    return varied;
  }

  /** Makes something in the text have this value, length or count. */
  #toward(text: string, number: number): string {
    const { random } = this;
    const change = (pattern: RegExp, changed: (part: string) => string): string => {
      const parts = [...text.matchAll(pattern)];
      if (parts.length === 0) return text + changed("a");
      const { 0: part, index } = random.pick(parts);
      // What stands alone cannot be crowded out of the output.
      return random.chance(0.25)
        ? changed(part)
        : text.slice(0, index) + changed(part) + text.slice(index + part.length);
    };
    const isSize = Number.isInteger(number) && number >= 0 && number <= LONGEST;
    if (!isSize || random.chance(/\d/.test(text) ? 0.35 : 0.1)) return change(/\d+(?:\.\d+)?/g, () => String(number));
    if (random.chance(0.7)) return change(random.pick(PARTS), (part) => withCount([...part], number).join(""));
    const separator = random.pick(["\n", " ", ","].filter((each) => each === "\n" || text.includes(each)));
    const items = text.trimEnd().split(separator);
    if (number * (text.length / items.length) > LONGEST) return text;
    return withCount(items, number).join(separator) + text.slice(text.trimEnd().length);
  }
}

function withCount(items: readonly string[], count: number): string[] {
  return Array.from({ length: count }, (_, at) => items[at] ?? items.at(-1) ?? "");
}
