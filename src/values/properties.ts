import { literal } from "./literals.js";
import { isErrorClass, isNodeErrorMark, type PrototypeChain } from "./prototype-chain.js";
import { opaque, ValueRefusal } from "./refusal.js";
import type { Entry, Member } from "./shape.js";

const HIDDEN_ON_ERRORS: readonly (string | symbol)[] = ["message", "cause", "errors"];
// Vite numbers a module's imports in order, and V8 quotes those names in messages such as "… is not a function".
const IMPORT_ALIAS = /__(?:vite_ssr|vi)_import_\d+__/g;

export function sortedBy<Item>(items: Item[], textOf: (item: Item) => string): Item[] {
  return items
    .map((item) => ({ item, text: textOf(item) }))
    .sort((a, b) => Number(a.text > b.text) - Number(a.text < b.text))
    .map(({ item }) => item);
}

export function readData(descriptor: PropertyDescriptor): unknown {
  if ("value" in descriptor) return descriptor.value;
  throw opaque("a getter or setter", "return a copy such as { ...object }, or mask it");
}

/** The entries for the given own keys, then for the data that the object inherits. */
export function* properties(
  owner: object,
  ownKeys: (string | symbol)[],
  { builtin, inherited }: PrototypeChain,
  sortKeys: boolean,
): Iterable<Entry> {
  const isError = isErrorClass(builtin);
  const isNodeError = isError && ownKeys.some(isNodeErrorMark);
  const inheritedKeys = [...inherited.keys()].filter((key) => !Object.hasOwn(owner, key));
  for (const keys of [ownKeys, inheritedKeys]) {
    for (const key of sortKeys ? sortedBy(keys, literal) : keys) {
      if (isError && key === "stack") continue;
      if (isNodeError && (key === "toString" || isNodeErrorMark(key))) continue;
      const own = Object.getOwnPropertyDescriptor(owner, key);
      const descriptor = own ?? inherited.get(key) ?? {};
      const note = own ? visibility(own, isError && HIDDEN_ON_ERRORS.includes(key)) : "(inherited) ";
      const read = isError
        ? () => readErrorField(owner, key, descriptor, isNodeError || !own)
        : () => readData(descriptor);
      yield property(key, note, read);
    }
  }
}

function property(key: string | symbol, note: string, read: () => unknown): Member {
  const name = typeof key === "symbol" ? `[${literal(key)}]` : literal(key);
  return { step: { via: "property", key }, label: `${note}${name}: `, read };
}

export function visibility({ enumerable }: PropertyDescriptor, usuallyHidden = false): string {
  if (enumerable) return usuallyHidden ? "(enumerable) " : "";
  return usuallyHidden ? "" : "(hidden) ";
}

function readErrorField(error: object, key: string | symbol, field: PropertyDescriptor, mayCall: boolean): unknown {
  const value = mayCall && field.get ? callGetter(error, field.get) : readData(field);
  return key === "message" && typeof value === "string" ? value.replace(IMPORT_ALIAS, "__import__") : value;
}

function callGetter(owner: object, getter: () => unknown): unknown {
  try {
    return getter.call(owner);
  } catch {
    throw new ValueRefusal("is a getter that throws; fix it or mask it");
  }
}
