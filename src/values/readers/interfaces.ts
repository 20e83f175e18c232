// Telling which interface of the web platform an object has, whoever implemented it.

import { types } from "node:util";
import { ownProperties, property, resultOrThrow } from "../properties.js";
import { classNameOf, typeName } from "../prototype-chain.js";
import { type Contents, joined, type Member, type Place, type Reader, type Shape, shapeOf } from "../shape.js";

/** How to know and read one interface. A class has it if it bears its name and defines all of `members`. */
export interface WebInterface<Instance = never> {
  name: string;
  members: readonly string[];
  read(value: Instance, place: Place): InterfaceContents | string;
}

export interface InterfaceContents extends Contents {
  /** Own keys that the contents account for. Some implementations keep in fields what others keep behind getters. */
  fields?: readonly string[];
}

interface Match {
  known: WebInterface;
  /** The prototypes of the program's own subclasses, nearest first. */
  subclasses: object[];
}

/** It looks only at prototypes, and at each one once, so no code of an unrelated object runs. */
export function interfaceReader(interfaces: readonly WebInterface[]): Reader {
  const matches = new WeakMap<object, Match | undefined>();
  return (value, place) => {
    const prototype: object | null = Object.getPrototypeOf(value);
    if (prototype === null || prototype === Object.prototype || prototype === Array.prototype) return undefined;
    if (!matches.has(prototype)) matches.set(prototype, matchOf(prototype, interfaces));
    const match = matches.get(prototype);
    if (!match) return undefined;
    const contents = match.known.read(value as never, place);
    return typeof contents === "string" ? contents : withAdditions(value, match, contents, place);
  };
}

function matchOf(start: object, interfaces: readonly WebInterface[]): Match | undefined {
  const chain: object[] = [];
  for (let prototype = start; prototype !== null; prototype = Object.getPrototypeOf(prototype)) {
    if (types.isProxy(prototype)) return undefined;
    chain.push(prototype);
  }
  for (const [index, prototype] of chain.entries()) {
    const className = classNameOf(prototype);
    const known = interfaces.find(
      ({ name, members }) => name === className && members.every((key) => key in prototype),
    );
    if (known) return { known, subclasses: chain.slice(0, index) };
  }
  return undefined;
}

/** Adds what the program put on top of the interface: own properties, and the getters of its subclasses. */
function withAdditions(value: object, { known, subclasses }: Match, contents: InterfaceContents, place: Place): Shape {
  const className = subclasses[0] && classNameOf(subclasses[0]);
  const keys = Object.keys(value).filter(isNoneOf(contents.fields));
  const own = ownProperties(value, keys, place);
  const entries = joined(contents.entries ?? [], own, gettersOf(value, subclasses));
  if (className !== undefined) place.noteBlindSpot(`${className} by its public face only`);
  const classes = subclasses.flatMap((prototype) => classNameOf(prototype) ?? []);
  const name = typeName({ builtin: known.name, className, classes }, place.rules);
  return { ...shapeOf(name, { ...contents, entries }), isInstance: true };
}

function isNoneOf(keys: readonly string[] = []): (key: string) => boolean {
  const excluded = new Set(keys);
  return (key) => !excluded.has(key);
}

export function gettersOf(value: object, prototypes: readonly object[]): Member[] {
  const keys = prototypes.flatMap((prototype) =>
    Object.entries(Object.getOwnPropertyDescriptors(prototype)).flatMap(([key, { get }]) => (get ? [key] : [])),
  );
  return [...new Set(keys)]
    .sort()
    .map((key) => property(key, () => resultOrThrow(() => Reflect.get(value, key)), "(getter) "));
}
