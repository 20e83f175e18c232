import { URL, URLSearchParams } from "node:url";
import { types } from "node:util";
import type { RulesVersion } from "../model/rules.js";
import { arrayBufferContents, dataViewContents, typedArrayContents } from "./binary.js";
import { arrayContents, listContents, mapContents, pairs } from "./collections.js";
import { literal } from "./literals.js";
import { isErrorClass, isFakeTimersDate, type PrototypeChain } from "./prototype-chain.js";
import { opaque } from "./refusal.js";
import type { Contents, Reading } from "./shape.js";

const BOXES = [
  [types.isNumberObject, Number],
  [types.isBooleanObject, Boolean],
  [types.isBigIntObject, BigInt],
  [types.isSymbolObject, Symbol],
] as const;

/** What an object holds in internal slots. That is nothing for one that has only properties. */
export function contentsOf(value: object, { builtin }: PrototypeChain, reading: Reading): Contents {
  const contents = slotsOf(value, builtin, reading);
  if (contents) return contents;
  if (isErrorClass(builtin)) return {};
  if (types.isNativeError(value)) throw opaque("an error with a replaced prototype");
  if (builtin === undefined || builtin === "Object") return {};
  if (types.isProxy(value)) return proxyContents(value, builtin, reading);
  throw opaque(`an imitation of ${builtin}`);
}

function slotsOf(value: object, builtin: string | undefined, reading: Reading): Contents | undefined {
  const { sortKeys, rules } = reading;
  if (Array.isArray(value)) return claimed(builtin === "Array", arrayContents(value, rules));
  if (types.isMap(value)) return claimed(builtin === "Map", mapContents(Map.prototype.entries.call(value), sortKeys));
  if (types.isSet(value)) return claimed(builtin === "Set", listContents(Set.prototype.values.call(value)));
  if (types.isDate(value)) return claimed(builtin === "Date", dateContents(value));
  if (types.isRegExp(value)) return claimed(builtin === "RegExp", regExpContents(value));
  if (types.isTypedArray(value)) return claimed(/.Array$|^Buffer$/.test(builtin ?? ""), typedArrayContents(value));
  if (types.isDataView(value)) return claimed(builtin === "DataView", dataViewContents(value));
  if (types.isAnyArrayBuffer(value)) return claimed(/ArrayBuffer$/.test(builtin ?? ""), arrayBufferContents(value));
  if (types.isBoxedPrimitive(value)) return claimed(builtin !== undefined && builtin !== "Object", boxContents(value));
  try {
    return webContents(value, builtin, rules);
  } catch {
    throw opaque(`an imitation of ${builtin}`);
  }
}

/** A proxy has no slots, so it can only be asked. That fails unless it binds its target's methods. */
function proxyContents(proxy: object, builtin: string, { sortKeys }: Reading): Contents {
  try {
    if (builtin === "Map") return mapContents([...(proxy as Map<unknown, unknown>)], sortKeys);
    if (builtin === "Set") return listContents([...(proxy as Set<unknown>)]);
    if (builtin === "Date") return dateContents(new Date((proxy as Date).getTime()));
  } catch {
    // It is refused below.
  }
  throw opaque(`a Proxy that hides a ${builtin}`, "return its target");
}

function claimed(matchesPrototype: boolean, contents: Contents): Contents {
  if (!matchesPrototype) throw opaque("a built-in object with a replaced prototype");
  return contents;
}

function keysExcept(value: object, omitted: readonly (string | symbol)[]): Contents["extraKeys"] {
  return () => Reflect.ownKeys(value).filter((key) => !omitted.includes(key));
}

function dateContents(date: Date): Contents {
  const time = Date.prototype.getTime.call(date);
  return {
    argument: Number.isNaN(time) ? "NaN" : literal(Date.prototype.toISOString.call(date)),
    extraKeys: keysExcept(date, isFakeTimersDate(date) ? ["constructor"] : []),
  };
}

function regExpContents(pattern: RegExp): Contents {
  const [source, flags] = ["source", "flags"].map((key) => Reflect.get(RegExp.prototype, key, pattern));
  return {
    argument: `${literal(source)}, ${literal(flags)}`,
    extraKeys: keysExcept(pattern, Object.is(pattern.lastIndex, 0) ? ["lastIndex"] : []),
  };
}

function boxContents(box: object): Contents {
  const found = BOXES.find(([isKind]) => isKind(box));
  if (found) return { argument: literal(Reflect.apply(found[1].prototype.valueOf, box, [])) };
  const text = String.prototype.valueOf.call(box);
  const extraKeys = (): (string | symbol)[] =>
    Reflect.ownKeys(box)
      .slice(text.length)
      .filter((key) => key !== "length");
  return { argument: literal(text), extraKeys };
}

// Some versions of Node keep these classes' internals under own symbols, which a new instance has too.
function webContents(value: object, builtin: string | undefined, rules: RulesVersion): Contents | undefined {
  // A class that stands in for the platform's, as happy-dom's do, keeps its data under plain names.
  const isInternal = (key: string | symbol): boolean => rules === 1 || typeof key === "symbol";
  const beyond = (fresh: object): Contents["extraKeys"] => keysExcept(value, Reflect.ownKeys(fresh).filter(isInternal));
  switch (builtin) {
    case "URL":
      return { argument: literal(URL.prototype.toString.call(value)), extraKeys: beyond(new URL("about:blank")) };
    case "URLSearchParams":
      return {
        entries: pairs([...URLSearchParams.prototype.entries.call(value)]),
        extraKeys: beyond(new URLSearchParams()),
      };
    case "Headers":
      return { entries: pairs([...Headers.prototype.entries.call(value)]), extraKeys: beyond(new Headers()) };
    case "DOMException":
      return { extraKeys: beyond(new DOMException()) };
    default:
      return undefined;
  }
}
