// The values that the changed code cares about: its own literals and options, and what its calls treat apart.

import type { Node } from "@babel/types";
import type { Place } from "../../../compare/change/place.js";
import { SIDE_NAMES } from "../../../compare/side.js";
import { isFunction, type Visit } from "../../../coverage/outline/syntax.js";
import { type Edge, edgesOfCalls } from "../../../search/edge-values.js";
import type { Random } from "../../../search/random.js";
import { varyText } from "../../../search/vary-text.js";
import { Vocabulary } from "../../../search/vocabulary.js";
import { literalsOf, OPTIONS } from "../calls/trace/literals.js";
import { nameOf } from "../source/declarations.js";
import type { SourceFile, Token } from "../source/source-file.js";
import { keyNameOf } from "../source/tokens.js";
import { isCallableChange } from "./changed-callers.js";
import type { JavaScriptChange } from "./index.js";

/** 10 sorts before 2 as text. */
const FORGOTTEN_NUMBERS = [0, 0, 0, 1, 2, -1, 0.5, 10];
/** The shares of new texts that come from each source. The rest are varied at random. */
const TEXTS = { empty: 0.15, changedEdge: 0.65, edge: 0.4, literal: 0.15 };
/** Lines this near to a changed one count as changed, where no function is around them. */
const NEAR_LINES = 3;
const LONGEST_TEXT = 10_000;

export class ChangeHints {
  /** The words in the names of the changed functions. */
  readonly names = new Set<string>();
  /** The options that the changed functions read. */
  readonly options: string[];
  readonly #visits: Visit[];
  readonly #files: SourceFile[];
  readonly #numbers: number[];
  readonly #strings: string[];
  /** The names and strings of the changed lines and of the functions around them, and the words in those of the lines. */
  readonly #labels = { line: new Set<string>(), function: new Set<string>(), words: new Set<string>() };
  /** Of what the changed functions call, and of what the changed lines do. What only one side calls counts most. */
  readonly #edges: Edge[];
  readonly #changedEdges: Edge[];
  readonly #vocabularies = new WeakMap<Random, Vocabulary>();

  readonly #callable = new Map<string, boolean>();

  constructor(readonly change: JavaScriptChange) {
    const { modules, sources, places } = change;
    const changed = modules.flatMap(({ paths }) => {
      const own = places.filter(({ path, kind, line }) => path === paths.new && kind === "code" && line !== undefined);
      return SIDE_NAMES.flatMap((side) => sources[side].fileAt(paths[side]) ?? []).map((file) => ({ file, own }));
    });
    const tokens = changed.flatMap(({ file, own }) =>
      file.tokens.filter((token) => own.some((place) => isAround(place, token))),
    );
    const nearest = changed.flatMap(({ file, own }) =>
      file.tokens.filter(({ line }) => own.some((place) => place.line === line)),
    );
    this.#files = changed.map(({ file }) => file);
    this.#visits = [...new Set(tokens.flatMap(({ visit }) => visit ?? []))];
    const labelsIn = (some: readonly Token[]): string[] =>
      some.flatMap(({ visit, text }) => (visit ? labelOf(visit.node) : (text.match(/[\w$]+/g) ?? [])));
    const differing = modules.flatMap(({ paths }) =>
      onOneSide(...SIDE_NAMES.map((side) => labelsIn(sources[side].fileAt(paths[side])?.tokens ?? []))),
    );
    const functions = changed.flatMap(({ own }) => own.map(({ group }) => group));
    for (const label of [...labelsIn(nearest), ...differing, ...functions]) {
      this.#labels.line.add(plainOf(label));
      for (const word of wordsOf(label)) this.#labels.words.add(word);
    }
    for (const label of labelsIn(tokens)) this.#labels.function.add(plainOf(label));
    for (const word of functions.flatMap(wordsOf)) this.names.add(word);
    const literals = literalsOf(this.#visits);
    this.options = [...new Set(literals.options.map(([name]) => name))];
    this.#numbers = literals.numbers.map(([number]) => number);
    this.#strings = literals.strings.map(([text]) => text);
    this.#edges = [...edgesOfCalls(labelsIn(tokens)), ...edgesOfLengths(tokens)];
    this.#changedEdges = [
      ...[differing, differing, labelsIn(nearest)].flatMap(edgesOfCalls),
      ...edgesOfLengths(nearest),
    ];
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

  /** Whether this export has changed, and a direct call of it means the same to both sides. */
  isCallable(path: string, name: string): boolean {
    const key = `${path} ${name}`;
    if (!this.#callable.has(key)) this.#callable.set(key, isCallableChange(this.change, path, name));
    return this.#callable.get(key) === true;
  }

  /** Whether a changed function of this name has options as its parameter at this index. */
  takesOptions(name: string, index: number): boolean {
    return this.#visits.some((visit) => {
      const parameter = isFunction(visit.node) && nameOf(visit) === name ? visit.node.params[index] : undefined;
      const pattern = parameter?.type === "AssignmentPattern" ? parameter.left : parameter;
      return pattern?.type === "ObjectPattern" || OPTIONS.test(Object(pattern).name ?? "");
    });
  }

  numberFor(number: number, random: Random): number {
    const near = this.#numbers.flatMap((each) => [each, each, each + 1, each - 1]);
    const choices = [FORGOTTEN_NUMBERS, [number + 1, number - 1, -number, 2 * number], near];
    return random.pickAmong(...choices.map((list) => list.filter((each) => each !== number)));
  }

  textFor(text: string, random: Random): string {
    // Another path mostly finds no route, so only what follows it is varied.
    const [, path = "", rest = text] = /^((?:https?:\/)?\/.*[/=])([^/=]*)$/.exec(text) ?? [];
    const number = /^-?\d+(\.\d+)?$/.test(rest) ? Number(rest) : undefined;
    if (random.chance(TEXTS.empty)) return path;
    if (this.#changedEdges.length > 0 && random.chance(TEXTS.changedEdge))
      return path + random.pick(this.#changedEdges)(rest);

    if (this.#edges.length > 0 && random.chance(TEXTS.edge)) return path + random.pick(this.#edges)(rest);
    if (number !== undefined) return path + this.numberFor(number, random);
    const lengths = this.#numbers.filter((each) => Number.isInteger(each) && each > 1 && each < LONGEST_TEXT);
    const literals = [...this.#strings, ...lengths.map((length) => "x".repeat(length + random.pick([0, 0, 1, -1])))];
    if (literals.length > 0 && random.chance(TEXTS.literal)) return path + random.pick(literals);
    return path + varyText(rest, { vocabulary: this.#vocabularyOf(random), operands: [], otherText: () => text });
  }

  /** As source: what the changed code gives this option by default, or compares it with. */
  valuesOf(option: string): string[] {
    const literals = this.#files.flatMap(({ tokens }) =>
      tokens.flatMap(({ visit }) => {
        const { left, key } = Object(visit?.parent);
        const isNamed =
          visit && visit.node !== (left ?? key) && labelOf(Object(left).property ?? left ?? key ?? {}) === option;
        return isNamed && /^(String|Numeric|Boolean)Literal$/.test(visit.node.type) ? [Object(visit.node).value] : [];
      }),
    );
    return literals
      .flatMap((value) =>
        typeof value === "boolean" ? [!value] : typeof value === "number" ? [0, 1, value + 1] : [value, ""],
      )
      .map((value) => JSON.stringify(value));
  }

  /** The public methods of a changed class that need no argument. */
  methodsOf(className: string): string[] {
    const methods = this.#files.flatMap(({ tokens }) =>
      tokens.flatMap(({ visit }) => {
        const { kind, params, accessibility } = Object(visit?.node);
        const isPublic = visit?.node.type === "ClassMethod" && kind === "method" && !/^pr/.test(accessibility ?? "");
        const isOwn = isPublic && visit.above?.above && nameOf(visit.above.above) === className;
        return isOwn && params.every((each: Node) => each.type === "AssignmentPattern" || Object(each).optional)
          ? (keyNameOf(visit.node) ?? [])
          : [];
      }),
    );
    return [...new Set(methods)].filter(
      (name) => !name.startsWith("_") && methods.indexOf(name) !== methods.lastIndexOf(name),
    );
  }

  #vocabularyOf(random: Random): Vocabulary {
    const vocabulary = this.#vocabularies.get(random) ?? new Vocabulary(random);
    if (!this.#vocabularies.has(random)) vocabulary.add(literalsOf(this.#visits), () => true);
    this.#vocabularies.set(random, vocabulary);
    return vocabulary;
  }
}

export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]{2,}|[A-Z]{2,}/g) ?? []).map((word) => word.toLowerCase());
}

/** Texts on both sides of each number that these tokens compare a length with. */
function edgesOfLengths(tokens: readonly Token[]): Edge[] {
  const limits = tokens.flatMap(({ visit }) => {
    if (visit?.node.type !== "NumericLiteral" || visit.parent.type !== "BinaryExpression") return [];
    const isLength = [visit.parent.left, visit.parent.right].some((each) => Object(each).property?.name === "length");
    return isLength && visit.node.value > 1 && visit.node.value < LONGEST_TEXT ? visit.node.value : [];
  });
  return [...new Set(limits)].flatMap((limit) =>
    [limit - 1, limit, limit + 1].map((length) => () => "x".repeat(length)),
  );
}

function isAround({ group, line = 0 }: Place, { within, line: own, visit }: Token): boolean {
  if (within !== "") return within === group;
  const isInSame = (at: Visit | undefined): boolean =>
    at !== undefined &&
    (isFunction(at.node)
      ? (at.node.loc?.start.line ?? 0) <= line && line <= (at.node.loc?.end.line ?? 0)
      : isInSame(at.above));
  return Math.abs(own - line) <= NEAR_LINES || isInSame(visit);
}

function labelOf(node: Node): string {
  const { name, value, operator } = Object(node);
  return [name, value, operator].find((each) => typeof each === "string") ?? "";
}

/** So that `--max-processes` and `maxProcesses` are one name. */
function plainOf(label: string): string {
  return label.toLowerCase().replace(/[^a-z\d]/g, "");
}

/** The labels that one side has more often than the other. */
function onOneSide(old: readonly string[] = [], now: readonly string[] = []): string[] {
  const surplus = new Map<string, number>();
  for (const label of old) surplus.set(label, (surplus.get(label) ?? 0) + 1);
  for (const label of now) surplus.set(label, (surplus.get(label) ?? 0) - 1);
  return [...surplus].flatMap(([label, count]) => (count === 0 ? [] : label));
}
