// Whether code means the same in a calls file as where it was found.

import type { Node } from "@babel/types";
import { isFunction, variableOf, visitsIn, visitsOf } from "../../../../coverage/outline/syntax.js";
import { mentionsIn } from "../../calls/calls-file.js";
import { type Expression, isCode, isName, partsOf, withParts } from "../../calls/expression.js";
import { snippetOf } from "./docs/snippets.js";

const SURROUNDINGS = /^(process|global|globalThis|fetch|require|module|exports|navigator|crypto|performance)$/;

export function isPlainGlobal(name: string): boolean {
  return Object.hasOwn(globalThis, name) && !SURROUNDINGS.test(name);
}

/** Whether it is JavaScript that names nothing but globals and, outside its code, these imports. */
export function isClosed(expression: Expression, imports: ReadonlySet<string | undefined> = new Set()): boolean {
  return partsOf(expression).every((part) => {
    if (isName(part)) return imports.has(part.name) || isPlainGlobal(part.name);
    return !isCode(part) || isClosedCode(part.code);
  });
}

/** A listener that uses the page's other variables becomes one that only calls on, as with `next()`. */
export function withClosedListeners(expression: Expression): Expression {
  if (!isCode(expression)) return withParts(expression, withClosedListeners);
  const [statement] = snippetOf(`(${expression.code})`, "code.js")?.program.body ?? [];
  const node = statement?.type === "ExpressionStatement" ? statement.expression : undefined;
  const isListener = node?.type === "ArrowFunctionExpression" || node?.type === "FunctionExpression";
  if (!isListener || node.body.type !== "BlockStatement" || isClosedCode(expression.code)) return expression;
  const names = node.params.map((parameter, at) => (parameter.type === "Identifier" ? parameter.name : `given${at}`));
  const calledBy = (part: Node | null | undefined): string | undefined =>
    names.find((name) => part?.type === "CallExpression" && Object(part.callee).name === name);
  const visits = visitsIn(node.body);
  // Nothing can stand in for a function whose result matters.
  const hasResult = visits.some(
    ({ node: part }) => part.type === "ReturnStatement" && part.argument && !calledBy(part.argument),
  );
  if (hasResult) return expression;
  const [next] = visits.flatMap((visit) => calledBy(visit.node) ?? []);
  const code = `(${names.join(", ")}) => ${next ? `${next}()` : "{}"}`;
  return { code, digest: code };
}

function isClosedCode(code: string): boolean {
  const program = snippetOf(`(${code})`, "code.js")?.program;
  if (!program) return false;
  const visits = visitsOf(program);
  const declared = new Set(visits.flatMap(({ node }) => namesIntroducedBy(node)));
  return visits.every((visit) => {
    const { type } = visit.node;
    if (/^(JSX|Import$|MetaProperty)/.test(type) || (type === "ThisExpression" && !visit.owner)) return false;
    const name = variableOf(visit);
    return name === undefined || name === "arguments" || declared.has(name) || isPlainGlobal(name);
  });
}

/** The node's own name, and those of its parameters. */
export function namesIntroducedBy(node: Node): string[] {
  const own = "id" in node && node.id ? [node.id] : [];
  const caught = node.type === "CatchClause" && node.param ? [node.param] : [];
  const targets = [...own, ...caught, ...(isFunction(node) ? node.params : [])];
  return targets.flatMap((target) => mentionsIn(target.type === "AssignmentPattern" ? target.left : target));
}
