import { Buffer } from "node:buffer";
import { URL, URLSearchParams } from "node:url";
import { types } from "node:util";
import type { RulesVersion } from "../model/rules.js";
import { isIdentifier, literal } from "./literals.js";
import { opaque } from "./refusal.js";

/** What a prototype chain says about the objects that have it. */
export interface PrototypeChain {
  /** The nearest built-in class; undefined when the chain ends without one. */
  builtin: string | undefined;
  /** The nearest class of the program's own. */
  className: string | undefined;
  /** The names of all the classes before the built-in one, nearest first. */
  classes: string[];
  /** What objects inherit that is not the code of a class, nearest first. */
  inherited: Map<string | symbol, PropertyDescriptor>;
  /** The prototypes before the built-in one, nearest first. */
  prototypes: object[];
}

const ERROR_CLASS = /^((Aggregate|Eval|Range|Reference|Suppressed|Syntax|Type|URI)?Error|DOMException)$/;
const LANGUAGE_CLASS =
  /^(Object|Map|Set|Date|RegExp|String|Number|Boolean|BigInt|Symbol|DataView|(Shared)?ArrayBuffer|\w*Array)$/;
const NODE_CLASSES = new Map<object, string>([
  [Buffer.prototype, "Buffer"],
  [URL.prototype, "URL"],
  [URLSearchParams.prototype, "URLSearchParams"],
]);
const ERROR_FIELDS: readonly (string | symbol)[] = ["name", "message", "code", "cause", "errors"];

export function isErrorClass(builtin: string | undefined): boolean {
  return builtin !== undefined && ERROR_CLASS.test(builtin);
}

export function isNodeErrorMark(key: string | symbol): boolean {
  return typeof key === "symbol" && key.description === "kIsNodeError";
}

/** These two are in nearly every value, and hold nothing that could change between values. */
const PLAIN_CHAINS = [Object.prototype, Array.prototype].map(
  (prototype) => [prototype, prototypeChainOf(prototype)] as const,
);

/** The chains of one value's objects, each examined once. */
export class Chains {
  readonly #known = new Map<object | null, PrototypeChain>(PLAIN_CHAINS);

  of(value: object): PrototypeChain {
    const prototype: object | null = isFakeTimersDate(value)
      ? value.constructor.prototype
      : Object.getPrototypeOf(value);
    const chain = this.#known.get(prototype) ?? prototypeChainOf(prototype);
    this.#known.set(prototype, chain);
    return chain;
  }
}

/** Fake timers make dates from a subclass, and disguise each with an own `constructor`. */
export function isFakeTimersDate(value: object): boolean {
  return types.isDate(value) && Object.getOwnPropertyDescriptor(value, "constructor")?.value?.name === "Date";
}

export function typeName(
  { builtin = "null", className, classes }: Pick<PrototypeChain, "builtin" | "className" | "classes">,
  rules: RulesVersion,
): string {
  if (className !== undefined) {
    // A mixin's class has no name by which a caller could ask for it.
    const bases = rules < 3 ? [] : classes.map(withoutBundlerMarks).filter((base) => base !== "");
    const names = [className, ...bases.filter((base) => base !== withoutBundlerMarks(className))];
    const name = names.map((each) => (isIdentifier(each) ? each : literal(each))).join(" extends ");
    return builtin === "Object" ? `class ${name}` : `class ${name} extends ${builtin}`;
  }
  if (builtin === "null") return "(null prototype)";
  return builtin === "Object" || builtin === "Array" ? "" : builtin;
}

/** A bundler makes names unique as `_Parser` and `Parser$1`. */
export function withoutBundlerMarks(className: string): string {
  return className.replace(/^_+|\$\d+$/g, "");
}

function prototypeChainOf(start: object | null): PrototypeChain {
  const chain: PrototypeChain = {
    builtin: undefined,
    className: undefined,
    classes: [],
    inherited: new Map(),
    prototypes: [],
  };
  const getters = new Map<string | symbol, PropertyDescriptor>();
  for (let prototype = start; prototype !== null; prototype = Object.getPrototypeOf(prototype)) {
    if (types.isProxy(prototype)) throw opaque("an object that inherits from a Proxy");
    const name = classNameOf(prototype);
    chain.builtin = builtinName(prototype, name);
    if (chain.builtin !== undefined && chain.builtin !== "DOMException") break;
    const keys = chain.builtin ? ["name", "message"] : Reflect.ownKeys(prototype);
    // Node's coded errors pose as their base class, through prototypes that differ between its versions.
    const onlyPoses = name === undefined && keys.length === 1 && keys[0] === "constructor";
    if (onlyPoses || keys.some(isNodeErrorMark)) continue;
    for (const key of keys) {
      const descriptor = Object.getOwnPropertyDescriptor(prototype, key) ?? {};
      const isCode = name !== undefined && (!("value" in descriptor) || typeof descriptor.value === "function");
      if (chain.inherited.has(key) || getters.has(key)) continue;
      if (!isCode) chain.inherited.set(key, descriptor);
      else if (descriptor.get) getters.set(key, descriptor);
    }
    if (chain.builtin) break;
    chain.prototypes.push(prototype);
    chain.className ??= name;
    if (name !== undefined) chain.classes.push(name);
  }
  if (isErrorClass(chain.builtin)) {
    for (const [key, getter] of getters) if (ERROR_FIELDS.includes(key)) chain.inherited.set(key, getter);
  }
  return chain;
}

export function sourceOf(code: unknown): string {
  return typeof code === "function" ? Function.prototype.toString.call(code) : "";
}

export function isNative(code: unknown): boolean {
  return /^function [\w$]*\(\) \{ \[native code\] \}$/.test(sourceOf(code));
}

/** The name of the function that is this object's own `constructor`. */
export function classNameOf(prototype: object): string | undefined {
  const owner: unknown = Object.getOwnPropertyDescriptor(prototype, "constructor")?.value;
  if (typeof owner !== "function") return undefined;
  const name: unknown = Object.getOwnPropertyDescriptor(owner, "name")?.value;
  return typeof name === "string" ? name : "";
}

function builtinName(prototype: object, name: string | undefined): string | undefined {
  if (name === undefined) return undefined;
  // Both globals load on first use, so only a class of that name earns the look-up.
  if (name === "Headers" || name === "DOMException") return globalThis[name].prototype === prototype ? name : undefined;
  const isKnown = LANGUAGE_CLASS.test(name) || isErrorClass(name);
  const owner = prototype.constructor;
  return isKnown && isNative(owner) && owner.prototype === prototype ? name : NODE_CLASSES.get(prototype);
}
