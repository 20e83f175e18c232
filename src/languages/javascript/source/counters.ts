// Counts which pieces of a file run. The counters are in the source, so they survive any build.

import type { Node } from "@babel/types";
import { isFunction, isInstanceField, type Visit } from "../../../coverage/outline/syntax.js";
import type { Insertions } from "../insertions.js";
import { GLOBAL } from "../protocol.js";

/** Puts a counter into the source. `hit` is an expression that counts. */
export type PutCounter = (insertions: Insertions, hit: string) => void;

const STATEMENT =
  /^((Expression|Return|Throw|Break|Continue|If|For\w*|While|DoWhile|Switch|Try|Labeled)Statement|VariableDeclaration)$/;
const LIST = /^(BlockStatement|Program|SwitchCase|StaticBlock|TSModuleBlock)$/;

/** How source reaches vise. It is undefined where the source runs without vise, as it does in a build. */
export function apiIn(isTypeScript: boolean): string {
  return `${isTypeScript ? "(globalThis as any)" : "globalThis"}.${GLOBAL}`;
}

/** How to count this node, if it can run without what holds it having told so. */
export function counting({ node, parent }: Visit): PutCounter | undefined {
  if (isFunction(node) || node.type === "CatchClause") {
    const { body } = node;
    if (body.type !== "BlockStatement") return (insertions, hit) => insertions.wrap(body, `(${hit},`, ")");
    // To TypeScript before 4.6, and to Babel's output, `super()` must come first.
    const first = body.body[0];
    const at = first && isSuperCall(first) ? first.end : (body.directives.at(-1)?.end ?? (body.start ?? 0) + 1);
    return (insertions, hit) => insertions.insert(at, `;${hit};`);
  }
  if (node.type === "SwitchCase")
    return (insertions, hit) => insertions.insert(node.consequent[0]?.start ?? node.end, `;${hit};`);
  if (isStatement(node, parent)) {
    if (LIST.test(parent.type)) return (insertions, hit) => insertions.insert(node.start, `;${hit};`);
    return (insertions, hit) => insertions.wrap(node, `{${hit};`, "}");
  }
  // A class takes its name from where it stands.
  const isWrappable = node.type !== "ClassExpression" && node.type !== "SpreadElement";
  return isConditional(node, parent) && isWrappable
    ? (insertions, hit) => insertions.wrap(node, `(${hit},`, ")")
    : undefined;
}

/** The top level runs with the file, and tools look for some of its statements at the very start. */
function isStatement(node: Node, parent: Node): boolean {
  if (!STATEMENT.test(node.type) || isSuperCall(node) || /^(Program|Labeled|Export)/.test(parent.type)) return false;
  return !parent.type.startsWith("For") || Reflect.get(parent, "body") === node;
}

function isSuperCall(node: Node): boolean {
  return node.type === "ExpressionStatement" && Object(node.expression).callee?.type === "Super";
}

function isConditional(node: Node, parent: Node): boolean {
  if (parent.type === "ConditionalExpression") return parent.test !== node;
  if (parent.type === "LogicalExpression" || parent.type === "AssignmentPattern") return parent.right === node;
  if (parent.type === "AssignmentExpression") return parent.right === node && /^(\|\||&&|\?\?)=/.test(parent.operator);
  if (parent.type === "OptionalCallExpression") return parent.callee !== node;
  if (parent.type === "ForStatement") return parent.update === node;
  return isInstanceField(parent) && Reflect.get(parent, "value") === node;
}
