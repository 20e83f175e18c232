import { isObject, literal } from "./literals.js";
import { readData, sortedBy, visibility } from "./properties.js";
import type { Contents, Entry } from "./shape.js";

export function arrayContents(array: unknown[]): Contents {
  // An array lists its indexes, then `length`, then every other key.
  const extraKeys = (): (string | symbol)[] => {
    const keys = Reflect.ownKeys(array);
    return keys.slice(keys.lastIndexOf("length") + 1);
  };
  return { isList: true, entries: items(array), extraKeys };
}

function* items(array: unknown[]): Iterable<Entry> {
  let expected = 0;
  for (const index of presentIndexes(array)) {
    if (index > expected) yield `<${index - expected} empty>`;
    const descriptor = Object.getOwnPropertyDescriptor(array, index) ?? {};
    yield { step: { via: "index", key: index }, label: visibility(descriptor), read: () => readData(descriptor) };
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

export function setContents(set: object): Contents {
  return { isList: true, entries: members(Set.prototype.values.call(set)) };
}

function* members(values: Iterable<unknown>): Iterable<Entry> {
  let position = 0;
  for (const value of values) yield { step: { via: "values", key: position++ }, label: "", read: () => value };
}

export function mapContents(map: object, sortKeys: boolean): Contents {
  const all: Iterable<[unknown, unknown]> = Map.prototype.entries.call(map);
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
