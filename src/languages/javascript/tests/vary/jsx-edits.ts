// Edits to the elements that a test renders. Their attributes are its options, and their children its lists.

import type { JSXAttribute, JSXElement, Node } from "@babel/types";
import type { Edit } from "../../../../scenarios/tests/variation.js";
import { WEIGHTS, type WeightedEdits } from "../../../../scenarios/tests/weights.js";
import type { Random } from "../../../../search/random.js";
import { clip } from "../../../../text/phrases.js";
import { printExpression } from "../../calls/expression.js";
import { impliedByName } from "../../inputs/examples/types/guesses.js";
import { codeOfConstant } from "./borrowed-items.js";
import { inputsOf, oneLine, SHOWN, shown, type VariedTest } from "./inputs.js";
import type { TestFile } from "./test-body.js";

/** Code that counts or indexes children often forgets that they may be of any kind. */
const OTHER_CHILD = "<span />";

export function jsxEdits(test: VariedTest): WeightedEdits[] {
  return inputsOf(test.file, test.body).flatMap(({ visit: { node }, weight }) => {
    if (node.type !== "JSXElement") return [];
    const all = [...ofAttributes(test, node), ...ofChildren(test, node)];
    return all.map((each) => ({ ...each, weight: weight * each.weight }));
  });
}

function ofAttributes({ file, hints, relevanceOf }: VariedTest, element: JSXElement): WeightedEdits[] {
  const [tag, given] = [tagOf(file, element), attributesOf(element)];
  const nameOf = ({ name }: JSXAttribute): string => file.textOf(name);
  const dropped = given.map((attribute) => ({
    weight: WEIGHTS.droppedAttribute * relevanceOf([nameOf(attribute)]),
    draw: () => without(file, attribute, `${nameOf(attribute)} left out of <${tag}>`),
  }));

  const ofPeers = file.visits
    .flatMap(({ node }) => (node.type === "JSXElement" && tagOf(file, node) === tag ? attributesOf(node) : []))
    .filter(({ value }) => !value || codeOfConstant(file, Object(value).expression ?? value) !== undefined)
    .map((attribute) => ({ name: nameOf(attribute), code: file.textOf(attribute) }));
  const read = (/^[A-Z]/.test(tag) ? hints.options : []).flatMap((name) =>
    [...(impliedByName(name) ?? []).map((value) => printExpression(value)), ...hints.valuesOf(name)].map((value) => ({
      name,
      code: `${name}={${value}}`,
    })),
  );
  const addable = [...new Map([...ofPeers, ...read].map((each) => [each.code, each])).values()]
    .filter(({ name }) => name !== "children" && given.every((attribute) => nameOf(attribute) !== name))
    .map(({ name, code }) => ({ code, weight: relevanceOf([name]) }));
  const add = (random: Random): Edit => {
    const [{ code }, at] = [random.weighted(addable), element.openingElement.name.end ?? 0];
    return { start: at, end: at, text: ` ${code}`, told: `${clip(oneLine(code), SHOWN)} given to <${tag}>` };
  };
  const best = Math.max(...addable.map(({ weight }) => weight));
  return addable.length > 0 ? [...dropped, { weight: WEIGHTS.addedOption * best, draw: add }] : dropped;
}

function ofChildren({ file, relevanceOf }: VariedTest, element: JSXElement): WeightedEdits[] {
  const children = element.children.filter((child) => child.type === "JSXElement");
  // An only child is mostly the subject of the test, inside a provider.
  if (children.length < 2) return [];
  const draw = (random: Random): Edit => {
    const child = random.pick(children);
    const [at, name] = [child.start ?? 0, shown(file, child)];
    return random.pick([
      without(file, child, `${name} left out`),
      { start: at, end: at, text: oneLine(file.textOf(child)), told: `${name} twice` },
      { start: at, end: at, text: OTHER_CHILD, told: `${OTHER_CHILD} before ${name}` },
    ]);
  };
  return [{ weight: WEIGHTS.collection * relevanceOf([element, ...children].map((each) => tagOf(file, each))), draw }];
}

function tagOf(file: TestFile, { openingElement }: JSXElement): string {
  return file.textOf(openingElement.name);
}

function attributesOf({ openingElement }: JSXElement): JSXAttribute[] {
  return openingElement.attributes.filter((attribute) => attribute.type === "JSXAttribute");
}

/** Its lines stay. */
function without(file: TestFile, node: Node, told: string): Edit {
  return { start: node.start ?? 0, end: node.end ?? 0, text: file.textOf(node).replace(/[^\n]+/g, ""), told };
}
