// Edits that make a callback or a mock of the test fail, or take its time. Few tests have one that does.

import type { Function as FunctionNode, Node } from "@babel/types";
import { isFunction, type Visit } from "../../../../coverage/outline/syntax.js";
import type { Edit } from "../../../../scenarios/tests/variation.js";
import { WEIGHTS, type WeightedEdits } from "../../../../scenarios/tests/weights.js";
import { nameOf } from "../../source/declarations.js";
import { type CallNode, isCall, namesIn } from "../instrument/vocabulary.js";
import { inputsOf, shown, type VariedTest } from "./inputs.js";
import type { TestFile } from "./test-body.js";

export const ERROR = 'new Error("a")';
const THROWING = `() => { throw ${ERROR}; }`;
const PAUSE = "await new Promise((done) => setTimeout(done, 20));";
/** For each way to tell a mock its result, the call that makes it fail instead. */
const FAILING = new Map([
  ["mockResolvedValue", `mockRejectedValue(${ERROR})`],
  ["mockResolvedValueOnce", `mockRejectedValueOnce(${ERROR})`],
  ["mockReturnValue", `mockImplementation(${THROWING})`],
  ["mockReturnValueOnce", `mockImplementationOnce(${THROWING})`],
  ["resolves", `rejects(${ERROR})`],
  ["returns", `throws(${ERROR})`],
  ["fn", `fn(${THROWING})`],
]);
const TAKES_IMPLEMENTATION = /^(fn|spy|method|mockImplementation(Once)?|callsFake)$/;
/** The test's own code calls what it gives to these. */
const CALLS_FOR_TEST =
  /^(map|flatMap|filter|forEach|find\w*|some|every|reduce|sort|then|catch|finally|end|expect|act)$/;

export function failureEdits({ file, body, hints }: VariedTest): WeightedEdits[] {
  if (hints.relevanceOfFailures === "none") return [];
  return inputsOf(file, body).flatMap(({ visit, weight }) => {
    const { node } = visit;
    const isGiven = isFunction(node) && isHandedOn(file, visit);
    const edits = isGiven ? functionEdits(file, visit, node) : isCall(node) ? mockEdits(file, visit, node) : [];
    const whole = weight * WEIGHTS.failure * WEIGHTS.relevance[hints.relevanceOfFailures];
    return edits.length > 0 ? { weight: whole, draw: (random) => random.pick(edits) } : [];
  });
}

/** Whether the function is there for the program to call. */
function isHandedOn(file: TestFile, visit: Visit): boolean {
  const { node, parent } = visit;
  if (node.type === "ObjectMethod" || parent.type === "ObjectProperty") return true;
  if (parent.type === "VariableDeclarator")
    return !file.visits.some((other) => isCall(other.node) && Object(other.node.callee).name === nameOf(visit));
  if (!isCall(parent) || parent.callee === node) return false;
  const taker = namesIn(parent).at(-1) ?? "";
  return TAKES_IMPLEMENTATION.test(taker) || (file.words.kindOf(parent) === "other" && !CALLS_FOR_TEST.test(taker));
}

function functionEdits(file: TestFile, visit: Visit, node: FunctionNode): Edit[] {
  const { body } = node;
  const name = nameOf(visit) ?? `\`${shown(file, node)}\``;
  const startingWith = (statement: string, told: string): Edit =>
    body.type === "BlockStatement"
      ? { start: (body.start ?? 0) + 1, end: (body.start ?? 0) + 1, text: statement, told }
      : { ...rangeOfBody(node), text: `{ ${statement} return (${file.textOf(body)}); }`, told };
  const failing = startingWith(`throw ${ERROR};`, `${name} ${node.async ? "rejecting" : "throwing"}`);
  return node.async ? [failing, startingWith(PAUSE, `${name} taking its time`)] : [failing];
}

/** Of an arrow function that has an expression, with the parentheses around that. */
function rangeOfBody({ body, end }: FunctionNode): Pick<Edit, "start" | "end"> {
  return { start: Number(body.extra?.parenStart ?? body.start), end: end ?? 0 };
}

function mockEdits(file: TestFile, visit: Visit, call: CallNode): Edit[] {
  const method: Node | undefined = Object(call.callee).property;
  const name = method ? file.textOf(method) : "";
  // What a bare mock is told next would replace its failure.
  const isReplaced = name === "fn" && (call.arguments.length > 0 || Object(visit.parent).object === call);
  const text = isReplaced ? undefined : FAILING.get(name);
  if (!method || text === undefined) return [];
  const lines = file.textOf({ start: method.start, end: call.end }).replace(/[^\n]+/g, "");
  const told = `${nameOf(visit) ?? `\`${shown(file, call)}\``} failing`;
  return [{ start: method.start ?? 0, end: call.end ?? 0, text: text + lines, told }];
}
