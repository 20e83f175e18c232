// What a call changes in its process and leaves in TMPDIR. Each change is told once and undone, so that no other call sees it.

import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { sorted } from "../../../../text/order.js";
import { MIB } from "../../../../util/files.js";
import { hashOf } from "../../../../util/hash.js";
import { incidents } from "./incidents.js";

export const TMP = process.env.TMPDIR ?? "";

/** The beginning of a line, and the value that ends it. */
export type Change = [words: string, value: unknown];

const { env } = process;
const { stringify } = JSON;

const writes = { areWatched: false, hasAny: false };

/** Reading all of `process.env` costs more than most calls do. After this, it is read only once something has written to it. */
export function watchVariables(): void {
  const noted = (isDone: boolean): boolean => {
    writes.hasAny = true;
    return isDone;
  };
  writes.areWatched = true;
  process.env = new Proxy(env, {
    set: (target, name, value) => noted(Reflect.set(target, name, value)),
    defineProperty: (target, name, field) => noted(Reflect.defineProperty(target, name, field)),
    deleteProperty: (target, name) => noted(Reflect.deleteProperty(target, name)),
  });
}

/** It is made once the imports and helpers have run. */
export class Surroundings {
  readonly #variables = { ...env };
  readonly #variablesText = stringify(env);
  readonly #exitCode = process.exitCode;
  readonly #folder = process.cwd();
  readonly #globals = new Set(Object.keys(globalThis));
  /** Those that loading has left. The first call that writes takes them away. */
  #files = filesIn(TMP);

  takeChanges(): Change[] {
    const changes = [...this.#newFiles(), ...this.#changedVariables()];
    if (process.exitCode !== this.#exitCode) {
      changes.push(["sets process.exitCode to", process.exitCode]);
      process.exitCode = this.#exitCode;
    }
    if (process.cwd() !== this.#folder) {
      const folder = portable(process.cwd());
      changes.push(["changes the working folder to", folder.startsWith("$") ? folder : relative(this.#folder, folder)]);
      process.chdir(this.#folder);
    }
    for (const name of Object.keys(globalThis)) {
      if (this.#globals.has(name) || name.startsWith("_")) continue;
      changes.push([`sets the global ${name} to`, Reflect.get(globalThis, name)]);
      Reflect.deleteProperty(globalThis, name);
    }
    return changes;
  }

  #changedVariables(): Change[] {
    if (writes.areWatched && !writes.hasAny) return [];
    writes.hasAny = false;
    if (stringify(env) === this.#variablesText) return [];
    const names = sorted(Object.keys({ ...env, ...this.#variables })).filter(
      (name) => env[name] !== this.#variables[name],
    );
    return names.map((name): Change => {
      const [now, before] = [env[name], this.#variables[name]];
      if (before === undefined) delete env[name];
      else env[name] = before;
      return [`sets process.env.${name} to`, now && portable(now)];
    });
  }

  #newFiles(): Change[] {
    if (!incidents.hasWritten) return [];
    const before = this.#files;
    this.#files = new Map();
    const left = [...filesIn(TMP)].filter(([path, bytes]) => !before.get(path)?.equals(bytes));
    const changes = left.map(([path, bytes]): Change => [`leaves ${stringify(portable(path))} with`, contentOf(bytes)]);
    // Random names have no order of their own.
    const keyed = new Map(changes.map((change, at) => [`${stringify(change)} ${at}`, change]));
    return sorted([...keyed.keys()]).map((key) => keyed.get(key) as Change);
  }
}

/** A folder counts only by what it holds. */
function filesIn(folder: string, files = new Map<string, Buffer>()): Map<string, Buffer> {
  try {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) filesIn(path, files);
      else files.set(path, entry.isFile() ? readFileSync(path) : Buffer.from("<no plain file>"));
    }
  } catch {
    files.set(folder, Buffer.from("<unreadable>"));
  }
  return files;
}

function contentOf(bytes: Buffer): string {
  return bytes.length <= MIB && isUtf8(bytes) ? portable(bytes.toString()) : hashOf(bytes);
}

/** Without the folder's own path, and the six random characters that `mkdtemp` adds to a name. */
function portable(text: string): string {
  let rest = text;
  for (const prefix of incidents.randomNames.toReversed()) {
    const parts = rest.split(prefix);
    rest = parts.map((part, at) => (at === 0 ? part : part.replace(/^[a-z\d]{6}(?![a-z\d])/i, "XXXXXX"))).join(prefix);
  }
  return rest.replaceAll(TMP, "$TMPDIR");
}
