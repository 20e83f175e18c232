// A callback can be written down if its source means the same outside its test.

import { parseProgram, type Visit, variableOf, visitsOf } from "../../../coverage/outline/syntax.js";
import type { Expression } from "../calls/expression.js";
import { readExpression } from "../calls/read-expression.js";
import { Scopes } from "../source/scopes.js";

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

function isClosed(visits: Visit[]): boolean {
  const scopes = new Scopes(visits);
  return visits.every((visit) => {
    if (/^(Import|Super)$/.test(visit.node.type)) return false;
    const name = visit.node.type === "ThisExpression" ? "this" : variableOf(visit);
    return name === undefined || GLOBAL.test(name) || scopes.variableAt(visit, name) !== undefined;
  });
}

/** The last line has the indentation of the place in the test. In a template, white space is data. */
function dedent(code: string): string {
  const indent = /\n([ \t]+)[^\n]*$/.exec(code)?.[1];
  return indent && !/`|\\\n/.test(code) ? code.replaceAll(`\n${indent}`, "\n") : code;
}
