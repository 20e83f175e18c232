// A call as data, so that it can be varied, sent to a worker as JSON, and written down again.

import { isIdentifier } from "../../../values/literals.js";

/** Numbers are finite and not -0. The others, and `undefined`, are names or code. */
export type Expression =
  string | number | boolean | null | Expression[] | Entries | Name | Code | Get | Call | Await | Steps;

export interface Entries {
  entries: [key: string, value: Expression][];
}

/** An import, a helper or a global. */
export interface Name {
  name: string;
}

/** Source that is not taken apart, such as a function. `digest` is set where a formatter could change the text. */
export interface Code {
  code: string;
  digest?: string;
}

export interface Get {
  get: string;
  of: Expression;
}

export interface Call {
  call: Expression;
  args: Expression[];
  isNew?: true;
  /** It calls a setter, by assigning its one argument to the member. A calls file gives that back as code. */
  isAssignment?: true;
}

export interface Await {
  await: Expression;
}

/** Statements that share their variables. The first makes the object that the others work on. */
export interface Steps {
  steps: Step[];
}

export interface Step {
  /** The variable that holds its value. */
  name?: string;
  value: Expression;
}

/** The label of a block of steps in a calls file. */
export const STEPS_LABEL = "steps";

export const UNDEFINED: Name = { name: "undefined" };

// Each has its own `in`, which V8 makes many times faster than one that they would share.
const isNode = (part: Expression): part is Extract<Expression, object> => typeof part === "object" && part !== null;
export const isEntries = (part: Expression): part is Entries =>
  isNode(part) && !Array.isArray(part) && "entries" in part;
export const isName = (part: Expression): part is Name => isNode(part) && "name" in part;
export const isCode = (part: Expression): part is Code => isNode(part) && "code" in part;
export const isGet = (part: Expression): part is Get => isNode(part) && "get" in part;
export const isCall = (part: Expression): part is Call => isNode(part) && "call" in part;
export const isAwait = (part: Expression): part is Await => isNode(part) && "await" in part;
export const isSteps = (part: Expression): part is Steps => isNode(part) && "steps" in part;

export function numberExpression(value: number): Expression {
  if (Number.isFinite(value) && !Object.is(value, -0)) return value;
  return value < 0 || value === 0 ? { code: `-${Math.abs(value)}` } : { name: String(value) };
}

/** The expression before the last `.name`, `(…)` or `await`. */
export function baseOf(expression: Expression): Expression | undefined {
  if (isCall(expression)) return expression.call;
  if (isGet(expression)) return expression.of;
  if (isSteps(expression)) return expression.steps[0]?.value;
  return isAwait(expression) ? expression.await : undefined;
}

/** The expression itself, and all that it holds. */
export function partsOf(expression: Expression, parts: Expression[] = []): Expression[] {
  parts.push(expression);
  const base = baseOf(expression);
  if (base !== undefined) partsOf(base, parts);
  const items = isCall(expression) ? expression.args : Array.isArray(expression) ? expression : [];
  for (const item of items) partsOf(item, parts);
  if (isEntries(expression)) for (const [, value] of expression.entries) partsOf(value, parts);
  if (isSteps(expression)) for (const { value } of expression.steps.slice(1)) partsOf(value, parts);
  return parts;
}

/** A copy in which each of its direct parts is changed. */
export function withParts(expression: Expression, change: (part: Expression) => Expression): Expression {
  if (Array.isArray(expression)) return expression.map(change);
  if (isEntries(expression)) return { entries: expression.entries.map(([key, value]) => [key, change(value)]) };
  if (isSteps(expression)) return { steps: expression.steps.map((step) => ({ ...step, value: change(step.value) })) };
  if (isGet(expression)) return { ...expression, of: change(expression.of) };
  if (isCall(expression)) return { ...expression, call: change(expression.call), args: expression.args.map(change) };
  return isAwait(expression) ? { await: change(expression.await) } : expression;
}

/** JavaScript on one line, unless it has steps or code in it has several. */
export function printExpression(expression: Expression, textOf = ({ code }: Code): string => code): string {
  const print = (part: Expression): string => printExpression(part, textOf);
  const printBase = (base: Expression, isConstructor = false): string => {
    const isBare = isName(base) || isGet(base) || isCall(base) || Array.isArray(base) || typeof base === "string";
    return isBare && !(isConstructor && partsOf(base).some(isCall)) ? print(base) : `(${print(base)})`;
  };
  if (typeof expression === "string") return stringLiteral(expression);
  if (typeof expression !== "object" || expression === null) return String(expression);
  if (Array.isArray(expression)) return `[${expression.map(print).join(", ")}]`;
  if (isName(expression)) return expression.name;
  if (isCode(expression)) return textOf(expression);
  if (isSteps(expression)) {
    const lines = expression.steps.map(({ name, value }) => `  ${name ? `const ${name} = ` : ""}${print(value)};\n`);
    return `${STEPS_LABEL}: {\n${lines.join("")}}`;
  }
  if (isAwait(expression)) return `await ${printBase(expression.await)}`;
  if (isGet(expression)) {
    const { get, of } = expression;
    return printBase(of) + (isIdentifier(get) ? `.${get}` : `[${stringLiteral(get)}]`);
  }
  if (isCall(expression)) {
    const { call, args, isNew, isAssignment } = expression;
    if (isAssignment) return `${print(call)} = ${args.map(print)[0]}`;
    return `${isNew ? "new " : ""}${printBase(call, isNew)}(${args.map(print).join(", ")})`;
  }
  const members = expression.entries.map(([key, value]) => `${keyLiteral(key)}: ${print(value)}`);
  return members.length === 0 ? "{}" : `{ ${members.join(", ")} }`;
}

function keyLiteral(key: string): string {
  // Without the brackets, this one would set the prototype.
  if (key === "__proto__") return '["__proto__"]';
  return isIdentifier(key) ? key : stringLiteral(key);
}

/** Ids are made of this, so the list is fixed and does not follow the Unicode version. */
const INVISIBLE = /[\x7f-\xa0\xad\u061c\u1680\u180e\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000\ufeff\ufff0-\uffff]/g;

function stringLiteral(text: string): string {
  return JSON.stringify(text).replace(INVISIBLE, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
