// What an expression in the project's source shows of its value without running: the value itself, or one of its type.

import type { Node } from "@babel/types";
import { isFunction } from "../../../../../coverage/outline/syntax.js";
import { type Entries, type Expression, UNDEFINED } from "../../../calls/expression.js";
import { readExpression } from "../../../calls/read-expression.js";
import { CALLBACK } from "../../callbacks.js";
import { keyOf } from "../types/declarations.js";
import { TEXT } from "../types/guesses.js";
import { BUILT_IN } from "../types/type-values.js";

/** The value of a variable that has only one. */
export type Constants = (name: string) => Node | undefined;

const DEEPEST = 6;
/** By the source of a callee. */
const RESULTS: [RegExp, Expression][] = [
  [/^(Number|parseInt|parseFloat|Date\.now|Math\.\w+|Number\.parse\w+)$|\.(indexOf|getTime)$/, 1.5],
  [/^(String|JSON\.stringify)$|\.(join|trim\w*|to\w*String|to\w+Case|toFixed|replace\w*|pad\w+)$/, TEXT],
  [/^Boolean$|\.(includes|some|every|test|has|\w+sWith)$/, true],
  [/^(Object\.(keys|values)|Array\.from)$|\.(split|map|filter)$/, [TEXT]],
];

/** Empty where it shows nothing. */
export function shownValues(node: Node, text: string, constants: Constants = () => undefined, depth = 0): Expression[] {
  const shown = (part: Node | null | undefined): Expression[] =>
    part && depth < DEEPEST ? shownValues(part, text, constants, depth + 1) : [];
  const sourceOf = ({ start, end }: Node): string => text.slice(start ?? 0, end ?? 0);
  if (node.type === "TemplateLiteral") return [node.quasis.map(({ value }) => value.cooked ?? "").join("a")];
  if (node.type.endsWith("Literal")) return [readExpression(node, sourceOf)];
  if (isFunction(node)) return [CALLBACK];
  switch (node.type) {
    case "Identifier":
      return node.name === "undefined" ? [UNDEFINED] : shown(constants(node.name));
    case "ArrayExpression":
      return [node.elements.flatMap((item) => shown(item).slice(0, 1))];
    case "ObjectExpression": {
      const entries = node.properties.flatMap((member): Entries["entries"] => {
        const [key, [value]] = [keyOf(member), shown(member.type === "ObjectProperty" ? member.value : member)];
        return key === undefined || value === undefined ? [] : [[key, value]];
      });
      return [{ entries }];
    }
    case "ConditionalExpression":
      return [...shown(node.consequent), ...shown(node.alternate)];
    case "LogicalExpression":
      return [...(node.operator === "&&" ? [] : shown(node.left)), ...shown(node.right)];
    case "UnaryExpression":
      if (node.operator === "-" && node.argument.type === "NumericLiteral") return [readExpression(node, sourceOf)];
      return [node.operator === "void" ? UNDEFINED : node.operator === "typeof" ? TEXT : node.operator === "!" || 1];
    case "BinaryExpression": {
      if (/^([!=]==?|[<>]=?|in|instanceof)$/.test(node.operator)) return [true];
      if (node.operator !== "+") return [/^[*/]$/.test(node.operator) ? 1.5 : 1];
      const sides = [...shown(node.left), ...shown(node.right)];
      const texts = sides.filter((side) => typeof side === "string");
      return texts.length > 0 ? [texts.join("")] : sides.slice(0, 1);
    }
    case "MemberExpression":
      return /\.(length|size)$/.test(sourceOf(node)) ? [1] : [];
    case "NewExpression":
      return [BUILT_IN.get(sourceOf(node.callee))].filter((value) => value !== undefined);
    case "CallExpression":
      return RESULTS.filter(([callee]) => callee.test(sourceOf(node.callee))).map(([, value]) => value);
    case "TSAsExpression":
    case "TSNonNullExpression":
      return shown(node.expression);
    default:
      return [];
  }
}
