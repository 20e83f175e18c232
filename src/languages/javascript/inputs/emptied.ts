// The values that people forget most are tried in every place, and not left to chance.

import { withItemVaried } from "../../../util/lists.js";
import { type Expression, isCall, isEntries } from "../calls/expression.js";

/** The expression with one value at a time made empty, zero or false. */
export function* emptied(expression: Expression): Generator<Expression> {
  if (typeof expression !== "object") {
    if (expression) yield typeof expression === "string" ? "" : typeof expression === "number" ? 0 : false;
  } else if (Array.isArray(expression)) {
    if (expression.length > 0) yield [];
    yield* withItemVaried(expression, emptied);
  } else if (isEntries(expression)) {
    const { entries } = expression;
    for (const [at, [key, value]] of entries.entries())
      for (const other of emptied(value)) yield { entries: entries.with(at, [key, other]) };
  } else if (isCall(expression)) {
    for (const args of withItemVaried(expression.args, emptied)) yield { ...expression, args };
  }
}
