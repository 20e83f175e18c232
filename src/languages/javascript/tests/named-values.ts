// A named value is one that a test passes on through a variable, as `products[0]` in `add(products[0])`.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Node } from "@babel/types";
import type { Visit } from "../../../coverage/outline/syntax.js";
import { NAMED_VALUES_SUFFIX, type PlainData } from "../protocol.js";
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

/** What a run saw at each place. */
export function namedValuesIn(run: string): Map<string, PlainData> {
  const logs = readdirSync(join(run, "logs")).filter((name) => name.endsWith(NAMED_VALUES_SUFFIX));
  // A process that is killed may leave half a line.
  const lines = logs.flatMap((name) =>
    readFileSync(join(run, "logs", name), "utf8")
      .split("\n")
      .slice(0, -1),
  );
  return new Map(lines.sort().map((line) => JSON.parse(line)));
}
