// Puts calls to the counters into a file's source. It only inserts, and never a line break, so errors keep their lines.

import type { Node } from "@babel/types";
import { isFunction, type Visit } from "../../../../coverage/outline/syntax.js";
import type { Site, SiteKind } from "./sites.js";

/** The global through which instrumented code reaches `counters`. */
export const COUNTERS = "__viseTrace";

const RELATION = /^[<>]=?$/;
const COMPARISON = /^([<>]=?|[!=]==?)$/;
const STATEMENT =
  /^((Expression|Return|Throw|Break|Continue|If|For\w*|While|DoWhile|Switch|Try|Labeled)Statement|VariableDeclaration)$/;
const HAS_TEST = /^(ConditionalExpression|(If|While|DoWhile|For)Statement)$/;
const BODY_KEYS = ["body", "consequent", "alternate"];

interface Insertion {
  at: number;
  text: string;
  /** Where several meet, those that close come first, the innermost first. Then those that open, the outermost first. */
  order: number;
}

/** Sites are numbered from `first`. */
export function instrument(source: string, visits: readonly Visit[], first: number): { code: string; sites: Site[] } {
  const sites: Site[] = [];
  const insertions: Insertion[] = [];
  const site = (kind: SiteKind, { start, end }: Node): number => first + sites.push([kind, start ?? 0, end ?? 0]) - 1;
  const insert = (at: number | null | undefined, text: string, order = insertions.length + 1): void =>
    void insertions.push({ at: at ?? 0, text, order });
  const wrap = (node: Node, before: string, after: string): void => {
    // A comma expression without its parentheses would become two arguments.
    const [open, close] = node.type === "SequenceExpression" ? ["(", ")"] : ["", ""];
    insert(node.start, ` ${before}${open}`);
    insert(node.end, close + after, -insertions.length);
  };
  const defaults = new Set<Node>();

  for (const visit of visits) {
    const { node, parent } = visit;
    if (isCountedStatement(visit)) {
      const isEffect = node.type === "ExpressionStatement" && !source.startsWith("super", node.start ?? 0);
      const hit = `${COUNTERS}.ran(${site(isEffect ? "effect" : "statement", node)})`;
      const isInList = /^(BlockStatement|Program|SwitchCase|StaticBlock|TSModuleBlock)$/.test(parent.type);
      if (isEffect) wrap(node, `${isInList ? ";" : ""}{if(${hit})`, "}");
      else if (isInList) insert(node.start, `;${hit};`);
      else wrap(node, `{${hit};`, "}");
    } else if (parent.type === "ArrowFunctionExpression" && parent.body === node && node.type !== "BlockStatement") {
      wrap(node, `(${COUNTERS}.ran(${site("statement", node)}),`, ")");
    } else if (node.type === "BlockStatement" && (parent.type === "CatchClause" || isEmptyLoopBody(visit))) {
      insert(
        (node.start ?? 0) + 1,
        `${COUNTERS}.ran(${site(parent.type === "CatchClause" ? "branch" : "statement", node)});`,
      );
    } else if (node.type === "SwitchCase") {
      insert(node.consequent[0]?.start ?? node.end, `;${COUNTERS}.ran(${site("branch", node)});`);
    } else if (parent.type === "AssignmentPattern" && parent.right === node && !isAnonymous(node)) {
      wrap(node, `(${COUNTERS}.ran(${site("branch", node)}),`, ")");
    }

    const isFallback = parent.type === "LogicalExpression" && parent.right === node && defaults.has(parent);
    if (isFallback) wrap(node, `(${COUNTERS}.keeps()?${COUNTERS}.kept:`, ")");

    const isComparison = node.type === "BinaryExpression" && COMPARISON.test(node.operator);
    if (isComparison) {
      const number = site("condition", node);
      wrap(node, `${COUNTERS}.test(${number},`, ")");
      wrap(node.left, `${COUNTERS}.left(${number},`, ")");
      wrap(node.right, `${COUNTERS}.${RELATION.test(node.operator) ? "bound" : "right"}(${number},`, ")");
    } else if (isLeftOfDefault(visit)) {
      const number = site("condition", node);
      const isOr = parent.type === "LogicalExpression" && parent.operator === "||";
      if (isOr) defaults.add(parent);
      wrap(node, `${COUNTERS}.${isOr ? "or" : "orIfNullish"}(${number},`, ")");
    } else if (isOptionalBase(visit)) {
      wrap(node, `${COUNTERS}.orIfNullish(${site("condition", node)},`, ")");
    } else if (receiverOf(node, /^test$/) || (isTested(visit) && !isCompound(node) && !node.type.endsWith("Literal"))) {
      wrap(node, `${COUNTERS}.test(${site("condition", node)},`, ")");
    }

    // A replacement decides with no branch: a chain of them runs the same lines for every text.
    const replacedIn = receiverOf(node, /^replace(All)?$/);
    if (replacedIn) {
      const number = site("replacement", node);
      wrap(node, `${COUNTERS}.replaced(${number},`, ")");
      wrap(replacedIn, `${COUNTERS}.left(${number},`, ")");
    }
  }

  insertions.sort((a, b) => a.at - b.at || a.order - b.order);
  const pieces = insertions.map(({ at, text }, index) => source.slice(insertions[index - 1]?.at ?? 0, at) + text);
  return { code: pieces.join("") + source.slice(insertions.at(-1)?.at ?? 0), sites };
}

function isCountedStatement({ node, parent }: Visit): boolean {
  if (parent.type === "LabeledStatement" || parent.type.startsWith("Export")) return false;
  if (node.type === "ExportNamedDeclaration") return node.declaration?.type === "VariableDeclaration";
  const isInHead = parent.type.startsWith("For") && !BODY_KEYS.some((key) => Reflect.get(parent, key) === node);
  return STATEMENT.test(node.type) && !isInHead;
}

/** What the node calls a method of such a name on, if it does. */
function receiverOf(node: Node, method: RegExp): Node | undefined {
  if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") return undefined;
  const { object, property, computed } = node.callee;
  const isNamed = !computed && property.type === "Identifier" && method.test(property.name);
  return isNamed && object.type !== "Super" ? object : undefined;
}

function isEmptyLoopBody({ node, parent }: Visit): boolean {
  return (
    node.type === "BlockStatement" && node.body.length === 0 && /^(For\w*|While|DoWhile)Statement$/.test(parent.type)
  );
}

/** It takes its name from where it stands. */
function isAnonymous(node: Node): boolean {
  return isFunction(node) || node.type === "ClassExpression";
}

/** Its own parts are the conditions. */
function isCompound(node: Node): boolean {
  if (node.type === "LogicalExpression") return node.operator !== "??";
  return node.type === "UnaryExpression" && node.operator === "!";
}

/** Whether the program goes one way or another by this value's truth. */
function isTested(visit: Visit): boolean {
  const { node, parent, above } = visit;
  if (isOnlyTested(visit)) return true;
  if (parent.type !== "LogicalExpression" || parent.operator === "??") return false;
  return parent.left === node || (above !== undefined && isTested(above));
}

/** Whether nothing but its truth is used. */
function isOnlyTested({ node, parent, above }: Visit): boolean {
  if (HAS_TEST.test(parent.type)) return Reflect.get(parent, "test") === node;
  if (parent.type === "UnaryExpression") return parent.operator === "!";
  return parent.type === "LogicalExpression" && parent.operator !== "??" && above !== undefined && isOnlyTested(above);
}

function isLeftOfDefault(visit: Visit): boolean {
  const { node, parent } = visit;
  if (parent.type !== "LogicalExpression" || parent.left !== node || parent.operator === "&&") return false;
  return parent.operator === "??" || !isOnlyTested(visit);
}

function isOptionalBase({ node, parent }: Visit): boolean {
  return parent.type === "OptionalMemberExpression" && parent.optional && parent.object === node;
}
