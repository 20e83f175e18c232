// Standing in for a function, so that nothing but the call itself can tell.

export type Callable = (...args: unknown[]) => unknown;

/** `real` calls the function itself, with these arguments or else the caller's. */
export type Around = (real: (args?: unknown[]) => unknown, args: unknown[], self: unknown) => unknown;

const standIns = new WeakSet<object>();

export function standInFor<Original extends object>(original: Original, around: Around): Original {
  const standIn = new Proxy(original, {
    apply: (target, self, args) => around((given = args) => Reflect.apply(target as Callable, self, given), args, self),
    // Runners read a test's parameters from its source.
    get: (target, key) => (key === "toString" ? () => target.toString() : Reflect.get(target, key)),
  });
  standIns.add(standIn);
  return standIn;
}

/** Replaces each of these methods that the owner has, unless it is a stand-in already, or a test's mock. */
export function patch(owner: unknown, names: string, around: Around): void {
  for (const name of names.split(" ")) {
    const original: unknown = Object(owner)[name];
    if (typeof original === "function" && !standIns.has(original) && !callsOf(original))
      Reflect.set(owner as object, name, standInFor(original, around));
  }
}

/** The calls that a mock of Jest, Vitest, node:test or Sinon has received. */
export function callsOf(code: object): unknown[] | undefined {
  const { mock, isSinonProxy, args } = attempt(() => ({ ...pick(code, "mock", "isSinonProxy", "args") })) ?? {};
  const calls: unknown = isSinonProxy === true ? args : Object(mock).calls;
  return Array.isArray(calls) ? calls : undefined;
}

function pick(owner: object, ...keys: string[]): Record<string, unknown> {
  return Object.fromEntries(keys.map((key) => [key, Reflect.get(owner, key)]));
}

/** Observing must never be why a test fails, and the program's getters and proxies may throw. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** What a runner or a test may replace, taken before it can. */
export const real = {
  setTimeout,
  clearTimeout,
  setImmediate,
  milliseconds: performance.now.bind(performance),
};
