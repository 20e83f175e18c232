import { types } from "node:util";
import type { RulesVersion } from "../model/rules.js";
import { literal } from "./literals.js";
import { isErrorClass, isNodeErrorMark, type PrototypeChain } from "./prototype-chain.js";
import { opaque, ValueRefusal } from "./refusal.js";
import { type Member, type Reading, Verbatim } from "./shape.js";

const HIDDEN_ON_ERRORS: readonly (string | symbol)[] = ["message", "cause", "errors"];
// Vite numbers a module's imports in order, and V8 quotes those names in messages such as "… is not a function".
const IMPORT_ALIAS = /__(?:vite_ssr|vi)_import_\d+__/g;

export function sortedBy<Item>(items: readonly Item[], textOf: (item: Item) => string): Item[] {
  return items
    .map((item) => ({ item, text: textOf(item) }))
    .sort((a, b) => Number(a.text > b.text) - Number(a.text < b.text))
    .map(({ item }) => item);
}

/** What reading a field gives the program: a proxy's trap and a getter both answer. Rules 1 refuse a getter instead. */
export function readField(owner: object, key: PropertyKey, field: PropertyDescriptor, rules: RulesVersion): unknown {
  if ("value" in field && !types.isProxy(owner)) return field.value;
  if (rules === 1) throw opaque("a getter or setter", "return a copy such as { ...object }, or mask it");
  return resultOrThrow(() => Reflect.get(owner, key));
}

/** That the program's code throws is behavior too, so it is frozen. */
export function resultOrThrow(read: () => unknown): unknown {
  try {
    return read();
  } catch (error) {
    const text = types.isNativeError(error) ? `${error.name}: ${error.message}` : String(error);
    return new Verbatim(`<throws ${literal(withoutImportNumbers(text))}>`);
  }
}

/** The entries for the given own keys, then for the data that the object inherits. */
export function properties(
  owner: object,
  ownKeys: readonly (string | symbol)[],
  { builtin, inherited }: Pick<PrototypeChain, "builtin" | "inherited">,
  { sortKeys, rules }: Reading,
): Member[] {
  const isError = isErrorClass(builtin);
  const isNodeError = isError && ownKeys.some(isNodeErrorMark);
  const inheritedKeys = [...inherited.keys()].filter((key) => !Object.hasOwn(owner, key));
  const members: Member[] = [];
  for (const keys of [ownKeys, inheritedKeys]) {
    for (const key of sortKeys ? sortedBy(keys, literal) : keys) {
      if (isError && key === "stack") continue;
      if (isNodeError && (key === "toString" || isNodeErrorMark(key))) continue;
      const own = Object.getOwnPropertyDescriptor(owner, key);
      const field = own ?? inherited.get(key) ?? {};
      if (rules > 1 && !own && typeof field.value === "function") continue;
      const note = own
        ? visibility(own, isError && HIDDEN_ON_ERRORS.includes(key)) + lockOf(owner, own, rules)
        : "(inherited) ";
      const read = isError
        ? () => readErrorField(owner, key, field, rules, isNodeError || !own)
        : () => readField(owner, key, field, rules);
      members.push(property(key, read, note));
    }
  }
  return members;
}

/** The entries for the given own keys, and nothing that the object inherits. */
export function ownProperties(owner: object, keys: readonly string[], reading: Reading): Member[] {
  return properties(owner, keys, { builtin: undefined, inherited: new Map() }, reading);
}

export function property(key: string | symbol, read: () => unknown, note = ""): Member {
  const name = typeof key === "symbol" ? `[${literal(key)}]` : literal(key);
  return { step: { via: "property", key }, label: `${note}${name}: `, read };
}

export function visibility({ enumerable }: PropertyDescriptor, usuallyHidden = false): string {
  if (enumerable) return usuallyHidden ? "(enumerable) " : "";
  return usuallyHidden ? "" : "(hidden) ";
}

/** What keeps a caller from assigning or deleting one field, where the object's own note does not say it. */
export function lockOf(owner: object, field: PropertyDescriptor, rules: RulesVersion): string {
  if (rules < 3 || !field.enumerable || !("value" in field)) return "";
  if (!field.writable) return Object.isFrozen(owner) ? "" : "(read-only) ";
  return field.configurable || Object.isSealed(owner) ? "" : "(permanent) ";
}

function readErrorField(
  error: object,
  key: string | symbol,
  field: PropertyDescriptor,
  rules: RulesVersion,
  mayCall: boolean,
): unknown {
  const value =
    rules === 1 && mayCall && field.get ? callGetter(error, field.get) : readField(error, key, field, rules);
  return key === "message" && typeof value === "string" ? withoutImportNumbers(value) : value;
}

function withoutImportNumbers(message: string): string {
  return message.replace(IMPORT_ALIAS, "__import__");
}

function callGetter(owner: object, getter: () => unknown): unknown {
  try {
    return getter.call(owner);
  } catch {
    throw new ValueRefusal("is a getter that throws; fix it or mask it");
  }
}
