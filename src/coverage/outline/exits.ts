import type { CallExpression, NewExpression, Node, OptionalCallExpression } from "@babel/types";
import { append } from "../../util/lists.js";
import { type Callee, calleeReader, labelOf } from "./callees.js";
import { entryOf, type Position, startOf } from "./positions.js";
import { isFunction, type Visit } from "./syntax.js";

/** The places whose counts tell how often something was left before its end. */
export interface Exits {
  places: (Position | undefined)[];
  /** Those of the functions that it calls. */
  inner: Exits[];
  /** For a call: its place, and what it says of a function that this file does not show. */
  call?: { at: Position | undefined; callee: Callee | undefined };
}

type Call = CallExpression | OptionalCallExpression | NewExpression;

const LOOP_OR_SWITCH = /^(For\w*|While|DoWhile|Switch)Statement$/;

export function isCall(node: Node): node is Call {
  return /^(Call|OptionalCall|New)Expression$/.test(node.type);
}

interface FileExits {
  /** For each expression that may throw or end the process, and each loop that may be left early. */
  found: Map<Node, Exits>;
  ofFunctions: Map<Node, Exits>;
}

export function exitsOf(visits: readonly Visit[]): FileExits {
  const { found, ofFunctions }: FileExits = { found: new Map(), ofFunctions: new Map() };
  const named = new Map<string | undefined, Exits[]>();
  const readCallee = calleeReader(visits);
  for (const visit of visits) {
    const { node } = visit;
    // A function that is async or a generator throws nothing at its caller.
    if (!isFunction(node) || node.async || node.generator) continue;
    const exits: Exits = { places: [], inner: [] };
    ofFunctions.set(node, exits);
    const name = nameOf(visit);
    if (name !== undefined) append(named, name, exits);
  }
  const exitsOfCall = (node: Call): Exits => {
    const name = calleeNameOf(node.callee);
    if (name === "process.exit") return { places: [startOf(node)], inner: [] };
    const shown = named.get(name);
    // What a callback throws may come out of the call that was given it.
    const inline = [node.callee, ...node.arguments].flatMap((part) => ofFunctions.get(part) ?? []);
    const call = { at: startOf(node), callee: shown ? undefined : readCallee(node.callee) };
    return { places: [], inner: [...(shown ?? []), ...inline], call };
  };

  for (const visit of visits) {
    const { node, parent, owner, attempt } = visit;
    const handler = handlerOf(visit);
    const passedOn = handler || !owner ? undefined : ofFunctions.get(owner);
    if (node.type === "ThrowStatement") passedOn?.places.push(startOf(node));
    for (const loop of loopsLeftBy(visit)) {
      if (!found.has(loop)) found.set(loop, { places: [], inner: [] });
      found.get(loop)?.places.push(startOf(node));
    }

    const callee = isCall(node) ? calleeNameOf(node.callee) : undefined;
    if (isCall(node)) {
      const own = exitsOfCall(node);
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
  return { found, ofFunctions };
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

/** How the file calls a function. */
function nameOf({ node, parent, above }: Visit): string | undefined {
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
