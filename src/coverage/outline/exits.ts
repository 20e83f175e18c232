import type { CallExpression, NewExpression, Node, OptionalCallExpression } from "@babel/types";
import { append } from "../../util/lists.js";
import { entryOf, type Position, startOf } from "./positions.js";
import { isFunction, type Visit } from "./syntax.js";

/** The places whose counts tell how often something was left before its end. */
export interface Exits {
  places: (Position | undefined)[];
  /** Those of the functions that it calls. */
  inner: Exits[];
}

const LOOP_OR_SWITCH = /^(For\w*|While|DoWhile|Switch)Statement$/;

export function isCall(node: Node): node is CallExpression | OptionalCallExpression | NewExpression {
  return /^(Call|OptionalCall|New)Expression$/.test(node.type);
}

/** For each expression that the file shows may throw or end the process, and each loop that may be left early. */
export function exitsOf(visits: readonly Visit[]): Map<Node, Exits> {
  const found = new Map<Node, Exits>();
  const ofFunctions = new Map<Node | undefined, Exits>();
  const named = new Map<string | undefined, Exits[]>();
  for (const visit of visits) {
    const name = nameOf(visit);
    if (name === undefined) continue;
    const exits: Exits = { places: [], inner: [] };
    ofFunctions.set(visit.node, exits);
    append(named, name, exits);
  }

  for (const visit of visits) {
    const { node, parent, owner, attempt } = visit;
    const handler = handlerOf(visit);
    const passedOn = handler ? undefined : ofFunctions.get(owner);
    if (node.type === "ThrowStatement") passedOn?.places.push(startOf(node));
    for (const loop of loopsLeftBy(visit)) {
      if (!found.has(loop)) found.set(loop, { places: [], inner: [] });
      found.get(loop)?.places.push(startOf(node));
    }

    const callee = isCall(node) ? calleeNameOf(node.callee) : undefined;
    const own: Exits = { places: callee === "process.exit" ? [startOf(node)] : [], inner: named.get(callee) ?? [] };
    if (own.places.length + own.inner.length > 0) {
      passedOn?.inner.push(own);
      found.set(node, own);
    }
    const isDestructuring = node.type === "VariableDeclarator" && node.id.type !== "Identifier";
    const mayThrow =
      isCall(node) ||
      isDestructuring ||
      (node.type === "MemberExpression" && !(isCall(parent) && parent.callee === node));
    // A throw that the `catch` took is among the callee's too, and must not count twice.
    if (attempt && handler && mayThrow && callee !== "process.exit")
      found.set(node, { places: [entryOf(handler)], inner: [] });
  }
  return found;
}

/** The body of the `catch` in the same function that takes what is thrown here. */
function handlerOf({ attempt, above }: Visit): Node | undefined {
  if (!attempt || attempt.handler) return attempt?.handler?.body;
  let outer = above;
  while (outer && outer.node !== attempt) outer = outer.above;
  return outer && handlerOf(outer);
}

function loopsLeftBy(visit: Visit): Node[] {
  const { node, owner } = visit;
  const label = node.type === "BreakStatement" || node.type === "ContinueStatement" ? node.label?.name : undefined;
  if (!label && !/^(Break|Return|Throw)Statement$/.test(node.type)) return [];
  const loops: Node[] = [];
  for (let at = visit.above; at && at.node !== owner; at = at.above) {
    const isNamed = at.parent.type === "LabeledStatement" && at.parent.label.name === label;
    if (isNamed && node.type === "ContinueStatement") break;
    if (node.type === "ThrowStatement" && at.node === visit.attempt && visit.attempt.handler) break;
    if (at.node.type === "ForStatement" || at.node.type === "DoWhileStatement") loops.push(at.node);
    if (isNamed || (node.type === "BreakStatement" && !label && LOOP_OR_SWITCH.test(at.node.type))) break;
  }
  return loops;
}

/** How the file calls a function. One that is async or a generator throws nothing at its caller. */
function nameOf({ node, parent, above }: Visit): string | undefined {
  if (!isFunction(node) || node.async || node.generator) return undefined;
  if (node.type === "FunctionDeclaration") return node.id?.name;
  if (node.type === "ClassMethod" && node.kind === "constructor")
    return above?.parent.type === "ClassDeclaration" ? above.parent.id?.name : undefined;
  if ("key" in node) return `this.${labelOf(node.key)}`;
  return parent.type === "VariableDeclarator" ? labelOf(parent.id) : undefined;
}

function calleeNameOf(callee: Node): string | undefined {
  if (callee.type !== "MemberExpression") return labelOf(callee);
  return `${labelOf(callee.object)}.${labelOf(callee.property)}`;
}

function labelOf(node: Node): string | undefined {
  if (node.type === "ThisExpression") return "this";
  if (node.type === "PrivateName") return `#${node.id.name}`;
  return node.type === "Identifier" ? node.name : undefined;
}
