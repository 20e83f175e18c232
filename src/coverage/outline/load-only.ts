// V8 counts what ran, but not when. Which code runs only while its module loads is read from the source.

import type { Node, Program } from "@babel/types";
import { append } from "../../util/lists.js";
import { isFunction, type Visit, variableOf } from "./syntax.js";

const CALLS_BACK_AT_ONCE = /^(forEach|map|flatMap|filter|reduce|find|findIndex|some|every|sort|toSorted|from|replace)$/;
const ONLY_DECLARES = /^(require|Symbol|Symbol\.for|Object\.(freeze|defineProperty))$/;
const ASKS_HOW_IT_WAS_STARTED = /\b(process\.argv|require\.main|import\.meta\.main)\b/;

/** Tells, by the function that owns it and its top-level statement, whether code can only run as the module loads. */
export function loadingTest(
  program: Program,
  visits: readonly Visit[],
  text: string,
): (place: Pick<Visit, "owner" | "statement">) => boolean {
  const textOf = (node: Node): string => text.slice(node.start ?? 0, node.end ?? 0);
  const acts = ({ node, owner }: Visit): boolean =>
    !owner &&
    (node.type === "AwaitExpression" ||
      /^(If|For\w*|While|Switch|Try|Throw)Statement$/.test(node.type) ||
      (node.type === "CallExpression" && !ONLY_DECLARES.test(textOf(node.callee))));
  const acting = new Set(visits.filter(acts).map(({ statement }) => statement));

  // The top level of a script is its work, apart from what it merely declares.
  const isScript =
    program.interpreter ||
    !visits.some(isExport) ||
    visits.some(
      ({ node, owner }) => !owner && node.type === "MemberExpression" && ASKS_HOW_IT_WAS_STARTED.test(textOf(node)),
    );
  if (isScript) return ({ owner, statement }) => !owner && !acting.has(statement);
  const runsAtLoad = helperTest(visits);
  return ({ owner }) => runsAtLoad(owner);
}

function isExport({ node }: Visit): boolean {
  return /^(TS)?Export/.test(node.type) || (node.type === "Identifier" && node.name === "exports");
}

/** Whether nothing but the top level can call a function: it is called on the spot, or is a private helper of such code. */
function helperTest(visits: readonly Visit[]): (owner: Node | undefined) => boolean {
  const functions = new Map(visits.filter(({ node }) => isFunction(node)).map((visit) => [visit.node, visit]));
  const mentions = new Map<string | undefined, Visit[]>();
  for (const visit of visits) {
    const name = variableOf(visit);
    if (name !== undefined) append(mentions, name, visit);
  }

  const known = new Map<Node, boolean>();
  const runsAtLoad = (owner: Node | undefined): boolean => {
    if (!owner) return true;
    if (!known.has(owner)) {
      known.set(owner, false);
      known.set(owner, decide(functions.get(owner)));
    }
    return known.get(owner) === true;
  };
  const decide = (visit: Visit | undefined): boolean => {
    if (!visit || !isFunction(visit.node) || visit.node.async || visit.node.generator) return false;
    if (isCalledOnTheSpot(visit)) return runsAtLoad(visit.owner);
    const name = privateNameOf(visit);
    const uses = name?.type === "Identifier" ? mentions.get(name.name)?.filter(({ node }) => node !== name) : undefined;
    const isLoadingCall = (use: Visit): boolean =>
      isCalledOnTheSpot(use) && (use.owner === visit.node || runsAtLoad(use.owner));
    return uses?.every(isLoadingCall) ?? false;
  };
  return runsAtLoad;
}

function isCalledOnTheSpot({ node, parent }: Visit): boolean {
  if (parent.type !== "CallExpression") return false;
  const { callee } = parent;
  const method = callee.type === "MemberExpression" && callee.property.type === "Identifier" && callee.property.name;
  return callee === node || CALLS_BACK_AT_ONCE.test(method || "");
}

function privateNameOf({ node, parent, owner, statement }: Visit): Node | null | undefined {
  if (owner || statement.type.startsWith("Export")) return undefined;
  if (node.type === "FunctionDeclaration") return node.id;
  return parent.type === "VariableDeclarator" ? parent.id : undefined;
}
