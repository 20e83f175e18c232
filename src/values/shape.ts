import { types } from "node:util";
import type { RulesVersion } from "../model/rules.js";
import { refuseOpaqueObject } from "./hidden-state.js";
import { isFakeTimersDate, slotsOf } from "./internal-slots.js";
import { isIdentifier, literal } from "./literals.js";
import type { PathStep } from "./path.js";
import { properties } from "./properties.js";
import { isErrorClass, type PrototypeChain, prototypeChainOf } from "./prototype-chain.js";
import { opaque } from "./refusal.js";

/** A value inside an object, with the text that stands before and after it. */
export interface Member {
  step: PathStep;
  label: string;
  /** Called only when the value is not masked. */
  read: () => unknown;
  /** Replaces the closing comma, after a Map's key. */
  suffix?: string;
}

/** A bare string is a finished line, such as a row of bytes. */
export type Entry = Member | string;

/** What a built-in class holds besides ordinary properties. */
export interface Contents {
  /** Printed in parentheses after the class name. */
  argument?: string;
  /** Printed in square brackets instead of braces. */
  isList?: boolean;
  entries?: Iterable<Entry>;
  /** The own keys that the rest does not account for, when that is not all of them. */
  extraKeys?: () => (string | symbol)[];
}

/** One object, ready to print. */
export interface Shape {
  open: string;
  close: string;
  /** The whole text, should there be no entries. */
  empty: string;
  entries: Iterator<Entry>;
}

/** These two are in nearly every value, and hold nothing that could change between values. */
const PLAIN_CHAINS = [Object.prototype, Array.prototype].map(
  (prototype) => [prototype, prototypeChainOf(prototype)] as const,
);

/** Describes the objects of one value, examining each prototype once. */
export class Shapes {
  readonly #chains = new Map<object | null, PrototypeChain>(PLAIN_CHAINS);
  readonly #sortKeys: boolean;

  constructor(
    sortKeys: boolean,
    readonly rules: RulesVersion,
  ) {
    this.#sortKeys = sortKeys;
  }

  of(value: object): Shape {
    refuseOpaqueObject(value);
    const chain = this.#chainOf(value);
    const contents = slotsOf(value, chain.builtin, this.#sortKeys, this.rules) ?? noContents(value, chain);
    const { argument, isList } = contents;
    const name = typeName(chain) + (argument === undefined ? "" : `(${argument})`);
    const head = integrity(value) + (name && `${name} `);
    const [open, close] = isList ? [`${head}[`, "]"] : [`${head}{`, "}"];
    const empty = argument === undefined || isList ? open + close : head.trimEnd();
    return { open, close, empty, entries: this.#entries(value, chain, contents) };
  }

  #chainOf(value: object): PrototypeChain {
    const prototype: object | null = isFakeTimersDate(value)
      ? value.constructor.prototype
      : Object.getPrototypeOf(value);
    const chain = this.#chains.get(prototype) ?? prototypeChainOf(prototype);
    this.#chains.set(prototype, chain);
    return chain;
  }

  *#entries(value: object, chain: PrototypeChain, { entries = [], extraKeys }: Contents): Iterator<Entry> {
    yield* entries;
    yield* properties(value, extraKeys?.() ?? Reflect.ownKeys(value), chain, this.#sortKeys);
  }
}

function noContents(value: object, { builtin }: PrototypeChain): Contents {
  if (isErrorClass(builtin)) return {};
  if (types.isNativeError(value)) throw opaque("an error with a replaced prototype");
  if (builtin !== undefined && builtin !== "Object") throw opaque(`an imitation of ${builtin}`);
  return {};
}

function typeName({ builtin = "null", className }: PrototypeChain): string {
  if (className !== undefined) {
    const name = isIdentifier(className) ? className : literal(className);
    return builtin === "Object" ? `class ${name}` : `class ${name} extends ${builtin}`;
  }
  if (builtin === "null") return "(null prototype)";
  return builtin === "Object" || builtin === "Array" ? "" : builtin;
}

function integrity(value: object): string {
  if (Object.isExtensible(value)) return "";
  if (Object.isFrozen(value)) return "(frozen) ";
  return Object.isSealed(value) ? "(sealed) " : "(not extensible) ";
}
