// V8 has a counter for each function and branch, and for what follows a branch, an `await` or a `yield`. Code with no
// counter of its own gets the count of the code around it. This finds the places where that count may be too high.

import type { Node, OptionalCallExpression, OptionalMemberExpression } from "@babel/types";
import { append } from "../../util/lists.js";
import { type Exits, exitsOf, isCall } from "./exits.js";
import { entryOf, lastOf, type Position, startOf } from "./positions.js";
import { isFunction, isInstanceField, type Visit, variableOf } from "./syntax.js";

/** A stretch of a scope that may not have run although V8 counts it. A witness inside it lifts the doubt. */
export interface Doubt {
  from: number;
  to: number;
  /** The stretch ran if this place did. */
  unless?: Position | undefined;
  /** The doubt holds only if the exits were taken as often as this place was reached. */
  cut?: { at: Position | undefined; exits: Exits };
}

/** If `at` ran, its scope was run as far as the offset `reached`. */
export interface Witness {
  at: Position | undefined;
  reached: number;
}

export interface ScopeDoubts {
  doubts: Doubt[];
  witnesses: Witness[];
}

type Link = OptionalCallExpression | OptionalMemberExpression;

const CHOICE = /^(Logical|Conditional)Expression$/;
const BRANCHING = /^(If|For\w*|While|DoWhile|Switch|Try)Statement$/;

/** By the scope, as a visit names it. */
export function doubtsOf(visits: readonly Visit[]): Map<Node | undefined, ScopeDoubts> {
  const doubts = new Map<Node | undefined, Doubt[]>();
  const exits = exitsOf(visits).found;
  for (const visit of visits) {
    const { node, scope } = visit;
    for (const doubt of doubtsInside(visit, exits.get(node))) append(doubts, scope, doubt);
    for (const [scope, doubt] of doubtsAfter(visit, exits.get(node))) append(doubts, scope, doubt);
  }
  const witnesses = witnessesOf(visits);
  return new Map([...doubts].map(([scope, doubts]) => [scope, { doubts, witnesses: witnesses.get(scope) ?? [] }]));
}

function doubtsInside({ node, parent }: Visit, exits: Exits | undefined): Doubt[] {
  const doubts: Doubt[] = [];
  if (node.type === "AssignmentPattern") doubts.push(spanOf(node.right));
  if (node.type === "AssignmentExpression" && /^(\|\||&&|\?\?)=$/.test(node.operator)) doubts.push(spanOf(node.right));
  if (isLink(node) && !(isLink(parent) && previousOf(parent) === node)) doubts.push(...doubtsInChain(node));
  if (exits && (node.type === "DoWhileStatement" || node.type === "ForStatement")) {
    const afterBody = node.type === "ForStatement" ? node.update : node.test;
    if (afterBody) doubts.push({ ...spanOf(afterBody), cut: { at: entryOf(node.body), exits } });
  }
  return doubts;
}

/** What follows an expression that may not come back. No new count starts after a `?:` or `&&` that holds it. */
function* doubtsAfter(visit: Visit, known: Exits | undefined): Generator<[scope: Node | undefined, Doubt]> {
  const { node, attempt } = visit;
  const exits = isSuspension(node) ? { places: [startOf(node)], inner: [] } : known;
  if (!exits || isStatement(node)) return;
  const restOf = (scope: Node | undefined, start: Node): [Node | undefined, Doubt] => {
    const to = Math.min(attempt?.block.end ?? Infinity, scope?.end ?? Infinity);
    return [scope, { from: spanOf(node).to, to, cut: { at: startOf(start), exits } }];
  };
  if (!isSuspension(node)) yield restOf(visit.scope, node);
  for (let at = visit; at.above && at.node !== visit.owner && !isStatement(at.node); at = at.above) {
    if (at.scope === at.node && CHOICE.test(at.parent.type)) yield restOf(at.above.scope, at.parent);
  }
}

/** V8 counts each `?.name`, but not the calls, arguments and names that follow it. */
function doubtsInChain(chain: Link): Doubt[] {
  const doubts: Doubt[] = [];
  for (let link: Node = chain; isLink(link); link = previousOf(link)) {
    if (!link.optional) continue;
    const inside = link.type === "OptionalMemberExpression" ? link.property : link.arguments[0];
    doubts.push({ from: spanOf(link).to, to: spanOf(chain).to, unless: inside ? startOf(inside) : lastOf(link) });
  }
  return doubts;
}

function witnessesOf(visits: readonly Visit[]): Map<Node | undefined, Witness[]> {
  const witnesses = new Map<Node | undefined, Witness[]>();
  const soleCallee = soleCalleeTest(visits);
  /** For each block, its latest statement. */
  const latest = new Map<Node, Node>();
  const endsCount = new Set<Node | undefined>();
  for (const visit of visits) {
    const { node, parent, scope, above } = visit;
    const reached = spanOf(node).from;
    if (scope === node && node.type !== "FunctionDeclaration") {
      append(witnesses, above?.scope, { at: scopeEntryOf(node), reached });
    } else if (isCall(node)) {
      const callee = soleCallee(node.callee);
      if (callee) append(witnesses, scope, { at: scopeEntryOf(callee), reached: spanOf(node).to - 1 });
    } else if (isStatement(node) && scope !== node) {
      if (endsCount.has(latest.get(parent))) append(witnesses, scope, { at: startOf(node), reached });
      latest.set(parent, node);
      if (BRANCHING.test(node.type)) endsCount.add(node);
    }
    if (isSuspension(node)) endsCount.add(statementInScopeOf(visit));
  }
  return witnesses;
}

function statementInScopeOf(visit: Visit): Node | undefined {
  for (let at = visit.above; at && at.scope === visit.scope; at = at.above) {
    if (isStatement(at.node)) return at.node;
  }
  return undefined;
}

/** The function that a callee names, if nothing else can call it. */
function soleCalleeTest(visits: readonly Visit[]): (callee: Node) => Node | undefined {
  const mentions = new Map<string | undefined, Visit[]>();
  for (const visit of visits) if (variableOf(visit)) append(mentions, variableOf(visit), visit);
  return (callee) => {
    const both = callee.type === "Identifier" ? mentions.get(callee.name) : undefined;
    const other = both?.length === 2 ? both.find(({ node }) => node !== callee) : undefined;
    if (!other || (other.statement.type.startsWith("Export") && !other.above?.owner)) return undefined;
    const { node, parent } = other;
    if (parent.type === "FunctionDeclaration" && parent.id === node) return parent;
    const value = parent.type === "VariableDeclarator" && parent.id === node ? parent.init : undefined;
    return value && isFunction(value) ? value : undefined;
  };
}

function scopeEntryOf(scope: Node): Position | undefined {
  if (isInstanceField(scope)) return startOf(Reflect.get(scope, "value"));
  return entryOf(isFunction(scope) || scope.type === "CatchClause" ? scope.body : scope);
}

function isStatement({ type }: Node): boolean {
  return type.endsWith("Statement") || type === "VariableDeclaration";
}

function isSuspension({ type }: Node): boolean {
  return type === "AwaitExpression" || type === "YieldExpression";
}

function isLink(node: Node): node is Link {
  return node.type === "OptionalMemberExpression" || node.type === "OptionalCallExpression";
}

function previousOf(link: Link): Node {
  let previous = link.type === "OptionalMemberExpression" ? link.object : link.callee;
  while (previous.type === "TSNonNullExpression") previous = previous.expression;
  return previous;
}

function spanOf({ start, end }: Node): Pick<Doubt, "from" | "to"> {
  return { from: start ?? 0, to: end ?? 0 };
}
