// What can be called on the results of a call, so that a search can go on with them.

import { EventEmitter } from "node:events";
import { digestOf } from "../../../../util/hash.js";
import { type Call, type Expression, isGet, partsOf } from "../expression.js";
import type { Method, Offer, Parameter } from "../protocol.js";
import { offersOf } from "./exports.js";
import type { PublicState } from "./public-state.js";

type Callable = (...args: never[]) => unknown;

/** What a call in the latest input gave, if that was an object or a function. */
export const latestResults = new Map<Call, { value: object; isPromised: boolean }>();

/** The counters that tracing has put in have other numbers on each side. */
const COUNTER = /__viseTrace\.\w+\(\d+/g;
const MOST_USES = 16;

const described = new WeakMap<Callable, Omit<Method, "name">>();

export function offersIn(input: Expression, state: PublicState): Offer[] {
  const parts = partsOf(input);
  const values = new Set<object>();
  const methodsSeen = new Set<string>();
  return [...latestResults].flatMap(([call, { value, isPromised }]) => {
    const isRepeated = values.has(value);
    values.add(value);
    const name = isGet(call.call) ? call.call.get : undefined;
    if (name !== undefined && methodsSeen.has(name)) return [];
    if (name !== undefined) methodsSeen.add(name);
    const methods = methodsOf(value, state);
    return methods.length > 0 ? { at: parts.indexOf(call), isPromised, isRepeated, methods } : [];
  });
}

function methodsOf(result: object, state: PublicState): Method[] {
  if (Array.isArray(result) || ArrayBuffer.isView(result) || result instanceof Error) return [];
  const itself: [string, unknown][] = typeof result === "function" ? [["", result]] : [];
  const members = [...itself, ...offersOf(result)];
  const own = members.filter(([name, code]) => typeof code === "function" && state.isPublic(result, name));
  // An emitter's methods are Node's, but listening is how a caller hears from it.
  const isWorthCalling = ([name, code]: [string, unknown]): boolean =>
    name === "on" || code !== Reflect.get(EventEmitter.prototype, name);
  return [
    ...own.filter(isWorthCalling).map(([name, code]) => ({ name, ...describe(code as Callable) })),
    ...state
      .settersOf(result)
      .map(({ name, code, held }) => ({ name, ...describe(code), setter: setterHolding(held) })),
  ];
}

/** A limit is often `Infinity` until it is set, and a few steps reach only a small one. */
function setterHolding(held: unknown): NonNullable<Method["setter"]> {
  if (typeof held === "number") return { held: 2 };
  return typeof held === "string" || typeof held === "boolean" ? { held } : {};
}

function describe(code: Callable): Omit<Method, "name"> {
  const known = described.get(code);
  if (known) return known;
  const source = Function.prototype.toString.call(code);
  const declared = parameterTextsIn(source).map((text) => parameterOf(text, source));
  const parameters = Array.from(
    { length: Math.max(code.length, declared.length) },
    (_, at) => declared[at] ?? { name: "", uses: [] },
  );
  const method = { parameters, required: code.length, digest: digestOf(source.replace(COUNTER, "")) };
  described.set(code, method);
  return method;
}

function parameterTextsIn(source: string): string[] {
  const [, only] = /^(?:async )?([\w$]+)\s*=>/.exec(source) ?? [];
  if (only) return [only];
  if (/^class\b/.test(source)) return [];
  const texts = [""];
  let depth = 0;
  for (const character of source.slice(source.indexOf("(") + 1)) {
    if ("([{".includes(character)) depth++;
    if (")]}".includes(character) && depth-- === 0) break;
    texts.push(character === "," && depth === 0 ? "" : texts.pop() + character);
  }
  return texts.map((text) => text.replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, "").trim()).filter((text) => text !== "");
}

function parameterOf(text: string, source: string): Parameter {
  const [name] = /^(\.\.\.)?[\w$]+/.exec(text) ?? [];
  if (name === undefined) {
    const keys = text.startsWith("{") ? [...text.matchAll(/[{,]\s*([a-z][\w$]*)\s*(?=[,}:=])/gi)] : [];
    return { name: text.startsWith("{") ? "options" : "list", uses: keys.map(([, key]) => `.${key}`) };
  }
  const variable = name.replace("...", "").replaceAll("$", "\\$");
  const use = new RegExp(`(?<![\\w$.])${variable}((?:\\??\\.[\\w$]+)*)(\\(|\\s*=(?![=>]))?`, "g");
  const found = [...source.matchAll(use)].map(([, path = "", end = ""]) => ({
    path: path.replaceAll("?", ""),
    end: end.trim(),
  }));
  // What the function assigns, its caller need not give.
  const assigned = found.flatMap(({ path, end }) => (end === "=" && path !== "" ? `${path}.` : []));
  const uses = found.map(({ path, end }) => {
    const own = assigned.find((start) => `${path}.`.startsWith(start));
    return own ? own.replace(/[\w$]+\.$/, "") : path + (end === "(" ? "()" : "");
  });
  if (new RegExp(`[-*/%] ?${variable}(?![\\w$.([])|(?<![\\w$.])${variable} ?[-*/%]`).test(source))
    return { name, uses: ["-"] };
  return { name, uses: [...new Set(uses)].filter((each) => each.length > 1).slice(0, MOST_USES) };
}
