import type { Node } from "@babel/types";
import { isFunction, isTypeOnly } from "./syntax.js";

/** As source maps count: lines from 1, columns from 0. */
export interface Position {
  line: number;
  column: number;
  index: number;
}

export function startOf(node: Node): Position | undefined {
  return node.loc?.start;
}

export function lastOf(node: Node): Position | undefined {
  const end = node.loc?.end;
  return end && { line: end.line, column: end.column - 1, index: end.index - 1 };
}

/** A place that runs whenever the body is entered. Source maps have none for an opening brace. */
export function entryOf(body: Node): Position | undefined {
  if (body.type !== "BlockStatement") return startOf(body);
  const first = body.body.find((statement) => !isFunction(statement) && !isTypeOnly(statement));
  return first ? startOf(first) : lastOf(body);
}
