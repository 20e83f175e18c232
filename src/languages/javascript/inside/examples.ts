// The calls that tests make, written down as expressions for `capture` and for the search.

import { types } from "node:util";
import { baseOf, type Expression } from "../calls/expression.js";
import { EXAMPLES_SUFFIX, LONGEST_EXAMPLE } from "../protocol.js";
import { appendLine } from "./log-file.js";
import { attempt } from "./patch.js";
import { quietly } from "./recording.js";
import { writeValues } from "./values/write-expression.js";

/** In links, of which `.add(1)` has two. */
const LONGEST_CHAIN = 16;
const DEEPEST_EXPORT = 4;
const MOST_MEMBERS = 1000;
const MOST_EXAMPLES = 50_000;

/** The expression for each export, and for what a call of one returned. An export's name is its file's path. */
const origins = new WeakMap<object, Expression>();
const written = new Set<string>();

/** A CommonJS module is its own default export. */
export function noteImports(file: string, exports: unknown): void {
  quietly(() => {
    let level: [unknown, Expression][] = [[exports, { name: file }]];
    for (let depth = 0; depth <= DEEPEST_EXPORT; depth++) {
      const fresh = level.filter(
        ([value, origin]) => isNamespace(value) && !origins.has(value) && origins.set(value, origin),
      );
      level = fresh.flatMap(([owner, of]) =>
        Object.keys(owner as object)
          .slice(0, MOST_MEMBERS)
          .map((get): [unknown, Expression] => [attempt(() => Reflect.get(owner as object, get)), { get, of }]),
      );
    }
  });
}

function isNamespace(value: unknown): value is object {
  return Object(value) === value && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

/** Writes the call down, if it starts from an export. */
export function exampleOf(
  callee: unknown,
  method: string | undefined,
  values: readonly unknown[],
  isNew: boolean,
): Expression | undefined {
  const of = origins.get(callee as object);
  // An export is known by its own name, unless it serves as a method of what a call returned.
  const own = method === undefined ? of : origins.get(Object(callee)[method]);
  const isMethod = of !== undefined && method !== undefined && (own === undefined || isResult(of));
  if (isMethod && (method.startsWith("_") || isBuiltInMethod(callee as object, method))) return undefined;
  const call = isMethod ? { get: method, of } : own;
  if (call === undefined) return undefined;

  const args = writeValues(values, origins);
  const example = args && { call, args, ...(isNew && { isNew }) };
  const line = JSON.stringify(example ?? null);
  if (written.has(line) || written.size > MOST_EXAMPLES) return example;
  const isWritable = example !== undefined && line.length <= LONGEST_EXAMPLE;
  if (isWritable) written.add(line);
  appendLine(EXAMPLES_SUFFIX, isWritable ? line : "null");
  return example;
}

/** A method that returns its object adds to that object's history. A function keeps its first name. */
export function noteResult(result: unknown, origin: Expression): void {
  if (Object(result) !== result || types.isPromise(result) || lengthOf(origin) > LONGEST_CHAIN) return;
  if (typeof result !== "function" || !origins.has(result)) origins.set(result as object, origin);
}

/** Such as `map` of an array that a call returned. */
function isBuiltInMethod(owner: object, method: string): boolean {
  const code = Reflect.get(owner, method);
  return typeof code !== "function" || /^function \w+\(\) \{ \[native code\] \}$/.test(code.toString());
}

function isResult(origin: Expression): boolean {
  const base = baseOf(origin);
  return base !== undefined && ("call" in Object(origin) || isResult(base));
}

function lengthOf(chain: Expression): number {
  const base = baseOf(chain);
  return base === undefined ? 0 : 1 + lengthOf(base);
}
