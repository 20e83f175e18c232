// The values that some changed code cares about: its own literals and options, and what its calls treat apart.

import { type Edge, edgesOfCalls, edgesOfMatches, edgesOfStrings } from "./edge-values.js";
import { textsBetween } from "./pattern-differences.js";
import type { Random } from "./random.js";
import { varyText } from "./vary-text.js";
import { type Literals, Vocabulary } from "./vocabulary.js";

/** Some code's names, operators, strings and patterns, and the numbers that it compares a length with. */
interface Said {
  labels: readonly string[];
  lengths: readonly number[];
}

/** What a language tells of a change. */
export interface ChangedCode {
  /** The names of the changed functions. */
  functions: readonly string[];
  /** The labels that one side has more often than the other. */
  differing: readonly string[];
  onLines: Said;
  inFunctions: Said;
  /** Of the changed functions. */
  literals: Literals;
}

/** 10 sorts before 2 as text. */
const FORGOTTEN_NUMBERS = [0, 0, 0, 1, 2, -1, 0.5, 10];
const BEFORE_FLAG = / (?=--?[a-z])/i;
const NUMERAL = /^-?\d+(\.\d+)?$/;
/**
 * The shares of new texts that come from each source. The rest are varied at random. A number for a name, or the
 * reverse, is mostly refused before it reaches the change, so only `otherKind` of those are kept.
 */
const TEXTS = { flag: 0.5, empty: 0.15, changedEdge: 0.65, edge: 0.4, literal: 0.15, otherKind: 0.3 };
const LONGEST_TEXT = 10_000;
/** Some edges leave some texts as they are. */
const MOST_TRIES = 4;

export class ValueHints {
  /** The words in the names of the changed functions. */
  readonly names: ReadonlySet<string>;
  /** The options that the changed functions read. */
  readonly options: string[];
  /** Those of the options that the changed lines name, as a command line would give them. */
  readonly flags: string[];
  /** Whether one side mentions `null` more often than the other. */
  readonly mindsNull: boolean;
  readonly #literals: Literals;
  readonly #numbers: number[];
  readonly #strings: string[];
  /** Those of the changed lines and of the functions around them, and the words in those of the lines. */
  readonly #labels: Record<"line" | "function" | "words", ReadonlySet<string>>;
  /** Of what the changed functions call. */
  readonly #edges: Edge[];
  /** Of what the changed lines say, in groups that are equally likely. What only one side says counts most. */
  readonly #changedEdges: Edge[][];
  readonly #vocabularies = new WeakMap<Random, Vocabulary>();

  constructor({ functions, differing, onLines, inFunctions, literals }: ChangedCode) {
    const nearest = [...onLines.labels, ...differing, ...functions];
    this.#labels = {
      line: new Set(nearest.map(plainOf)),
      function: new Set(inFunctions.labels.map(plainOf)),
      words: new Set(nearest.flatMap(wordsOf)),
    };
    this.names = new Set(functions.flatMap(wordsOf));
    this.options = [...new Set(literals.options.map(([name]) => name))];
    const named = this.options.filter((name) => this.relevanceOf([name]) === "line");
    this.flags = [...new Set(named.map((name) => `--${name.replace(/_|\B(?=[A-Z])/g, "-").toLowerCase()}`))];
    this.#literals = literals;
    this.#numbers = literals.numbers.map(([number]) => number);
    this.#strings = literals.strings.map(([text]) => text);
    this.#edges = edgesOf(inFunctions);
    this.mindsNull = differing.includes("null");
    const among = (labels: readonly string[], some: readonly [string, number][]): string[] => {
      const known = new Set(some.map(([text]) => text));
      return [...new Set(labels)].filter((label) => known.has(label));
    };
    const ofOneSide = [
      edgesOfCalls(differing),
      edgesOfStrings(among(differing, literals.strings)),
      edgesOfMatches(textsBetween(among(differing, literals.patterns))),
    ];
    const ofLines = [edgesOf(onLines), edgesOfStrings(among(onLines.labels, literals.strings))];
    this.#changedEdges = [...ofOneSide, ...ofOneSide, ...ofLines].filter(({ length }) => length > 0);
  }

  /** How near to the change the code names one of these. */
  relevanceOf(labels: readonly string[]): "line" | "function" | "none" {
    const plain = labels.map(plainOf).filter((label) => label !== "");
    if (plain.some((label) => this.#labels.line.has(label))) return "line";
    const isNear =
      plain.some((label) => this.#labels.function.has(label)) ||
      labels.flatMap(wordsOf).some((word) => this.#labels.words.has(word));
    return isNear ? "function" : "none";
  }

  numberFor(number: number, random: Random): number {
    const near = this.#numbers.flatMap((each) => [each, each, each + 1, each - 1]);
    const choices = [FORGOTTEN_NUMBERS, [number + 1, number - 1, -number, 2 * number], near];
    return random.pickAmong(...choices.map((list) => list.filter((each) => each !== number)));
  }

  textFor(text: string, random: Random): string {
    for (let tries = 1; ; tries++) {
      const other = this.#anyTextFor(text, random);
      const isAlike = NUMERAL.test(other) === NUMERAL.test(text);
      if (tries === MOST_TRIES || (other !== text && (isAlike || random.chance(TEXTS.otherKind)))) return other;
    }
  }

  #anyTextFor(text: string, random: Random): string {
    if (this.flags.length > 0 && BEFORE_FLAG.test(text) && random.chance(TEXTS.flag))
      return text.replace(BEFORE_FLAG, () => ` ${random.pick(this.flags)} `);
    // Another path mostly finds no route, so only what follows it is varied.
    const [, path = "", rest = text] = /^((?:https?:\/)?\/.*[/=])([^/=]*)$/.exec(text) ?? [];
    const number = NUMERAL.test(rest) ? Number(rest) : undefined;
    if (random.chance(TEXTS.empty)) return path;
    if (this.#changedEdges.length > 0 && random.chance(TEXTS.changedEdge))
      return path + random.pickAmong(...this.#changedEdges)(rest);

    if (this.#edges.length > 0 && random.chance(TEXTS.edge)) return path + random.pick(this.#edges)(rest);
    if (number !== undefined) return path + this.numberFor(number, random);
    const lengths = this.#numbers.filter((each) => Number.isInteger(each) && each > 1 && each < LONGEST_TEXT);
    const literals = [...this.#strings, ...lengths.map((length) => "x".repeat(length + random.pick([0, 0, 1, -1])))];
    if (literals.length > 0 && random.chance(TEXTS.literal)) return path + random.pick(literals);
    return path + varyText(rest, { vocabulary: this.#vocabularyOf(random), operands: [], otherText: () => text });
  }

  #vocabularyOf(random: Random): Vocabulary {
    const vocabulary = this.#vocabularies.get(random) ?? new Vocabulary(random);
    if (!this.#vocabularies.has(random)) vocabulary.add(this.#literals, () => true);
    this.#vocabularies.set(random, vocabulary);
    return vocabulary;
  }
}

export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]{2,}|[A-Z]{2,}/g) ?? []).map((word) => word.toLowerCase());
}

/** The labels that one side has more often than the other. */
export function onOneSide(old: readonly string[] = [], now: readonly string[] = []): string[] {
  const surplus = new Map<string, number>();
  for (const label of old) surplus.set(label, (surplus.get(label) ?? 0) + 1);
  for (const label of now) surplus.set(label, (surplus.get(label) ?? 0) - 1);
  return [...surplus].flatMap(([label, count]) => (count === 0 ? [] : label));
}

function edgesOf({ labels, lengths }: Said): Edge[] {
  const limits = [...new Set(lengths)].filter((limit) => Number.isInteger(limit) && limit > 1 && limit < LONGEST_TEXT);
  const around = limits.flatMap((limit) => [limit - 1, limit, limit + 1]);
  return [...edgesOfCalls(labels), ...around.map((length) => () => "x".repeat(length))];
}

/** So that `--max-processes` and `maxProcesses` are one name. */
function plainOf(label: string): string {
  return label.toLowerCase().replace(/[^a-z\d]/g, "");
}
