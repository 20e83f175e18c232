// A web framework's router is compared by how it answers requests. Its table of routes changes with every reordering,
// nesting or renaming of handlers, and its methods only add to that table or print it.

/** The methods of a router, and those of an application that only has middleware. */
const SIGNS = [
  ["post", "all"],
  ["use", "listen"],
] as const;
/** As in a list of layers, each with a list of handlers. */
const DEEPEST = 3;

export function isRouter(value: unknown): value is object {
  return signOf(value) !== undefined;
}

/** Whether `owner` is a router, and this member is one of the framework's methods or a list that holds handlers. */
export function isRouting(owner: unknown, key: string): boolean {
  const sign = signOf(owner);
  if (sign === undefined) return false;
  const member = dataAt(owner, key);
  if (Array.isArray(member)) return holdsFunction(member, DEEPEST);
  // Where the framework's methods are inherited, a function on the router itself is the project's.
  const isAdded = Object.hasOwn(owner as object, key) && !Object.hasOwn(owner as object, sign);
  return typeof member === "function" && !isAdded;
}

function signOf(value: unknown): string | undefined {
  return SIGNS.find((names) => names.every((name) => typeof dataAt(value, name) === "function"))?.[0];
}

/** It runs no getter, since every result is asked. */
function dataAt(owner: unknown, key: string): unknown {
  if (Object(owner) !== owner) return undefined;
  const field = Object.getOwnPropertyDescriptor(owner, key);
  return field ? field.value : dataAt(Object.getPrototypeOf(owner), key);
}

function holdsFunction(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null || levels === 0) return typeof value === "function";
  return Object.keys(value).some((key) => holdsFunction(dataAt(value, key), levels - 1));
}
