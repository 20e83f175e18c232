// A named value is one that a test passes on through a variable, as `products[0]` in `add(products[0])`.

import type { Node } from "@babel/types";
import type { Visit } from "../../../coverage/outline/syntax.js";
import { isCall } from "./instrument/vocabulary.js";

const PASSES_ON = /^(ArrayExpression|SpreadElement|JSXSpreadAttribute|JSXExpressionContainer|TemplateLiteral)$/;

export function isNamedValue({ node, parent, above, owner }: Visit): boolean {
  const isProperty = parent.type === "ObjectProperty" && parent.value === node;
  const isPassed =
    PASSES_ON.test(parent.type) ||
    (isProperty && above?.parent.type === "ObjectExpression") ||
    (isCall(parent) && parent.callee !== node);
  return owner !== undefined && isPassed && isPath(node);
}

/** It can be read a second time with no effect. */
function isPath(node: Node): boolean {
  if (node.type === "Identifier") return !/^(undefined|arguments)$/.test(node.name);
  const isFixed = node.type === "MemberExpression" && (!node.computed || node.property.type === "NumericLiteral");
  return isFixed && isPath(node.object);
}

/** `key` is that of the test's file. */
export function placeOfValue(key: string, { start }: Node): string {
  return `${key}@${start}`;
}
