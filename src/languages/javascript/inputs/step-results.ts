// What the variables of some steps held, as far as the text of their run tells.

import { type Expression, isSteps } from "../calls/expression.js";

const TYPES: readonly [start: RegExp, type: string][] = [
  [/^"/, "string"],
  [/^(-?\d|NaN|-?Infinity)/, "number"],
  [/^(true|false)/, "boolean"],
  [/^null/, "null"],
  [/^(undefined|throws)/, "undefined"],
  [/^\[/, "array"],
  [/^./, "object"],
];

/** The first step's object and the steps' own functions have no text, and are left out. */
export function typesOfVariables(input: Expression, text: string): Map<string, string> {
  const lines = new Map([...text.matchAll(/^step (\d+):\n(.*)/gm)].map(([, step, line]) => [Number(step) - 1, line]));
  const typed = (isSteps(input) ? input.steps : []).flatMap(({ name }, at) => {
    const [, type] = TYPES.find(([start]) => start.test(lines.get(at) ?? "")) ?? [];
    return name === undefined || type === undefined ? [] : [[name, type] as const];
  });
  return new Map(typed);
}
