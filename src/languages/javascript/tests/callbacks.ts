// A callback can be written down if its source means the same outside its test.

import type { Node } from "@babel/types";
import type { Expression } from "../../../calls/expression.js";
import { readExpression } from "../../../calls/read-expression.js";
import { isFunction, parseProgram, type Visit, variableOf, visitsOf } from "../../../coverage/outline/syntax.js";

/** Not all globals: a test's own `name` or `event` must not pass for one. */
const GLOBAL =
  /^(undefined|NaN|Infinity|Object|Array|String|Number|Boolean|Symbol|BigInt|Math|JSON|Date|RegExp|Promise|Reflect|Intl|(Weak)?(Map|Set)|(Eval|Range|Reference|Syntax|Type|URI)?Error|Buffer|Uint8Array|URL|parse(Int|Float)|is(NaN|Finite)|(en|de)codeURI(Component)?|(un)?escape|atob|btoa|setTimeout)$/;

/** Code as a calls file would hold it. Undefined where it closes over something. */
export function closedCode(source: string): Expression | undefined {
  // A method's source is no expression.
  const asFunction = source.replace(/^(async\s+)?(\*\s*)?[\w$]+\s*\(/, "$1function $2(");
  for (const code of new Set([source, asFunction])) {
    const text = `(${code}\n)`;
    try {
      const visits = visitsOf(parseProgram("callback.js", text));
      const node = visits[1]?.node;
      if (!node || !isClosed(visits)) return undefined;
      return readExpression(node, ({ start, end }) => dedent(text.slice(start ?? 0, end ?? 0)));
    } catch {
      // It does not parse in this form.
    }
  }
  return undefined;
}

export function namesBoundBy(pattern: Node | null | undefined): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ObjectPattern":
      return pattern.properties.flatMap((each) => namesBoundBy(each.type === "RestElement" ? each : each.value));
    case "ArrayPattern":
      return pattern.elements.flatMap(namesBoundBy);
    case "AssignmentPattern":
      return namesBoundBy(pattern.left);
    case "RestElement":
      return namesBoundBy(pattern.argument);
    default:
      return [];
  }
}

function isClosed(visits: Visit[]): boolean {
  const declared = new Map<Node | undefined, string[]>();
  const declare = (scope: Node | undefined, names: string[]): unknown =>
    declared.set(scope, [...(declared.get(scope) ?? []), ...names]);
  for (const { node, parent, owner, above } of visits) {
    if (isFunction(node)) declare(node, node.params.flatMap(namesBoundBy));
    if (isFunction(node) && node.type !== "ArrowFunctionExpression") declare(node, ["this", "arguments"]);
    if (node.type === "ClassBody") declare(node, ["this"]);
    if (node.type === "CatchClause") declare(node, namesBoundBy(node.param));
    if (node.type === "VariableDeclarator" && parent.type === "VariableDeclaration")
      declare(parent.kind === "var" ? owner : above?.parent, namesBoundBy(node.id));
    else if ("id" in node) declare(node.type.endsWith("Declaration") ? parent : node, namesBoundBy(node.id));
  }
  return visits.every((visit) => {
    if (/^(Import|Super)$/.test(visit.node.type)) return false;
    const name = visit.node.type === "ThisExpression" ? "this" : variableOf(visit);
    if (name === undefined || GLOBAL.test(name)) return true;
    for (let at = visit.above; at; at = at.above) if (declared.get(at.node)?.includes(name)) return true;
    return false;
  });
}

/** The last line has the indentation of the place in the test. In a template, white space is data. */
function dedent(code: string): string {
  const indent = /\n([ \t]+)[^\n]*$/.exec(code)?.[1];
  return indent && !/`|\\\n/.test(code) ? code.replaceAll(`\n${indent}`, "\n") : code;
}
