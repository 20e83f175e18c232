// What tells that a changed entry of a table, or a changed data file, was read, or that a route's handler was called.

import fs from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { types } from "node:util";
import { witnessOf } from "../../../compare/change/place.js";
import { GLOBAL, type WatchedEntry, type WatchedFile } from "../protocol.js";
import { attempt, patch } from "./patch.js";

type Report = (witness: string) => void;

/** For each getter that stands in for an entry, what gives the entry's value without a report. */
const standIns = new WeakMap<object, () => unknown>();
const { readFileSync } = fs;

/** Not enumerable, so that no check for leaked globals sees it. A template can name `isNaN`, but not `globalThis`. */
export function offer(realm: typeof globalThis, api: object): void {
  Object.defineProperty(realm, GLOBAL, { value: api, configurable: true });
  Object.defineProperty(realm.isNaN, "vise", { value: api, configurable: true });
}

/** A property as it would be if it were not watched. */
export function unwatched(field: PropertyDescriptor): PropertyDescriptor {
  const read = field.get && standIns.get(field.get);
  return read ? { value: read(), enumerable: true } : field;
}

export function watchTable<Table>(table: Table, entries: readonly WatchedEntry[], report: Report): Table {
  for (const [keys, witness] of entries) attempt(() => watchEntry(table, keys, () => report(witness)));
  return table;
}

/** What is no handler is reported at once, so that it asks for nothing. */
export function watchHandler(given: unknown, hasPath: boolean, report: () => void): unknown {
  if (Array.isArray(given) && typeof given.at(-1) === "function")
    return given.with(-1, watchHandler(given.at(-1), hasPath, report));
  // Middleware takes a request and more, unlike most plugins. Koa's routers are taken apart instead of being called.
  if (typeof given !== "function" || (!hasPath && given.length < 2) || "router" in given) {
    report();
    return given;
  }
  const apply = (real: typeof given, receiver: unknown, args: unknown[]): unknown => {
    report();
    return Reflect.apply(real, receiver, args);
  };
  return new Proxy(given, { apply });
}

function watchEntry(owner: unknown, [key = "", ...rest]: WatchedEntry[0], onRead: () => void): void {
  if (types.isMap(owner) || types.isSet(owner)) {
    if (rest.length > 0 && types.isMap(owner)) watchEntry(Map.prototype.get.call(owner, key), rest, onRead);
    else watchCollection(owner, key, onRead);
    return;
  }
  const field = Object.getOwnPropertyDescriptor(owner, key);
  if (!field) return;
  const { value, set, get } = { ...field, ...(field.get && unwatched(field)) };
  if (rest.length > 0) {
    watchEntry(value, rest, onRead);
    return;
  }
  let held: unknown = value;
  const read = (): unknown => (get ? get.call(owner) : held);
  const getter = (): unknown => {
    onRead();
    return read();
  };
  standIns.set(getter, (get && standIns.get(get)) ?? read);
  Object.defineProperty(owner, key, {
    get: getter,
    set(this: object, given: unknown) {
      // An heir gets a property of its own, and a frozen table refuses.
      if (this !== owner || Object.isFrozen(owner))
        Object.defineProperty(this, key, { value: given, writable: true, enumerable: true, configurable: true });
      else if (set) set.call(this, given);
      else held = given;
    },
  });
}

function watchCollection(owner: object, key: unknown, onRead: () => void): void {
  for (const name of ["get", "has", "forEach", "keys", "values", "entries", Symbol.iterator]) {
    const method: unknown = Reflect.get(owner, name);
    if (typeof method !== "function") continue;
    const value = function (this: unknown, ...args: unknown[]): unknown {
      if ((name !== "get" && name !== "has") || args[0] === key) onRead();
      return Reflect.apply(method, this, args);
    };
    Object.defineProperty(owner, name, { value, configurable: true, writable: true });
  }
}

/** Reports each read of these files. What is parsed from the text of one is watched as a table. */
export function watchReads(top: string, files: readonly WatchedFile[], report: Report): void {
  const byPath = new Map(files.map((file) => [resolve(top, file.path), file]));
  for (const owner of files.length > 0 ? [fs, fs.promises] : []) {
    patch(owner, "readFile readFileSync open openSync createReadStream copyFile copyFileSync", (real, [target]) => {
      const path = attempt(() => resolve(Object(target).protocol ? fileURLToPath(String(target)) : String(target)));
      const file = byPath.get(path ?? "");
      if (file) report(witnessOf.read(file.path));
      return real();
    });
  }
}

export function watchParsing(
  realm: typeof globalThis,
  top: string,
  files: readonly WatchedFile[],
  report: Report,
): void {
  const tables = files.filter(({ entries }) => entries.length > 0);
  const texts = tables.map(({ path }) => attempt(() => readFileSync(resolve(top, path), "utf8").trim()));
  if (tables.length === 0) return;
  patch(realm.JSON, "parse", (real, [text]) => {
    const table = tables[texts.indexOf(String(text).trim())];
    return table ? watchTable(real(), table.entries, report) : real();
  });
}
