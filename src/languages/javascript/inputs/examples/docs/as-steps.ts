// A page's calls on one object, put together again in their order.

import {
  baseOf,
  type Call,
  type Expression,
  isCall,
  printExpression,
  type Step,
  type Steps,
  withParts,
} from "../../../calls/expression.js";
import { OBJECT } from "../../steps-editor.js";

/** A page of reference calls every method in turn, and is no story. */
const MOST_STEPS = 12;

/** `calls` have their variables replaced, so each use of an object starts with the call that made it. */
export function asSteps(calls: readonly Expression[]): Steps[] {
  const all: Step[][] = [];
  const byStart = new Map<string, Step[]>();
  for (const call of calls) {
    const start = startsOf(call).findLast((each) => byStart.has(printExpression(each)));
    const steps = start && byStart.get(printExpression(start));
    if (steps) steps.push({ value: onObject(call, start) });
    else {
      const own = [{ name: OBJECT, value: call }];
      byStart.set(printExpression(call), own);
      all.push(own);
    }
  }
  // A single step says no more than its chain.
  return all.filter(({ length }) => length > 2).map((steps) => ({ steps: steps.slice(0, 1 + MOST_STEPS) }));
}

function startsOf(call: Expression): Call[] {
  const base = baseOf(call);
  return base === undefined ? [] : [...(isCall(base) ? [base] : []), ...startsOf(base)];
}

function onObject(link: Expression, start: Call): Expression {
  if (link === start) return { name: OBJECT };
  return withParts(link, (part) => (part === baseOf(link) ? onObject(part, start) : part));
}
