// Edits to what a test writes out for the code: a literal, an option, an argument, or the items of a list.

import type { ArrayExpression, ObjectExpression } from "@babel/types";
import type { Visit } from "../../../../coverage/outline/syntax.js";
import type { Edit } from "../../../../scenarios/tests/variation.js";
import { WEIGHTS, type WeightedEdits } from "../../../../scenarios/tests/weights.js";
import type { Random } from "../../../../search/random.js";
import { clip } from "../../../../text/phrases.js";
import type { ChangeHints } from "../../change/hints.js";
import { keyNameOf } from "../../source/tokens.js";
import { type CallNode, isCall, namesIn } from "../instrument/vocabulary.js";
import { borrowableItems, codeOfConstant } from "./borrowed-items.js";
import { inputsOf, labelsOf, oneLine, otherLiteralFor, peersOf, SHOWN, shown, type VariedTest } from "./inputs.js";
import { mentionsOf } from "./mentions.js";
import type { TestBody, TestFile } from "./test-body.js";

type Draw = WeightedEdits["draw"];

const PLAIN_LITERAL = /^(String|Numeric|Boolean)Literal$/;

const IS_FLAG = /^["'`]--?[a-z]/i;

export function literalEdits({ file, body, hints, relevanceOf }: VariedTest): WeightedEdits[] {
  const editor = new LiteralEditor(file, body, hints);
  return inputsOf(file, body).flatMap(({ visit, weight }) => {
    const { node } = visit;
    const draw = editor.drawFor(visit);
    if (!draw) return [];
    const kind = /^(Object|Array)Expression$/.test(node.type) ? WEIGHTS.collection : WEIGHTS.literal;
    const [whole, value] =
      node.type === "TemplateElement" ? [visit.above ?? visit, node.value.cooked] : [visit, Object(node).value];
    const labels = isCall(node) ? namesIn(node).slice(-1) : labelsOf(file, whole);
    const ofItems = node.type === "ArrayExpression" ? editor.relevanceOfItems(visit, node) : 0;
    return { draw, weight: weight * kind * Math.max(relevanceOf(labels, value), ofItems) };
  });
}

class LiteralEditor {
  constructor(
    readonly file: TestFile,
    readonly body: TestBody,
    readonly hints: ChangeHints,
  ) {}

  drawFor(visit: Visit): Draw | undefined {
    const { node } = visit;
    if (node.type === "NullLiteral") return () => this.#replaced(visit, "undefined");
    if (node.type === "ArrayExpression") return this.#listEdits(visit, node);
    if (node.type === "ObjectExpression") return this.#optionEdits(visit, node);
    if (isCall(node)) return this.#argumentEdits(node);
    if (node.type === "TemplateElement") return this.#templateEdits(visit, node.value.cooked ?? "");
    if (!PLAIN_LITERAL.test(node.type)) return undefined;
    const { value } = Object(node);
    const simplest = { string: ['""'], number: ["0", "1"] }[typeof value as string];
    return (random) => {
      const peers = random.chance(WEIGHTS.borrowedLiteral) ? peersOf(this.file, visit) : [];
      if (peers.length > 0) return this.#replaced(visit, this.file.textOf(random.pick(peers)), simplest);
      const code = otherLiteralFor(value, labelsOf(this.file, visit), this.hints, random);
      const edit = this.#replaced(visit, code, simplest);
      const isText = /^".*"$/.test(code) && random.chance(WEIGHTS.throughout);
      const along = isText ? mentionsOf(this.file, this.body, node, JSON.parse(code)) : [];
      return along.length > 0 ? { ...edit, along, told: `${edit.told} throughout`, simpler: [edit] } : edit;
    };
  }

  /** For the text between a template's expressions. */
  #templateEdits({ node, above }: Visit, text: string): Draw | undefined {
    if (text.trim() === "" || above?.parent.type === "TaggedTemplateExpression") return undefined;
    return (random) => {
      const other = this.hints.textFor(text, random);
      const [now, before] = [other, text].map((each) => clip(JSON.stringify(each), SHOWN));
      const escaped = JSON.stringify(other).slice(1, -1).replace(/[`$]/g, "\\$&");
      return { start: node.start ?? 0, end: node.end ?? 0, text: escaped, told: `${now} for ${before}` };
    };
  }

  #replaced(visit: Visit, code: string, simpler: string[] = []): Edit {
    const { node, parent } = visit;
    const isSimpler = (each: string): boolean => each.length < code.length && each !== this.file.textOf(node);
    return {
      ...{ start: node.start ?? 0, end: node.end ?? 0, text: parent.type === "JSXAttribute" ? `{${code}}` : code },
      told: `${clip(oneLine(code), SHOWN)} for ${shown(this.file, node)}`,
      simpler: simpler.filter(isSimpler).map((each) => this.#replaced(visit, each)),
    };
  }

  #listEdits(visit: Visit, list: ArrayExpression): Draw | undefined {
    const { file } = this;
    const items = this.#itemsOf(list);
    if (items.length === 0) return undefined;
    return (random) => {
      const borrowable = borrowableItems(file, visit, items, this.hints);
      const at = random.below(items.length);
      const item = clip(oneLine(items[at] ?? ""), SHOWN);
      const edit = (changed: string[], told: string): Edit => ({
        ...{ start: list.start ?? 0, end: list.end ?? 0, text: `[${changed.join(", ")}]` },
        told,
      });
      const asWell = (more: string): Edit =>
        edit(
          random.pick([
            [more, ...items],
            [...items, more],
          ]),
          `${clip(oneLine(more), 2 * SHOWN)} as well`,
        );
      const isCommand = items.some((each) => IS_FLAG.test(each));
      if (isCommand && this.hints.flags.length > 0 && random.chance(WEIGHTS.addedFlag))
        return asWell(JSON.stringify(random.pick(this.hints.flags)));
      if (borrowable.length > 0 && random.chance(WEIGHTS.borrowedItems))
        return asWell(random.weighted(borrowable).code);
      if (random.chance(WEIGHTS.emptiedList)) return edit([], `[] for ${shown(file, list)}`);
      const { type, value } = Object(list.elements[at]);
      return random.pick([
        edit([...items, items[at] ?? ""], `${item} twice`),
        ...(items.length > 1 ? [edit(items.toSpliced(at, 1), `${item} left out`)] : []),
        ...(items.length > 1 ? [edit(items.toReversed(), `${shown(file, list)} reversed`)] : []),
        ...(PLAIN_LITERAL.test(type) ? [asWell(otherLiteralFor(value, [], this.hints, random))] : []),
      ]);
    };
  }

  /** Two flags that the changed lines name, and that are each tested alone, are the usual gap. */
  relevanceOfItems(visit: Visit, list: ArrayExpression): number {
    const items = this.#itemsOf(list);
    const weights = borrowableItems(this.file, visit, items, this.hints).map(({ weight }) => weight);
    const best = weights.reduce((most, weight) => Math.max(most, weight), 0);
    return best * WEIGHTS.relevance[this.hints.relevanceOf(items)];
  }

  #itemsOf({ elements }: ArrayExpression): string[] {
    return elements.map((item) => (item ? this.file.textOf(item) : ""));
  }

  #optionEdits(visit: Visit, object: ObjectExpression): Draw | undefined {
    const given = object.properties.filter((each) => keyNameOf(each) !== undefined);
    const isUnused = (name: string): boolean => !given.some((each) => keyNameOf(each) === name);
    const ofPeers = peersOf(this.file, visit).flatMap((peer) =>
      (peer as ObjectExpression).properties.flatMap((each) => keyNameOf(each) ?? []),
    );
    const [read, borrowed] = [this.hints.options.filter(isUnused), [...new Set(ofPeers)].filter(isUnused)];
    const canAdd = read.length + borrowed.length > 0;
    if (given.length === 0 && !canAdd) return undefined;
    return (random) => {
      if (given.length === 0 || (canAdd && random.chance(WEIGHTS.addedOption))) {
        const option = this.#option(random.pickAmong(read, read, borrowed), random);
        const at = (object.start ?? 0) + 1;
        return { start: at, end: at, text: `${option},`, told: clip(oneLine(option), 2 * SHOWN) };
      }
      const property = random.pick(given);
      const name = keyNameOf(property);
      const [text, told] = random.chance(WEIGHTS.droppedOption)
        ? ["...{}", `${name} left out`]
        : [`${JSON.stringify(name)}: undefined`, `${name}: undefined`];
      return { start: property.start ?? 0, end: property.end ?? 0, text, told };
    };
  }

  /** A call of a changed function that leaves out its options is given one. */
  #argumentEdits(call: CallNode): Draw | undefined {
    const { file, hints } = this;
    const last = call.arguments.at(-1);
    const name = namesIn(call).at(-1) ?? "";
    if (!last || !hints.takesOptions(name, call.arguments.length)) return undefined;
    const ofFile = file.visits.flatMap(({ node }) =>
      node.type === "ObjectProperty" && PLAIN_LITERAL.test(node.value.type) ? (keyNameOf(node) ?? []) : [],
    );
    if (ofFile.length + hints.options.length === 0) return undefined;
    return (random) => {
      const options = `{ ${this.#option(random.pickAmong(hints.options, [...new Set(ofFile)]), random)} }`;
      return { start: last.end ?? 0, end: last.end ?? 0, text: `, ${options}`, told: `${options} given to ${name}` };
    };
  }

  #option(name: string, random: Random): string {
    const inFile = this.file.withRole(`.${name}`).flatMap((node) => codeOfConstant(this.file, node) ?? []);
    const key = /^[\w$]+$/.test(name) ? name : JSON.stringify(name);
    return `${key}: ${random.pickAmong(["undefined"], inFile, inFile, this.hints.valuesOf(name))}`;
  }
}
