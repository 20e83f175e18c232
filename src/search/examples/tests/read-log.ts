import { type Expression, isCode, printExpression } from "../../../calls/expression.js";
import { sortedEntries } from "../../../text/order.js";
import { closedCode } from "./callbacks.js";

/** The recorder's calls without repeats, in an order that does not depend on that of the tests. */
export function readLog(log: string): { calls: Expression[]; unwritable: number } {
  const calls = new Map<string, Expression>();
  const closed = new Map<string, Expression | undefined>();
  let unwritable = 0;
  const checked = (_key: string, part: Expression): Expression => {
    if (!isCode(part)) return part;
    if (!closed.has(part.code)) closed.set(part.code, closedCode(part.code));
    const code = closed.get(part.code);
    if (code === undefined) throw new RangeError("it closes over a variable");
    return code;
  };
  // A test that is killed may leave half a line at the end.
  for (const line of log.split("\n").slice(0, -1)) {
    try {
      const call: Expression = JSON.parse(line, checked);
      if (call === null) unwritable++;
      else calls.set(printExpression(call), call);
    } catch {
      unwritable++;
    }
  }
  return { calls: sortedEntries(calls).map(([, call]) => call), unwritable };
}
