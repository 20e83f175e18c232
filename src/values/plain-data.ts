// A short way to the text of small, plain data, which most values are. It gives what the writer would.

import { types } from "node:util";
import { foldedLiteral } from "./literals.js";

/** More than this may be past a limit that the writer explains. */
const MOST_OBJECTS = 500;
const LONGEST_STRING = 10_000;
const MOST_MEMBERS = 2000;

/** What may hold state although its prototype is that of a plain object. */
const DISGUISES = [
  ...[types.isProxy, types.isMap, types.isSet, types.isWeakMap, types.isWeakSet, types.isPromise, types.isDate],
  ...[types.isRegExp, types.isNativeError, types.isBoxedPrimitive, types.isAnyArrayBuffer, ArrayBuffer.isView],
  ...[types.isGeneratorObject, types.isArgumentsObject, types.isExternal],
];

/** Undefined for anything but primitives in ordinary arrays and objects, none of them shared. It runs none of the program's code. */
export function plainText(root: unknown): string | undefined {
  const objects = new Set<object>();
  let members = 0;
  return textOf(root, "");

  function textOf(value: unknown, indent: string): string | undefined {
    if (typeof value === "function" || typeof value === "symbol") return undefined;
    if (typeof value === "string" && value.length > LONGEST_STRING) return undefined;
    if (typeof value !== "object" || value === null) return foldedLiteral(value, indent);
    const keys = !objects.has(value) && objects.add(value).size <= MOST_OBJECTS && plainKeys(value);
    members += keys ? keys.length : Infinity;
    if (!keys || members > MOST_MEMBERS) return undefined;

    const [isList, inner] = [Array.isArray(value), `${indent}  `];
    let lines = "";
    for (const key of keys) {
      const field = Object.getOwnPropertyDescriptor(value, key);
      const text = field?.writable && field.configurable ? textOf(field.value, inner) : undefined;
      if (text === undefined) return undefined;
      lines += `${inner}${isList ? "" : `${JSON.stringify(key)}: `}${text},\n`;
    }
    const body = lines && `\n${lines}${indent}`;
    return isList ? `[${body}]` : `{${body}}`;
  }
}

function plainKeys(value: object): string[] | false {
  if (types.isProxy(value) || !Object.isExtensible(value)) return false;
  if (!Array.isArray(value)) {
    if (Object.getPrototypeOf(value) !== Object.prototype || DISGUISES.some((is) => is(value))) return false;
    const keys = Object.keys(value);
    return Reflect.ownKeys(value).length === keys.length && keys;
  }
  if (Object.getPrototypeOf(value) !== Array.prototype || value.length > MOST_MEMBERS) return false;
  const keys = Object.keys(value);
  const isDense = keys.length === value.length && (keys.length === 0 || keys.at(-1) === String(keys.length - 1));
  return isDense && Reflect.ownKeys(value).length === keys.length + 1 && keys;
}
