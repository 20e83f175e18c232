// What an object with hidden state tells of itself: its getters, what it yields, and its `toJSON` or `toString`.

import { listContents, mapContents } from "./collections.js";
import { isObject } from "./literals.js";
import { property, resultOrThrow } from "./properties.js";
import { endless, MAX_ITEMS } from "./refusal.js";
import { type Contents, type Member, Verbatim } from "./shape.js";

/** Reads the getters of one value's objects. */
export class Getters {
  /** For each object that a getter gave, the classes whose getters led to it. */
  readonly #lineages = new WeakMap<object, readonly unknown[]>();

  /** They are read at once, before the object's own data, so that what they cache is there either way. */
  of(owner: object, keys: readonly string[]): Member[] {
    const lineage = [...(this.#lineages.get(owner) ?? []), Object.getPrototypeOf(owner)];
    return keys.map((key) => {
      const result = resultOrThrow(() => this.#read(owner, key, lineage));
      return property(key, () => result, "(getter) ");
    });
  }

  #read(owner: object, key: string, lineage: readonly unknown[]): unknown {
    const result: unknown = Reflect.get(owner, key);
    if (!isObject(result)) return result;
    // A getter such as `inverse` makes a new instance, whose getter makes another, without end.
    if (lineage.includes(Object.getPrototypeOf(result)) && Reflect.get(owner, key) !== result) {
      return new Verbatim("<a new instance>");
    }
    this.#lineages.set(result, lineage);
    return result;
  }
}

export function viewOf(owner: object, method: "toJSON" | "toString" | "getState", isError: boolean): Member {
  const result = resultOrThrow(() => Reflect.apply(Reflect.get(owner, method), owner, []));
  const shown =
    isError && isObject(result) && "stack" in result
      ? Object.fromEntries(Object.entries(result).filter(([key]) => key !== "stack"))
      : result;
  return { step: { via: "call", key: method }, label: `${method}(): `, read: () => shown };
}

/** A store keeps its state in a closure, and by convention hands it out through `getState`, next to `subscribe`. */
export function storeState(owner: object): Member[] {
  const own = (key: string) => Object.getOwnPropertyDescriptor(owner, key)?.value;
  const getState = own("getState");
  const isStore = typeof getState === "function" && getState.length === 0 && typeof own("subscribe") === "function";
  // Calling a mock would add to the calls that are frozen.
  return isStore && !getState.mock ? [viewOf(owner, "getState", false)] : [];
}

/** What an iterable yields. One that iterates over its entries, as a Map does, is written like a Map. */
export function yieldedBy(iterable: Iterable<unknown>, sortKeys: boolean): Contents {
  const items: unknown[] = [];
  const ending = resultOrThrow(() => {
    for (const item of iterable) if (items.push(item) > MAX_ITEMS) break;
  });
  if (items.length > MAX_ITEMS) throw endless();
  if (ending !== undefined) return listContents([...items, ending]);
  const isKeyed = Reflect.get(iterable, "entries") === iterable[Symbol.iterator];
  return isKeyed && items.every(isPair) ? mapContents(items, sortKeys) : listContents(items);
}

function isPair(item: unknown): item is [unknown, unknown] {
  return Array.isArray(item) && item.length === 2;
}
