// Telling from a class's source whether its instances hold more than their properties show.

import { Stream } from "node:stream";
import { types } from "node:util";
import { classNameOf, isNative, sourceOf } from "./prototype-chain.js";
import { opaque } from "./refusal.js";

// A use of a private name, or a field's declaration. Neither is a string such as "#fff".
const PRIVATE_NAME = /\.\s*#[\p{ID_Start}_$\\]|[{;}\n]\s*#[\p{ID_Start}_$][\p{ID_Continue}$]*\s*[=;}\n]/u;
// What esbuild, TypeScript, Babel and SWC compile private fields to, and the WeakMap idiom they stand for.
const SIDE_TABLE = /__private(Add|Get|Set)|class_?private_?field|\.[gs]et\(\s*this\s*[,)]/i;
const READS_PROPERTY = /\b(this|super)\s*(\??\.|\[)|\}\s*=\s*this\b/g;
const RETURNS_LITERAL = /^[^{]*\{\s*return\s*("[^"]*"|'[^']*'|`[^`$]*`|-?\d[\w.]*|true|false|null);?\s*\}$/;
const PASSES_THIS = /\w\(\s*this\s*[,)]/;
const CALL_ON_FIELD = /[{;]\s*this\.([\w$]+)\.[\w$]+\(/g;

const privateUse = new WeakMap<object, boolean>();

/** Refuses the objects that the engine itself can name as opaque, whatever their prototype. */
export function refuseOpaqueObject(value: object): void {
  if (types.isPromise(value)) throw opaque("a Promise", "await it");
  if (types.isWeakMap(value)) throw opaque("a WeakMap");
  if (types.isWeakSet(value)) throw opaque("a WeakSet");
  if (types.isExternal(value)) throw opaque("a native handle");
  if (types.isGeneratorObject(value)) throw opaque("a generator", "collect it into an array");
}

/** Refuses a prototype whose instances show their state only by giving it up. */
export function refuseOpaquePrototype(prototype: object): void {
  if (prototype === Stream.prototype) throw opaque("a stream", "read it into a string or a Buffer");
  if (classNameOf(prototype) === undefined && Object.hasOwn(prototype, "next")) {
    throw opaque("an iterator", "collect it into an array");
  }
}

/** A phrase for this prototype's instances, if they have state that is no property. */
export function privateStateOf(prototype: object): string | undefined {
  const instance = instancePhrase(classNameOf(prototype));
  if (isPlatformClass(prototype)) return instance;
  for (const key of Reflect.ownKeys(prototype)) {
    const { value, get, set } = Object.getOwnPropertyDescriptor(prototype, key) ?? {};
    if ([value, get, set].some(usesPrivateState)) return `${instance} with private fields`;
    if (get && !readsOnlyProperties(get)) return `${instance} with the getter ${String(key)}`;
  }
  return undefined;
}

export function instancePhrase(className: string | undefined): string {
  return `an instance of ${className || "an anonymous class"}`;
}

export function isPlatformClass(prototype: object): boolean {
  const name = classNameOf(prototype);
  if (name === undefined) return false;
  if (isNative(prototype.constructor)) return true;
  // Node writes web classes in JavaScript. All carry a tag, which spares lazy globals a look-up for other classes.
  return Object.hasOwn(prototype, Symbol.toStringTag) && Reflect.get(globalThis, name)?.prototype === prototype;
}

function usesPrivateState(code: unknown): boolean {
  if (typeof code !== "function") return false;
  const uses = privateUse.get(code) ?? [PRIVATE_NAME, SIDE_TABLE].some((sign) => sign.test(`${sourceOf(code)}\n`));
  privateUse.set(code, uses);
  return uses;
}

/** Code that hands `this` to other code, or answers without it, draws on state kept elsewhere. */
export function readsOnlyProperties(method: unknown): boolean {
  const source = sourceOf(method);
  if (RETURNS_LITERAL.test(source)) return true;
  const code = source.replace(/^\s*\/\/.*$/gm, "");
  const rest = code.replace(READS_PROPERTY, "");
  return rest !== code && !/\bthis\b/.test(rest);
}

/** Minified private fields look like this, and so does much else: it is only a sign where there is no data at all. */
export function passesThisOn(method: unknown): boolean {
  return PASSES_THIS.test(sourceOf(method));
}

/** The fields that an accessor tells of both reads and writes. That is how reactive values keep their subscribers. */
export function notifiedFields({ get, set }: PropertyDescriptor): string[] {
  const fieldsIn = (code: unknown): string[] =>
    [...sourceOf(code).matchAll(CALL_ON_FIELD)].map(([, field = ""]) => field);
  const onWrite = fieldsIn(set);
  return onWrite.length === 0 ? [] : fieldsIn(get).filter((field) => onWrite.includes(field));
}
