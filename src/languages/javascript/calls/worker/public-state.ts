// What a caller may read of an object: its data and getters, without what its class keeps to itself.

import events from "node:events";
import stream from "node:stream";
import { types } from "node:util";
import { sorted } from "../../../../text/order.js";
import { isElement } from "../../../../values/readers/jsx.js";
import { isRouter, isRouting } from "../../routers.js";
import { isEsModule } from "./modules/namespace.js";
import { privateMembersIn } from "./private-members.js";

/** A getter may make a new object each time, which has that getter too. */
const DEEPEST_GETTER = 2;
/** Below this, an object is written as any value is. */
const DEEPEST = 200;

/** In characters. A larger member is mostly a helper with its tables, and would be written again after every call. */
const [LARGEST_MEMBER, PART_LENGTH] = [5000, 10];

const PLATFORM = [globalThis, stream, events];
/** Unlike a Map or an Error, these hold no data of their own that a view would lose. */
const PLAIN_BASES: readonly unknown[] = [Object.prototype, events.prototype];

const [MOST_VIEWED, MOST_WITH_GETTERS, MOST_ITEMS] = [10_000, 50, 1000];

export class PublicState {
  /** The classes that a caller can name, each with that name. A minifier may have given it another of its own. */
  readonly exported = new Map<unknown, string>();
  /** While this is set, a view holds what it gives in place of each React element. */
  render: ((element: unknown) => unknown) | undefined;
  readonly #isPrivate: (className: string, member: string) => boolean;
  readonly #platform = new Map<object, boolean>();

  constructor(
    root: string,
    readonly hidesRouting: boolean,
  ) {
    this.#isPrivate = privateMembersIn(root);
  }

  /** A copy as plain data. Undefined where there is none, as for an array or an object of functions. */
  of(owner: object): object | undefined {
    // What a module exports is read by calls of its own.
    if (isEsModule(owner)) return undefined;
    if (typeof owner !== "function" && !isPlain(owner) && this.#classesOf(owner).length === 0) return undefined;
    const state = this.#copyMembers(owner, new Map(), 0);
    for (const [key, member] of Object.entries(state))
      if (isLarger(member, { room: LARGEST_MEMBER, seen: new Set([state]) })) put(state, key, "<too large to show>");
    return Object.keys(state).length > 0 ? state : undefined;
  }

  /** The names of its public data and getters. Their order is no part of the state. */
  keysOf(owner: object, hasGetters = true): string[] {
    const classes = this.#classesOf(owner);
    const getters = (hasGetters ? classes : []).flatMap((prototype) =>
      Object.entries(Object.getOwnPropertyDescriptors(prototype)).flatMap(([key, { get }]) => (get ? key : [])),
    );
    // Node's streams have members of their own, which differ between its versions.
    const own = Object.keys(owner).filter((key) => !(owner instanceof stream && key === "allowHalfOpen"));
    return sorted([...new Set([...own, ...getters])].filter((key) => this.isPublic(owner, key)));
  }

  /** Its public setters, each with what its property holds now. */
  settersOf(owner: object): { name: string; code: (value: never) => void; held: unknown }[] {
    const holders = [owner, ...this.#classesOf(owner)].reverse();
    const fields = new Map(holders.flatMap((holder) => Object.entries(Object.getOwnPropertyDescriptors(holder))));
    return [...fields].flatMap(([name, { set }]) =>
      set && this.isPublic(owner, name) ? { name, code: set, held: memberOf(owner, name) } : [],
    );
  }

  isPublic(owner: object, key: string): boolean {
    const names = typeof owner === "function" ? [owner.name] : this.#classesOf(owner).map(nameOf);
    if (this.#isHiddenRouter(owner) && isRouting(owner, key)) return false;
    return !key.startsWith("_") && !names.some((name) => this.#isPrivate(String(name), key));
  }

  /**
   * A result in which each object with methods is only what a caller may rely on, whether a class or closures made it.
   * What holds no such object is returned itself.
   */
  viewOf(value: unknown, seen = new Map<unknown, unknown>()): unknown {
    // The middleware that a router makes may point back to it.
    if (typeof value === "function" && [value, ...Object.values(value)].some((each) => this.#isHiddenRouter(each)))
      return seen.get(value) ?? this.#instanceView(value, [], seen);
    if (typeof value !== "object" || value === null || types.isNativeError(value) || seen.size > MOST_VIEWED)
      return value;
    if (seen.has(value)) return seen.get(value);
    if (this.render && isElement(value)) return this.render(value);
    const classes = this.#classesOf(value);
    const isData = classes.length === 0 && (Array.isArray(value) || isPlain(value));
    const entries = isData ? Object.entries(Object.getOwnPropertyDescriptors(value)) : [];
    const hasMethods = !Array.isArray(value) && entries.some(([, field]) => typeof field.value === "function");
    if (
      hasMethods ||
      (classes.length > 0 &&
        PLAIN_BASES.includes(Object.getPrototypeOf(classes.at(-1))) &&
        !(Symbol.toStringTag in value))
    )
      return this.#instanceView(value, classes, seen);
    // A cycle must lead back to the copy, or it would show all that the copy hides.
    const copy = Array.isArray(value) ? [] : Object.create(Object.getPrototypeOf(value));
    seen.set(value, copy);
    const views = entries.map(([key, field]) => [key, field, this.viewOf(field.value, seen)] as const);
    if (views.every(([, field, view]) => Object.is(view, field.value))) return seen.set(value, value).get(value);
    for (const [key, field, view] of views)
      Object.defineProperty(copy, key, "value" in field ? { ...field, value: view } : field);
    return copy;
  }

  /** Where the project exports the router's class, it is the framework, and all of the router counts. */
  #isHiddenRouter(value: unknown): boolean {
    return this.hidesRouting && isRouter(value) && !this.exported.has(value.constructor);
  }

  #instanceView(owner: object, classes: readonly object[], seen: Map<unknown, unknown>): object {
    const view = {};
    seen.set(owner, view);
    const add = (key: string, read: () => unknown): void => put(view, key, this.viewOf(attempted(read), seen));
    const named = classes.flatMap(({ constructor: owner }) => this.exported.get(owner) ?? []);
    if (named.length > 0) put(view, "instanceof", named.join(", "));
    // A getter may make a new instance each time.
    for (const key of this.keysOf(owner, seen.size < MOST_WITH_GETTERS))
      if (typeof memberOf(owner, key) !== "function") add(key, () => Reflect.get(owner, key));
    for (const key of ["toJSON", "toString", "valueOf"]) {
      const method: unknown = Reflect.get(owner, key);
      if (typeof method === "function" && method !== Reflect.get(Object.prototype, key))
        add(`${key}()`, () => method.call(owner));
    }
    if (Symbol.iterator in owner && !("next" in owner)) add("yields", () => firstItemsOf(owner as Iterable<unknown>));
    return view;
  }

  #copyMembers(owner: object, copies: Map<object, unknown>, depth: number): object {
    const state: Record<string, unknown> = {};
    copies.set(owner, state);
    for (const key of this.keysOf(owner, depth < DEEPEST_GETTER)) {
      const value = memberOf(owner, key);
      if (typeof value !== "function" && value !== undefined) put(state, key, this.#copy(value, copies, depth + 1));
    }
    if (types.isMap(owner)) state["[[entries]]"] = this.#copy([...Map.prototype.entries.call(owner)], copies, depth);
    if (types.isSet(owner)) state["[[entries]]"] = this.#copy([...Set.prototype.values.call(owner)], copies, depth);
    return state;
  }

  #copy(value: unknown, copies: Map<object, unknown>, depth: number): unknown {
    if (typeof value !== "object" || value === null || depth > DEEPEST || types.isNativeError(value)) return value;
    if (copies.has(value)) return copies.get(value);
    if (this.#classesOf(value).length > 0) return this.#copyMembers(value, copies, depth);
    const copy = (part: unknown): unknown => this.#copy(part, copies, depth + 1);
    const start = <Copy>(empty: Copy): Copy => {
      copies.set(value, empty);
      return empty;
    };
    if (Array.isArray(value)) return Object.assign(start([]), value.map(copy));
    if (types.isMap(value))
      return [...value].reduce((map, [key, item]) => map.set(copy(key), copy(item)), start(new Map()));
    if (types.isSet(value))
      return [...value].reduce((set: Set<unknown>, item) => set.add(copy(item)), start(new Set()));
    if (!isPlain(value)) return value;
    const data = start({});
    for (const key of Object.keys(value)) put(data, key, copy(memberOf(value, key)));
    return data;
  }

  /** Its prototypes, up to the first that is the platform's. */
  #classesOf(value: object): object[] {
    const prototype: object | null = Object.getPrototypeOf(value);
    if (prototype === null || typeof value === "function" || this.#isPlatform(prototype)) return [];
    return [prototype, ...this.#classesOf(prototype)];
  }

  #isPlatform(prototype: object): boolean {
    if (!this.#platform.has(prototype)) {
      const owner: unknown = Object.getOwnPropertyDescriptor(prototype, "constructor")?.value;
      const name = nameOf(prototype);
      const isNative =
        typeof owner === "function" && Function.prototype.toString.call(owner).endsWith("[native code] }");
      const isTagged = !owner && /(Iterator|Generator)/.test(String(Reflect.get(prototype, Symbol.toStringTag)));
      this.#platform.set(
        prototype,
        isNative || isTagged || PLATFORM.some((home) => owner && Reflect.get(home, name) === owner),
      );
    }
    return this.#platform.get(prototype) === true;
  }
}

/** Roughly, in the characters that it takes to write. */
function isLarger(value: unknown, left: { room: number; seen: Set<unknown> }): boolean {
  left.room -= typeof value === "string" ? value.length : types.isRegExp(value) ? value.source.length : 0;
  left.room -= PART_LENGTH;
  if (left.room < 0) return true;
  if (typeof value !== "object" || value === null || left.seen.has(value)) return false;
  left.seen.add(value);
  const isCopied = Array.isArray(value) || isPlain(value);
  const parts = types.isMap(value) || types.isSet(value) ? [...value] : isCopied ? Object.values(value) : [];
  return parts.some((part) => isLarger(part, left));
}

function firstItemsOf(iterable: Iterable<unknown>): unknown[] {
  const items: unknown[] = [];
  for (const item of iterable) if (items.push(item) === MOST_ITEMS) break;
  return items;
}

function nameOf(prototype: object): string {
  return String(Object.getOwnPropertyDescriptor(prototype, "constructor")?.value?.name ?? "");
}

function isPlain(value: object): boolean {
  return [null, Object.prototype].includes(Object.getPrototypeOf(value));
}

function memberOf(owner: object, key: string): unknown {
  return attempted(() => Reflect.get(owner, key));
}

function attempted(read: () => unknown): unknown {
  try {
    return read();
  } catch {
    return "<reading it throws>";
  }
}

/** An assignment to `__proto__` would set the prototype. */
function put(target: object, key: string, value: unknown): void {
  Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}
