// Reading an object that no serializer or reader knows, from `value/2` on.

import { types } from "node:util";
import { type ClassFacts, factsOf, VIEWS } from "./class-facts.js";
import { instancePhrase, refuseOpaqueObject, refuseOpaquePrototype } from "./hidden-state.js";
import { contentsOf } from "./internal-slots.js";
import { isObject } from "./literals.js";
import { properties } from "./properties.js";
import { Chains, classNameOf, isErrorClass, type PrototypeChain, typeName } from "./prototype-chain.js";
import { Getters, storeState, viewOf, yieldedBy } from "./public-face.js";
import { opaque } from "./refusal.js";
import { type Contents, integrity, joined, type Member, type Place, type Shape, shapeOf } from "./shape.js";

type Key = string | symbol;

/** One object, and what is known of it before any of its code runs. */
interface Subject {
  value: object;
  chain: PrototypeChain;
  facts: ClassFacts;
  className: string | undefined;
  /** Those of `VIEWS` that it or its class defines. */
  views: Key[];
}

const NOTHING_INHERITED = new Map<Key, PropertyDescriptor>();

/** Reads the objects of one value, examining each class once. */
export class ObjectReader {
  readonly #chains = new Chains();
  readonly #facts = new Map<PrototypeChain, ClassFacts>();
  readonly #getters = new Getters();

  read(value: object, place: Place): Shape {
    if (place.isRoot && isBareIterator(value)) return shapeOf("Iterator", yieldedBy(value, false));
    refuseOpaqueObject(value);
    const subject = this.#examine(value);
    const { chain, className } = subject;
    const contents = this.#contentsOf(subject, place);
    const shape = shapeOf(typeName({ ...chain, className }, place.rules), contents, integrity(value));
    shape.isInstance = className !== undefined;
    return shape;
  }

  #examine(value: object): Subject {
    const chain = this.#chains.of(value);
    chain.prototypes.forEach(refuseOpaquePrototype);
    const facts = this.#facts.get(chain) ?? factsOf(chain);
    this.#facts.set(chain, facts);
    // A prototype that is an object literal has no constructor, so some libraries put it on each instance.
    const className =
      chain.className ?? (chain.prototypes.length > 0 && ownsConstructor(value) ? classNameOf(value) : undefined);
    return {
      value,
      chain,
      facts,
      className,
      views: VIEWS.filter((key) => facts.views.has(key) || ownsMethod(value, key)),
    };
  }

  #contentsOf(subject: Subject, place: Place): Contents {
    const { value, chain, facts, className, views } = subject;
    const slots = contentsOf(value, chain, place);
    const hasSlots = slots.entries !== undefined || slots.argument !== undefined;
    const keys = (): Key[] => dataKeys(subject, slots.extraKeys?.() ?? Reflect.ownKeys(value));
    const isIterable = !hasSlots && views.includes(Symbol.iterator) && !isIterator(value);
    const isCollection = isIterable && facts.views.has(Symbol.iterator) && !isErrorClass(chain.builtin);
    const isHidden = hasHiddenState(subject, hasSlots);
    const reading = isModule(value) ? { sortKeys: true, rules: place.rules } : place;
    if (!isCollection && !isHidden) {
      return {
        ...slots,
        entries: joined(slots.entries ?? [], storeState(value), properties(value, keys(), chain, reading)),
      };
    }

    const getters = this.#getters.of(value, facts.getters).filter(({ step }) => !Object.hasOwn(value, step.key));
    const contents = isIterable ? yieldedBy(value as Iterable<unknown>, place.sortKeys) : slots;
    const view = isCollection && !facts.hasPrivateState ? [] : firstView(subject, isIterable);
    const own = isCollection
      ? properties(value, keys().filter(isPublic), { builtin: chain.builtin, inherited: NOTHING_INHERITED }, reading)
      : properties(
          value,
          withoutBackingFields(value, keys(), getters),
          facts.isPlatform ? { ...chain, inherited: NOTHING_INHERITED } : chain,
          reading,
        );
    const showsData = ({ read }: Member): boolean => typeof read() !== "function";
    if (!hasSlots && !isIterable && keys().length === 0 && ![...getters, ...view].some(showsData)) {
      throw opaque(instancePhrase(className), "return the data that you want to freeze, or add a serializer for it");
    }
    place.noteBlindSpot(
      `${className ?? "an object with its own toJSON, toString or iterator"} by its public face only`,
    );
    return { ...contents, entries: joined(contents.entries ?? [], view, storeState(value), own, getters) };
  }
}

function hasHiddenState({ value, chain, facts, views }: Subject, hasSlots: boolean): boolean {
  if (facts.hasPrivateState) return true;
  // An error or a date is what it is, whatever its `toString` makes of it.
  if (hasSlots || isErrorClass(chain.builtin)) return false;
  // A method of the object itself may be a closure.
  if (facts.hasIndirectView || views.some((key) => ownsMethod(value, key))) return !isModule(value);
  if (chain.prototypes.length === 0 || Reflect.ownKeys(value).length > 0) return false;
  return views.length > 0 || facts.passesThisOn();
}

function firstView({ value, chain, views }: Subject, isIterable: boolean): Member[] {
  const isError = isErrorClass(chain.builtin);
  if (views.includes("toJSON")) return [viewOf(value, "toJSON", isError)];
  return views.includes("toString") && !isIterable && !isError ? [viewOf(value, "toString", isError)] : [];
}

/** The own keys, but for those under which the platform or a library keeps its books. */
function dataKeys({ value, facts, className }: Subject, keys: Key[]): Key[] {
  const fieldAt = (key: Key): PropertyDescriptor => Object.getOwnPropertyDescriptor(value, key) ?? {};
  const isReadThrough = (): boolean => types.isProxy(value) || keys.some((key) => key !== "stack" && fieldAt(key).get);
  return keys.filter((key) => {
    if (typeof key === "symbol") {
      const { enumerable, value: held } = fieldAt(key);
      return !facts.isPlatform && (enumerable || !isObject(held) || !isReadThrough());
    }
    if (key === "constructor") return className === undefined || !ownsConstructor(value);
    return !facts.subscribers.has(key) || isPlainData(fieldAt(key).value);
  });
}

/** `_name` says nothing more where the getter `name` returns it. */
function withoutBackingFields(value: object, keys: Key[], getters: readonly Member[]): Key[] {
  const backing = getters.flatMap(({ step, read }) => {
    const key = `_${String(step.key)}`;
    return Object.is(Object.getOwnPropertyDescriptor(value, key)?.value, read()) ? [key as Key] : [];
  });
  return keys.filter((key) => !backing.includes(key));
}

function isPublic(key: Key): boolean {
  return typeof key === "symbol" || !key.startsWith("_");
}

function isPlainData(value: unknown): boolean {
  if (!isObject(value) || Array.isArray(value) || types.isMap(value) || types.isSet(value)) return true;
  return classNameOf(Object.getPrototypeOf(value) ?? Object.prototype) === "Object";
}

function ownsMethod(value: object, key: Key): boolean {
  return Object.hasOwn(value, key) && typeof Object.getOwnPropertyDescriptor(value, key)?.value === "function";
}

function ownsConstructor(value: object): boolean {
  return ownsMethod(value, "constructor") && value.constructor.prototype === Object.getPrototypeOf(value);
}

/** Node sorts a module's exports and Vite does not. */
function isModule(value: object): boolean {
  return Object.getOwnPropertyDescriptor(value, Symbol.toStringTag)?.value === "Module";
}

function isIterator(value: object): value is IterableIterator<unknown> {
  const { next, [Symbol.iterator]: iterate } = value as Partial<IterableIterator<unknown>>;
  return typeof next === "function" && typeof iterate === "function" && iterate.call(value) === value;
}

/** Reading it uses it up, which is harmless only where it is the whole value and holds nothing else. */
function isBareIterator(value: object): value is IterableIterator<unknown> {
  return (
    Symbol.iterator in value &&
    "next" in value &&
    !types.isProxy(value) &&
    isIterator(value) &&
    Object.values(value).every((held) => typeof held === "function")
  );
}
