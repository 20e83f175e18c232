import { createRequire } from "node:module";

export type Exports = Record<string, unknown>;

export const requireHere = createRequire(import.meta.url);

/** Node finds only some of a CommonJS module's names, so they are read from the module itself. */
export function exportsAt(path: string, imported: unknown): Exports {
  const common = requireHere.cache[path];
  return asModule(common ? common.exports : imported);
}

export function isEsModule(exports: unknown): boolean {
  return Object(exports).__esModule === true || Object(exports)[Symbol.toStringTag] === "Module";
}

/** `module.exports` is the default export, and its properties are the named ones. */
function asModule(exports: unknown): Exports {
  const members: Exports = Object(exports);
  if (isEsModule(members)) return members;
  return new Proxy(
    {},
    {
      get: (_, key) => (key === "default" ? exports : key === "then" ? undefined : Reflect.get(members, key)),
      ownKeys: () => [...new Set([...Object.keys(members), "default"])],
      getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
    },
  );
}
