import type { RulesVersion } from "../model/rules.js";
import { isObject, literal } from "./literals.js";
import { lockOf, readField, sortedBy, visibility } from "./properties.js";
import type { Contents, Entry } from "./shape.js";

export function arrayContents(array: unknown[], rules: RulesVersion): Contents {
  // An array lists its indexes, then `length`, then every other key.
  const extraKeys = (): (string | symbol)[] => {
    const keys = Reflect.ownKeys(array);
    return keys.slice(keys.lastIndexOf("length") + 1);
  };
  return { isList: true, entries: items(array, rules), extraKeys };
}

function* items(array: unknown[], rules: RulesVersion): Iterable<Entry> {
  let expected = 0;
  for (const index of presentIndexes(array)) {
    if (index > expected) yield `<${index - expected} empty>`;
    const descriptor = Object.getOwnPropertyDescriptor(array, index) ?? {};
    const read = (): unknown => readField(array, index, descriptor, rules);
    yield {
      step: { via: "index", key: index },
      label: visibility(descriptor) + lockOf(array, descriptor, rules),
      read,
    };
    expected = index + 1;
  }
  if (array.length > expected) yield `<${array.length - expected} empty>`;
}

/** Counts up to the first hole and reads the keys from there, since a sparse array can be billions long. */
function* presentIndexes(array: unknown[]): Iterable<number> {
  let dense = 0;
  while (Object.hasOwn(array, dense)) yield dense++;
  if (dense === array.length) return;
  const keys = Object.getOwnPropertyNames(array);
  for (const key of keys.slice(dense, keys.lastIndexOf("length"))) yield Number(key);
}

export function listContents(values: Iterable<unknown>): Contents {
  return { isList: true, entries: members(values) };
}

function* members(values: Iterable<unknown>): Iterable<Entry> {
  let position = 0;
  for (const value of values) yield { step: { via: "values", key: position++ }, label: "", read: () => value };
}

export function mapContents(all: Iterable<[unknown, unknown]>, sortKeys: boolean): Contents {
  // Object keys have no text to sort by, so they come first, in their own order.
  return { entries: pairs(sortKeys ? sortedBy([...all], ([key]) => (Object(key) === key ? "" : literal(key))) : all) };
}

export function* pairs(all: Iterable<[unknown, unknown]>): Iterable<Entry> {
  let position = 0;
  for (const [key, value] of all) {
    const isInline = !isObject(key) && typeof key !== "function";
    if (!isInline) yield { step: { via: "keys", key: position }, label: "", read: () => key, suffix: " =>" };
    yield {
      step: typeof key === "string" ? { via: "get", key } : { via: "values", key: position },
      label: isInline ? `${literal(key)} => ` : "",
      read: () => value,
    };
    position++;
  }
}
