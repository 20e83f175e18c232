// Following the variables of one page, to write its calls with the subject's own names.

import type { Node } from "@babel/types";
import { isFunction, type Visit, visitsIn, visitsOf } from "../../../../../coverage/outline/syntax.js";
import {
  baseOf,
  type Expression,
  isCall,
  isGet,
  isName,
  partsOf,
  printExpression,
  withParts,
} from "../../../calls/expression.js";
import { readExpression } from "../../../calls/read-expression.js";
import type { Subject, SubjectFunction } from "../../../calls/subject.js";
import { isPlainGlobal, namesIntroducedBy } from "../closed-code.js";
import type { Snippet } from "./snippets.js";

/** No variable can have these names. The first is followed by a specifier. */
const MODULE = "module ";
const UNKNOWN: Expression = { name: "unknown value" };

const MOST_PARTS = 500;

/** Gives a snippet's calls that start from the subject. Variables last from one snippet to the next, as for a reader. */
export function pageReader({ functions }: Subject): (snippet: Snippet) => Expression[] {
  const variables = new Map<string, Expression>();
  const callees = new Set(functions.map(({ callee }) => printExpression(callee)));

  const startsFromSubject = (expression: Expression | undefined): boolean =>
    expression !== undefined && (callees.has(printExpression(expression)) || startsFromSubject(baseOf(expression)));

  const inlined = (expression: Expression, hidden: readonly string[]): Expression => {
    if (isName(expression)) {
      return hidden.includes(expression.name) ? UNKNOWN : (variables.get(expression.name) ?? expression);
    }
    if (isCall(expression) && isName(expression.call) && expression.call.name === "require") {
      return { name: MODULE + String(expression.args[0]) };
    }
    return withParts(expression, (part) => inlined(part, hidden));
  };

  const bound = (expression: Expression): Expression =>
    functionAt(functions, pathOf(expression))?.callee ?? withParts(expression, bound);

  const define = (target: Node, value: Expression): void => {
    if (target.type === "Identifier") {
      // `const marked = require("marked")` may be a function that the subject knows by that name alone.
      const [root, ...rest] = pathOf(value).filter((step) => step !== "default");
      const isWholeModule = rest.length === 0 && functions.some(({ from }) => root === MODULE + from);
      const named = isWholeModule && !functionAt(functions, pathOf(value)) && functionAt(functions, [target.name]);
      if (named) variables.delete(target.name);
      else variables.set(target.name, partsOf(value).length > MOST_PARTS ? UNKNOWN : value);
    } else if (target.type === "ObjectPattern") {
      for (const property of target.properties) {
        if (property.type !== "ObjectProperty" || property.key.type !== "Identifier") continue;
        define(property.value, { get: property.key.name, of: value });
      }
    } else if (target.type === "ArrayPattern") {
      for (const [index, item] of target.elements.entries()) if (item) define(item, { get: String(index), of: value });
    }
  };

  return ({ text, program }) => {
    const calls: Expression[] = [];
    const sourceOf = (node: Node): string => withoutTypes(node, text);
    // A variable gets its value once the calls that make the value have been read.
    const assignments: { target: Node; value: Expression; end: number }[] = [];
    const assignUpTo = (position: number): void => {
      for (let last = assignments.at(-1); last && last.end <= position; last = assignments.at(-1)) {
        define(last.target, last.value);
        assignments.pop();
      }
    };
    for (const visit of visitsOf(program)) {
      const { node } = visit;
      assignUpTo(node.start ?? 0);
      const read = (part: Node): Expression => inlined(readExpression(part, sourceOf), parametersAround(visit));
      const assign = (target: Node, value: Expression): void => {
        assignments.push({ target, value, end: node.end ?? 0 });
      };
      if (node.type === "ImportDeclaration") {
        const whole = { name: MODULE + node.source.value };
        for (const specifier of node.specifiers) {
          const imported = specifier.type === "ImportSpecifier" ? specifier.imported : undefined;
          const get = imported?.type === "Identifier" ? imported.name : imported?.value;
          define(specifier.local, get === undefined ? whole : { get, of: whole });
        }
      } else if (node.type === "VariableDeclarator") assign(node.id, node.init ? read(node.init) : UNKNOWN);
      else if (node.type === "AssignmentExpression")
        assign(node.left, node.operator === "=" ? read(node.right) : UNKNOWN);
      else if (node.type === "FunctionDeclaration" && node.id) define(node.id, read(node));
      else if ((node.type === "CallExpression" || node.type === "NewExpression") && !isInsideChain(visit)) {
        const call = bound(read(node));
        if (isCall(call) && startsFromSubject(call)) calls.push(call);
      }
    }
    assignUpTo(Infinity);
    return calls;
  };
}

/** The names in `a.b.c`, and none for any other expression. */
function pathOf(expression: Expression): string[] {
  if (isName(expression)) return [expression.name];
  if (!isGet(expression)) return [];
  const start = pathOf(expression.of);
  return start.length > 0 ? [...start, expression.get] : [];
}

/** `root` is a module, or a name that the page never declared. */
function functionAt(functions: readonly SubjectFunction[], [root, ...rest]: string[]): SubjectFunction | undefined {
  if (root === undefined) return undefined;
  const plain = (path: string[]): string => path.filter((step) => step !== "default").join(".");
  const exportedAs = (candidates: readonly SubjectFunction[], path: string[]): SubjectFunction | undefined =>
    candidates.find((each) => plain(each.path) === plain(path));
  if (root.startsWith(MODULE)) {
    const from = root.slice(MODULE.length);
    const exact = functions.filter((each) => each.from === from);
    return exportedAs(exact.length === 0 && from.startsWith(".") ? functions : exact, rest);
  }
  const letters = (name = ""): string => name.replace(/^.*\/|\.\w+$|[^a-z\d]/gi, "").toLowerCase();
  const isModule = (from: string): boolean => root === "_" || (letters(from) === letters(root) && !isPlainGlobal(root));
  const modules = functions.filter(({ from }) => isModule(from));
  const path = [root, ...rest];
  return (
    exportedAs(functions, path) ??
    functions.find(({ callee }) => pathOf(callee).join(".") === path.join(".")) ??
    exportedAs(modules, rest) ??
    functions.find(({ name }) => rest.length === 0 && name === root && !isPlainGlobal(root))
  );
}

function parametersAround({ above }: Visit): string[] {
  if (!above) return [];
  return [...(isFunction(above.node) ? namesIntroducedBy(above.node) : []), ...parametersAround(above)];
}

/** Whether a longer chain calls its result, or a method of it. */
function isInsideChain({ node, parent, above }: Visit): boolean {
  if (parent.type === "CallExpression") return parent.callee === node;
  const isPromised = parent.type === "MemberExpression" && /^(then|catch|finally)$/.test(Object(parent.property).name);
  return parent.type === "MemberExpression" && parent.object === node && !isPromised && !!above && isInsideChain(above);
}

/** A calls file is JavaScript, so a callback loses its annotations. */
function withoutTypes(node: Node, text: string): string {
  const annotations = visitsIn(node)
    .flatMap((visit): Node[] => ["typeAnnotation", "returnType"].flatMap((key) => Reflect.get(visit.node, key) ?? []))
    .filter(({ type }) => type === "TSTypeAnnotation")
    .sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
  const starts = [node.start, ...annotations.map(({ end }) => end)];
  return starts.map((start, index) => text.slice(start ?? 0, annotations[index]?.start ?? node.end ?? 0)).join("");
}
