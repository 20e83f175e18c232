import { isRouting } from "../../routers.js";
import type { Export } from "../protocol.js";
import type { PublicState } from "./public-state.js";

type Callable = (...args: never[]) => unknown;

type Member = [path: string[], value: unknown];

/** As in `color.to.rgb.percent`. */
const DEEPEST = 4;
const NOT_PUBLIC = /^(_|(constructor|prototype|arguments|caller|module\.exports)$)/;

/** The functions that a module exports, and those on its exported objects. Each is listed once, under its shortest path. */
export function functionsOf(exports: object): Export[] {
  const found = new Map<Callable, string[]>();
  // The default comes last, since it often repeats a named export.
  const ordered = exportsIn(exports).toSorted(([a], [b]) => Number(a === "default") - Number(b === "default"));
  const add = (value: unknown, path: string[]): void => {
    if (typeof value === "function" && !found.has(value as Callable)) found.set(value as Callable, path);
  };
  const opened = new Set<unknown>();
  let level = ordered.map(([key, value]): Member => [[key], value]);
  for (let depth = 1; depth <= DEEPEST; depth++) {
    for (const [path, value] of level) add(value, path);
    const owners = level.filter(([, value]) => isNamespace(value, depth) && !opened.has(value) && opened.add(value));
    level = owners.flatMap(([path, owner]) =>
      offersOf(owner as object)
        .filter(([key]) => !isRouting(owner, key))
        .map(([key, value]): Member => [[...path, key], value]),
    );
  }
  return [...found].map(([code, path]) => {
    const methods = methodsOf(code.prototype ?? {});
    const isClass = methods.length > 0 || /^class\b/.test(Function.prototype.toString.call(code));
    const described = { path, name: String(code.name), length: code.length };
    return isClass ? { ...described, methods: methods.map(([name, { length }]) => [name, length]) } : described;
  });
}

/** The paths of the other values that a module exports. An object that offers functions is taken member by member. */
export function valuesOf(exports: object, state: PublicState): string[][] {
  const members = exportsIn(exports);
  const named = new Map(members.filter(([key]) => key !== "default"));
  const seen = new Set<unknown>();
  const pathsIn = ([path, value]: Member): string[][] => {
    // The default often repeats the named exports.
    const isRepeat = path.length === 2 && path[0] === "default" && Object.is(named.get(path[1] ?? ""), value);
    if (value === undefined || isRepeat || seen.has(value)) return [];
    if (Object(value) !== value) return [path];
    seen.add(value);
    const owner = value as object;
    const isWholeModule =
      path.join() === "default" &&
      Object.getPrototypeOf(owner) === Object.prototype &&
      Object.keys(owner).every((key) => named.has(key));
    const offersFunctions =
      typeof value === "function" || (isNamespace(value, path.length) && offersOf(owner).some(isFunction));
    if (!isWholeModule && !offersFunctions) return [path];
    const keys = path.length < DEEPEST ? state.keysOf(owner) : [];
    return keys.flatMap((key) => readMember(owner, key).flatMap(([, member]) => pathsIn([[...path, key], member])));
  };
  return [...named, ...members.filter(([key]) => key === "default")].flatMap(([key, value]) => pathsIn([[key], value]));
}

/** After `module.exports = router`, the router's members are named exports too. */
function exportsIn(exports: object): [string, unknown][] {
  const members = membersOf(exports);
  const whole: unknown = new Map(members).get("default");
  return members.filter(([key, value]) => !(isRouting(whole, key) && Object(whole)[key] === value));
}

function isFunction([, value]: [string, unknown]): boolean {
  return typeof value === "function";
}

/** Below the exports themselves, an instance of a class is more likely state than a place for functions. */
function isNamespace(value: unknown, depth: number): boolean {
  if (Object(value) !== value || Array.isArray(value) || depth === DEEPEST) return false;
  return depth === 1 || typeof value === "function" || [null, Object.prototype].includes(Object.getPrototypeOf(value));
}

export function offersOf(owner: object): [string, unknown][] {
  const prototype = typeof owner === "object" ? Object.getPrototypeOf(owner) : null;
  return [...membersOf(owner), ...methodsOf(prototype)];
}

function membersOf(owner: object): [string, unknown][] {
  return Object.getOwnPropertyNames(owner)
    .filter((key) => !NOT_PUBLIC.test(key))
    .flatMap((key) => readMember(owner, key));
}

function readMember(owner: object, key: string): [string, unknown][] {
  try {
    return [[key, Reflect.get(owner, key)]];
  } catch {
    return [];
  }
}

function methodsOf(start: object): [string, Callable][] {
  const methods = new Map<string, Callable>();
  for (let prototype = start; prototype && !isBuiltIn(prototype); prototype = Object.getPrototypeOf(prototype)) {
    for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (typeof value === "function" && !NOT_PUBLIC.test(key) && !methods.has(key)) methods.set(key, value);
    }
  }
  return [...methods];
}

function isBuiltIn(prototype: object): boolean {
  const owner: unknown = Object.getOwnPropertyDescriptor(prototype, "constructor")?.value;
  return typeof owner === "function" && Function.prototype.toString.call(owner).endsWith("{ [native code] }");
}
