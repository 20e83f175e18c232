// What rewritten modules import. It runs inside the user's tests, under any runner.

import { basename, dirname } from "node:path";
import type { Expression } from "../../../../calls/expression.js";
import { LARGEST_LOG, LONGEST_CALL, type Plan, type PlannedFunction } from "../plan.js";
import { Spies } from "./spies.js";

type Exports = Record<string, unknown>;

export interface Recorder {
  /** What an ES module exports in place of this value. */
  spy(value: unknown): unknown;
  /** Finds the subject's functions among a module's exports, and those that it has from `export *`. */
  exported(file: string, exports: Exports, starred?: Exports[]): void;
  /** Does both for a CommonJS module, and returns its new `module.exports`. */
  common(file: string, exports: unknown): unknown;
}

export function recorderFor({ log, modules, functions }: Plan): Recorder {
  const spies = new Spies(new Set(modules), logTo(log));
  const guesses = new Map<object, PlannedFunction>();
  const settled = new Set<PlannedFunction>();

  const find = (exports: Exports, [name = "", ...properties]: string[]): object | undefined => {
    const value = properties.reduce(
      (owner, property) => {
        if (Object(owner) === owner) spies.onMethods(owner as object);
        return attempt(() => (owner as Exports)[property]);
      },
      attempt(() => exports[name]),
    );
    return typeof value === "function" ? spies.on(value) : undefined;
  };

  const exported = (file: string, exports: Exports, starred: Exports[] = []): void => {
    for (const planned of functions) {
      const isEntry = planned.entries.includes(file);
      if (!isEntry && settled.has(planned)) continue;
      const path = isEntry ? planned.path : guessPath(planned, file, exports);
      const found = find([exports, ...starred].find((each) => (path[0] ?? "") in Object(each)) ?? exports, path);
      if (!found || (!isEntry && spies.origins.has(found))) continue;
      spies.origins.set(found, planned.callee);
      if (isEntry) guesses.delete(found);
      else guesses.set(found, planned);
      if (file === planned.source) settled.add(planned);
    }
    // The entry point's source has said which function bears the name, so its namesakes are internal.
    for (const [namesake, planned] of guesses) {
      if (settled.has(planned) && guesses.delete(namesake)) spies.origins.delete(namesake);
    }
  };

  const common = (file: string, original: unknown): unknown => {
    if (Object(original) !== original) return original;
    const exports = withSpies(spies.on(original) as Exports, spies);
    exported(file, exports.__esModule ? exports : Object.create(exports, { default: { value: exports } }));
    return exports;
  };

  return { spy: (value) => spies.on(value), exported, common };
}

/** A test may import a function from the module that defines it. There it is known only by its name. */
function guessPath({ path, name }: PlannedFunction, file: string, exports: Exports): string[] {
  const [first = "", ...rest] = path;
  const stem = basename(file).replace(/\.\w+$/, "");
  const defaults = [stem === "index" ? basename(dirname(file)) : stem, attempt(() => Object(exports.default).name)];
  const names = path.length === 1 && name.length > 2 ? [first, name] : [first];
  for (const each of names.filter((each) => each !== "default")) {
    if (each in exports) return [each, ...rest];
    if (defaults.includes(each)) return ["default", ...rest];
  }
  return [];
}

/** Bundlers export through getters that cannot be replaced, so such a module's exports are copied. */
function withSpies(exports: Exports, spies: Spies): Exports {
  const properties = Object.getOwnPropertyDescriptors(exports);
  const isFixed = Object.values(properties).some((each) => each.enumerable && !each.writable);
  if (!isFixed || typeof exports === "function" || Array.isArray(exports)) {
    spies.onMethods(exports);
    return exports;
  }
  for (const [key, { enumerable, writable }] of Object.entries(properties)) {
    const get = (): unknown => spies.on(exports[key]);
    const set = (value: unknown): boolean => Reflect.set(exports, key, value);
    if (enumerable) properties[key] = { enumerable, configurable: true, get, ...(writable && { set }) };
  }
  return Object.create(Object.getPrototypeOf(exports), properties);
}

/** An export may be a getter that is not ready, as in a cycle of imports. */
function attempt(read: () => unknown): unknown {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function logTo(log: string): (call: Expression | null) => void {
  // A test may mock what `require` gives.
  const { appendFileSync, statSync } = process.getBuiltinModule("node:fs");
  const seen = new Set<string>();
  let isFull = false;
  return (call) => {
    const line = JSON.stringify(call);
    if (isFull || seen.has(line)) return;
    const isWritable = call !== null && line.length <= LONGEST_CALL;
    if (isWritable) seen.add(line);
    attempt(() => {
      appendFileSync(log, `${isWritable ? line : null}\n`);
      isFull = statSync(log).size > LARGEST_LOG;
    });
  };
}
