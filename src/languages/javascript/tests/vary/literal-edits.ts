// Edits to what a test gives the code: a literal, an option, or the items of a list.

import type { ArrayExpression, Node, ObjectExpression } from "@babel/types";
import { isFunction, type Visit } from "../../../../coverage/outline/syntax.js";
import type { Edit } from "../../../../scenarios/tests/variation.js";
import type { Random } from "../../../../search/random.js";
import { clip } from "../../../../text/phrases.js";
import { type ChangeHints, wordsOf } from "../../change/hints.js";
import { nameOf } from "../../source/declarations.js";
import { keyNameOf } from "../../source/tokens.js";
import { isCall, namesIn } from "../instrument/vocabulary.js";
import type { TestBody, TestFile } from "./test-body.js";
import { WEIGHTS, type WeightedEdits } from "./weights.js";

/** Their first argument finds something, and another would only find nothing. */
const SELECTS =
  /^((get|find|query)(All)?By\w+|querySelector\w*|find\w*|on|once|off|addEventListener|spyOn|stub|trigger|emitted|require|import|set)$/;
const WAITS = /^(setTimeout|delay|sleep|wait|timeout)$/;
const SHOWN = 40;

export function literalEdits(file: TestFile, body: TestBody, hints: ChangeHints): WeightedEdits[] {
  const [title] = body.call.arguments;
  return [body.statement, ...body.fixtures].flatMap((holder) =>
    file.inside(holder).flatMap((visit) => {
      const draw = visit.node === title || !isInput(file, visit) ? undefined : drawFor(file, visit, hints);
      if (!draw) return [];
      const kind = /^(Object|Array)Expression$/.test(visit.node.type) ? WEIGHTS.collection : WEIGHTS.literal;
      const isNamed = labelsOf(file, visit).some((label) => hints.words.has(label));
      const isDelay = isCall(visit.parent) && WAITS.test(namesIn(visit.parent).at(-1) ?? "");
      const place = holder === body.statement ? 1 : WEIGHTS.inFixture;
      return { draw, weight: kind * place * (isNamed ? WEIGHTS.namedByChange : 1) * (isDelay ? WEIGHTS.delay : 1) };
    }),
  );
}

/** Not what an assertion expects, nor what selects, nor a setting of the runner's. */
function isInput(file: TestFile, visit: Visit): boolean {
  if (Object(visit.parent).key === visit.node || Object(visit.parent).property === visit.node) return false;
  for (let at: Visit | undefined = visit; at && !isFunction(at.node); at = at.above) {
    const { node, parent } = at;
    if (!isCall(parent) || parent.callee === node) continue;
    const [kind, name = ""] = [file.words.kindOf(parent), namesIn(parent).at(-1)];
    if (kind === "assertion" || kind === "test" || name === "expect") return false;
    return /^(each|for)$/.test(name) || !(SELECTS.test(name) && (parent.arguments[0] === node || /By/.test(name)));
  }
  return true;
}

/** The words by which the test calls a value: its key or variable, and what stands before it in a call. */
function labelsOf(file: TestFile, visit: Visit): string[] {
  const { node, parent } = visit;
  const inCall = isCall(parent)
    ? [namesIn(parent).at(-1), ...parent.arguments.map((each) => each !== node && Object(each).value)]
    : [];
  const keys = node.type === "ObjectExpression" ? node.properties.map(keyNameOf) : [];
  const attribute = parent.type === "JSXAttribute" ? file.textOf(parent.name) : undefined;
  return [nameOf(visit), attribute, ...inCall, ...keys].flatMap((label) =>
    typeof label === "string" ? wordsOf(label) : [],
  );
}

function drawFor(file: TestFile, { node, parent }: Visit, hints: ChangeHints): WeightedEdits["draw"] | undefined {
  const put = (text: string, simpler: string[] = []): Edit => ({
    ...{ start: node.start ?? 0, end: node.end ?? 0, text: parent.type === "JSXAttribute" ? `{${text}}` : text },
    told: `${clip(text, SHOWN)} for ${shown(file, node)}`,
    simpler: simpler.filter((each) => each.length < text.length && each !== file.textOf(node)).map((each) => put(each)),
  });
  const text =
    node.type === "TemplateLiteral" && node.expressions.length === 0
      ? node.quasis[0]?.value.cooked
      : Object(node).value;
  if (node.type === "BooleanLiteral") return () => put(String(!node.value));
  if (node.type === "NullLiteral") return () => put("undefined");
  if (node.type === "NumericLiteral") return (random) => put(codeOf(hints.numberFor(node.value, random)), ["0", "1"]);
  if (node.type === "ArrayExpression") return listEdits(file, node);
  if (node.type === "ObjectExpression") return optionEdits(file, node, hints);
  if (
    typeof text !== "string" ||
    !/^(String|Template)Literal$/.test(node.type) ||
    parent.type === "TaggedTemplateExpression"
  )
    return undefined;
  return (random) => put(stringOf(hints.textFor(text, random)), ['""']);
}

function listEdits(file: TestFile, list: ArrayExpression): WeightedEdits["draw"] | undefined {
  const items = list.elements.map((item) => (item ? file.textOf(item) : ""));
  if (items.length === 0) return undefined;
  return (random) => {
    const at = random.below(items.length);
    const item = clip(oneLine(items[at] ?? ""), SHOWN);
    const [changed, told] = random.pick<[string[], string]>([
      [[], `[] for ${shown(file, list)}`],
      [items.toSpliced(at, 1), `${item} left out`],
      [[...items, items[at] ?? ""], `${item} twice`],
      items.length > 1
        ? [items.toReversed(), `${shown(file, list)} reversed`]
        : [[...items, ...items, ...items], `${item} three times`],
    ]);
    return { start: list.start ?? 0, end: list.end ?? 0, text: `[${changed.join(", ")}]`, told };
  };
}

function optionEdits(file: TestFile, object: ObjectExpression, hints: ChangeHints): WeightedEdits["draw"] | undefined {
  const given = object.properties.filter((each) => keyNameOf(each) !== undefined);
  const unused = hints.options.filter((name) => !given.some((each) => keyNameOf(each) === name));
  if (given.length + unused.length === 0) return undefined;
  return (random: Random) => {
    if (given.length === 0 || (unused.length > 0 && random.chance(WEIGHTS.addedOption))) {
      const name = random.pick(unused);
      const option = `${name}: ${random.pickAmong(["undefined"], valuesGivenTo(file, name), valuesGivenTo(file, name), hints.valuesOf(name))}`;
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

/** The literals that this option has elsewhere in the file. */
function valuesGivenTo(file: TestFile, name: string): string[] {
  return file.visits.flatMap(({ node }) =>
    node.type === "ObjectProperty" && keyNameOf(node) === name && /(?<!Template)Literal$/.test(node.value.type)
      ? file.textOf(node.value)
      : [],
  );
}

function stringOf(text: string): string {
  return /^(.)\1{9,}$/.test(text) ? `${JSON.stringify(text[0])}.repeat(${text.length})` : JSON.stringify(text);
}

function codeOf(number: number): string {
  return number < 0 || Object.is(number, -0) ? `(-${-number})` : String(number);
}

export function shown(file: TestFile, node: Node): string {
  return clip(oneLine(file.textOf(node)).replace(/;$/, ""), SHOWN);
}

function oneLine(code: string): string {
  return code.replace(/\s*\n\s*/g, " ");
}
