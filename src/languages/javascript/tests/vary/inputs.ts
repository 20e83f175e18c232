// Which parts of a test's text are what it gives the code, and what the test calls them.

import type { Node } from "@babel/types";
import { isFunction, type Visit, variableOf } from "../../../../coverage/outline/syntax.js";
import { WEIGHTS } from "../../../../scenarios/tests/weights.js";
import type { Random } from "../../../../search/random.js";
import { clip } from "../../../../text/phrases.js";
import type { ChangeHints } from "../../change/hints.js";
import { nameOf } from "../../source/declarations.js";
import { keyNameOf } from "../../source/tokens.js";
import { isCall, namesIn } from "../instrument/vocabulary.js";
import type { TestBody, TestFile } from "./test-body.js";

/** Their first argument finds something, and another would only find nothing. */
const SELECTS =
  /^((get|find|query)(All)?By\w+|querySelector\w*|find\w*|on|once|off|addEventListener|spyOn|stub|trigger|emitted|require|import|set)$/;
const WAITS = /^(setTimeout|delay|sleep|wait|timeout)$/;

/** A shorter text is a part of another by chance. */
const SHORTEST_PART = 3;
/** A report holds nearly every word of the test, and its code works on none of them. */
const LEAST_SHARE = 0.15;

/** How much of a piece of code a finding shows. */
export const SHOWN = 40;

/** A test that is to be varied. */
export interface VariedTest {
  file: TestFile;
  body: TestBody;
  hints: ChangeHints;
  /** The weight of a value that the test calls by these names. */
  relevanceOf(labels: readonly string[], value?: unknown): number;
}

/** `operands` are the values that the changed lines worked on in this test. */
export function relevanceIn(hints: ChangeHints, operands: readonly string[]): VariedTest["relevanceOf"] {
  const holds = (whole: string, part: string): boolean =>
    part.length >= Math.max(SHORTEST_PART, whole.length * LEAST_SHARE) && whole.includes(part);
  return (labels, value) => {
    const text = typeof value === "string" || typeof value === "number" ? String(value) : undefined;
    const arrives = text && operands.some((each) => each === text || holds(each, text) || holds(text, each));
    const forArriving = /^[01]$/.test(text ?? "") ? WEIGHTS.mayArriveAtChange : WEIGHTS.arrivesAtChange;
    return WEIGHTS.relevance[hints.relevanceOf(labels)] + (arrives ? forArriving : 0);
  };
}

/** Each with the weight that its place gives it. */
export function inputsOf(file: TestFile, body: TestBody): { visit: Visit; weight: number }[] {
  const [title] = body.call.arguments;
  const holders = [body.statement, ...body.fixtures, ...body.setUp];
  const all = holders.flatMap((holder) => file.inside(holder));
  const expected = new Set(
    all.filter((visit) => isExpectation(file, visit, all)).flatMap((visit) => file.inside(visit)),
  );
  return holders.flatMap((holder) =>
    file.inside(holder).flatMap((visit) => {
      if (visit.node === title || expected.has(visit) || !isInput(file, visit)) return [];
      const isDelay = isCall(visit.parent) && WAITS.test(namesIn(visit.parent).at(-1) ?? "");
      return { visit, weight: (holder === body.statement ? 1 : WEIGHTS.inFixture) * (isDelay ? WEIGHTS.delay : 1) };
    }),
  );
}

/** Whether it declares data that only assertions use, among `all` that the test runs. */
function isExpectation(file: TestFile, { node }: Visit, all: readonly Visit[]): boolean {
  if (node.type !== "VariableDeclarator" || node.id.type !== "Identifier" || !node.init) return false;
  let root: Node = node.init;
  while (isCall(root) || root.type === "MemberExpression") root = isCall(root) ? root.callee : root.object;
  if (!/^(Array|Object)Expression$|Literal$/.test(root.type)) return false;
  const { id } = node;
  const isAsserted = ({ node: use, parent }: Visit): boolean =>
    isCall(parent) && parent.callee !== use && file.words.kindOf(parent) === "assertion";
  return all.every((visit) => visit.node === id || variableOf(visit) !== id.name || isAsserted(visit));
}

/** Not what an assertion expects, nor what selects, nor a setting of the runner's. */
function isInput(file: TestFile, visit: Visit): boolean {
  const { key, value, property } = Object(visit.parent);
  if ((key === visit.node && value !== key) || property === visit.node) return false;
  for (let at: Visit | undefined = visit; at && !isFunction(at.node); at = at.above) {
    const { node, parent } = at;
    if (!isCall(parent) || parent.callee === node) continue;
    const [kind, name = ""] = [file.words.kindOf(parent), namesIn(parent).at(-1)];
    if (kind === "assertion" || kind === "test" || name === "expect") return false;
    return /^(each|for)$/.test(name) || !(SELECTS.test(name) && (parent.arguments[0] === node || /By/.test(name)));
  }
  return true;
}

/** The names by which the test calls a value: its key or variable, and what stands before it in a call. */
export function labelsOf(file: TestFile, visit: Visit): string[] {
  const { node, parent } = visit;
  const inCall = isCall(parent)
    ? [namesIn(parent).at(-1), ...parent.arguments.map((each) => each !== node && Object(each).value)]
    : [];
  const keys = node.type === "ObjectExpression" ? node.properties.map(keyNameOf) : [];
  const attribute = parent.type === "JSXAttribute" ? file.textOf(parent.name) : undefined;
  return [nameOf(visit), attribute, ...inCall, ...keys].filter((label) => typeof label === "string");
}

/** What the file's other code has in the same role: under the same key, or as the same argument of the same function. */
export function peersOf(file: TestFile, visit: Visit): Node[] {
  const role = file.roleOf(visit);
  const others = role === undefined ? [] : file.withRole(role);
  return others.filter((node) => node.type === visit.node.type && file.textOf(node) !== file.textOf(visit.node));
}

/** As source. `labels` are the names by which the test calls the value. */
export function otherLiteralFor(
  value: string | number | boolean,
  labels: readonly string[],
  hints: ChangeHints,
  random: Random,
): string {
  if (hints.mindsNull && hints.relevanceOf(labels) === "line" && random.chance(WEIGHTS.nullForValue)) return "null";
  if (typeof value === "boolean") return String(!value);
  if (typeof value === "number") {
    const number = hints.numberFor(value, random);
    return number < 0 || Object.is(number, -0) ? `(-${-number})` : String(number);
  }
  const text = hints.textFor(value, random);
  return /^(.)\1{9,}$/.test(text) ? `${JSON.stringify(text[0])}.repeat(${text.length})` : JSON.stringify(text);
}

export function shown(file: TestFile, node: Node): string {
  return clip(oneLine(file.textOf(node)).replace(/;$/, ""), SHOWN);
}

export function oneLine(code: string): string {
  return code.replace(/\s*\n\s*/g, " ");
}
