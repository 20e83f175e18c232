import { Stream } from "node:stream";
import { types } from "node:util";
import { opaque } from "./refusal.js";

// A use of a private name, or a field's declaration. Neither is a string such as "#fff".
const PRIVATE_NAME = /\.\s*#[\p{ID_Start}_$\\]|[{;}\n]\s*#[\p{ID_Start}_$][\p{ID_Continue}$]*\s*[=;}\n]/u;
// What esbuild, TypeScript, Babel and SWC compile private fields to, and the WeakMap idiom they stand for.
const SIDE_TABLE = /__private(Add|Get|Set)|class_?private_?field|\.[gs]et\(\s*this\s*[,)]/i;
const READS_PROPERTY = /\b(this|super)\s*(\??\.|\[)|\}\s*=\s*this\b/g;
const RETURNS_LITERAL = /^[^{]*\{\s*return\s*("[^"]*"|'[^']*'|`[^`$]*`|-?\d[\w.]*|true|false|null);?\s*\}$/;

function sourceOf(code: unknown): string {
  return typeof code === "function" ? Function.prototype.toString.call(code) : "";
}

/** Refuses the objects that the engine itself can name as opaque, whatever their prototype. */
export function refuseOpaqueObject(value: object): void {
  if (types.isProxy(value)) throw opaque("a Proxy", "return its target, or a plain copy");
  if (types.isPromise(value)) throw opaque("a Promise", "await it");
  if (types.isWeakMap(value)) throw opaque("a WeakMap");
  if (types.isWeakSet(value)) throw opaque("a WeakSet");
  if (types.isExternal(value)) throw opaque("a native handle");
  if (types.isGeneratorObject(value)) throw opaque("a generator", "collect it into an array");
}

/** Refuses a prototype whose instances hold more than their properties show. */
export function refuseOpaquePrototype(prototype: object, className: string | undefined): void {
  if (prototype === Stream.prototype) throw opaque("a stream", "read it into a string or a Buffer");
  if (className === undefined) {
    if (Object.hasOwn(prototype, "next")) throw opaque("an iterator", "collect it into an array");
    return;
  }
  const instance = `an instance of ${className || "an anonymous class"}`;
  if (isPlatformClass(prototype, className)) throw opaque(instance);
  for (const key of Reflect.ownKeys(prototype)) {
    const { value, get, set } = Object.getOwnPropertyDescriptor(prototype, key) ?? {};
    const source = [value, get, set].map(sourceOf).join("\n");
    if (PRIVATE_NAME.test(source) || SIDE_TABLE.test(source)) throw opaque(`${instance} with private fields`);
    if (get && !readsOnlyProperties(sourceOf(get))) throw opaque(`${instance} with the getter ${String(key)}`);
  }
}

export function isNative(code: unknown): boolean {
  return /^function [\w$]*\(\) \{ \[native code\] \}$/.test(sourceOf(code));
}

function isPlatformClass(prototype: object, name: string): boolean {
  if (isNative(prototype.constructor)) return true;
  // Node writes web classes in JavaScript. All carry a tag, which spares lazy globals a look-up for other classes.
  return Object.hasOwn(prototype, Symbol.toStringTag) && Reflect.get(globalThis, name)?.prototype === prototype;
}

/** A getter that hands `this` to other code, or answers without it, draws on state kept elsewhere. */
function readsOnlyProperties(getter: string): boolean {
  if (RETURNS_LITERAL.test(getter)) return true;
  const code = getter.replace(/^\s*\/\/.*$/gm, "");
  const rest = code.replace(READS_PROPERTY, "");
  return rest !== code && !/\bthis\b/.test(rest);
}
