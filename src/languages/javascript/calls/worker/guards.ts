// What a confined call may not do. Node's permission model would stop some of it too, but with an error that the
// program could catch, and it knows nothing of signals and sockets.

import childProcess from "node:child_process";
import dgram from "node:dgram";
import dns from "node:dns";
import fs from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import net from "node:net";
import os from "node:os";
import { dirname, isAbsolute, normalize } from "node:path";
import { fileURLToPath } from "node:url";
import v8 from "node:v8";
import threads from "node:worker_threads";
import { isAmong } from "../../../../model/paths.js";
import { clip } from "../../../../text/phrases.js";
import { realPathOf } from "../../../../util/files.js";
import { CHANNEL, type Problem } from "../protocol.js";
import { incidents, stop } from "./incidents.js";
import { filesNamedIn } from "./sql-files.js";

/** For each function of `fs`, which of its arguments it changes. */
const WRITERS: readonly [names: string, positions: number[]][] = [
  ["writeFile appendFile truncate mkdir mkdtemp mkdtempDisposable rm rmdir unlink createWriteStream", [0]],
  ["chmod lchmod chown lchown utimes lutimes", [0]],
  ["rename link", [0, 1]],
  ["symlink copyFile cp", [1]],
];
const READERS = "readFile readdir opendir stat lstat exists access readlink open createReadStream copyFile cp";
const WRITING_FLAGS = fs.constants.O_WRONLY | fs.constants.O_RDWR | fs.constants.O_CREAT | fs.constants.O_TRUNC;

export function forbidden(attempt: string): Problem {
  const remedy =
    "make it stay inside TMPDIR and its own process; if that is intended, the operator sets sandbox = false";
  return { kind: "forbidden", cause: `it tried to ${attempt}`, remedy };
}

export function confine(folder: string): void {
  guardWrites(folder);
  const ban = (owner: object, names: string | string[], attempt: string): void =>
    precede(owner, names, () => stop(forbidden(attempt)));
  ban(childProcess, "spawn spawnSync exec execSync execFile execFileSync fork", "start a process");
  ban(childProcess.ChildProcess.prototype, "spawn", "start a process");
  ban(process, "execve", "start a process");
  ban(v8, "writeHeapSnapshot", "write a heap snapshot");
  ban(process.report, "writeReport", "write a report");
  ban(threads, "Worker", "start a thread");
  ban(process, "kill _kill _debugProcess abort", "send a signal");
  ban(os, "setPriority", "change a process's priority");
  ban(net.Socket.prototype, "connect", "connect");
  ban(net.Server.prototype, "listen", "listen on a socket");
  ban(dgram.Socket.prototype, "bind connect send", "connect");
  for (const owner of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype]) {
    ban(
      owner,
      Object.keys(owner).filter((name) => /^(lookup|resolve|reverse)/.test(name)),
      "look up a host",
    );
  }
  precede(globalThis, "fetch", ([address]) => /^(data|blob):/.test(String(address)) || stop(forbidden("connect")));
}

/** For made-up inputs, whose results may be committed or shown. Call it once the imports have loaded. */
export function forbidReading(allowed: readonly string[]): void {
  precedeInFs(READERS, ([target]) => {
    const path = pathOf(target);
    if (path === undefined || normalize(path).includes("/node_modules/") || isAmong(realPathOf(path), allowed)) return;
    stop({ kind: "reads-outside", cause: "it read outside the checkout", remedy: "give it a file of the project" });
  });
}

function guardWrites(folder: string): void {
  const check = (target: unknown): void => {
    const path = pathOf(target);
    checkDescriptor(target);
    if (path === undefined) return;
    // Removing a link changes the folder that holds it, and writing to it changes its target.
    const isInside = [path, dirname(path)].every((place) => isAmong(realPathOf(place), [folder]));
    if (!isInside) stop(forbidden(`write ${clip(String(target), 200)}`));
    incidents.hasWritten = true;
  };
  for (const [names, positions] of WRITERS) precedeInFs(names, (args) => positions.map((at) => check(args[at])));
  precedeInFs("symlink", ([target]) => {
    // A link that leads upwards could be moved until it leads outside.
    if (String(target).split("/").includes("..")) stop(forbidden(`link to ${clip(String(target), 200)}`));
    if (target instanceof URL || isAbsolute(String(target))) check(target);
  });
  precedeInFs("open", ([target, flags]) => isWriting(flags) && check(target));
  precedeInFs("readFile", ([target, options]) => isWriting(Object(options).flag) && check(target));
  precedeInFs("mkdtemp mkdtempDisposable", ([prefix]) => incidents.randomNames.push(pathOf(prefix) ?? ""));
  if (isBuiltin("node:sqlite")) guardSqlite(check);
  precedeInFs("read readv readFile write writev close ftruncate", ([descriptor]) => checkDescriptor(descriptor));
  guardAttributes();
  // The permission model denies these, and nothing that a call writes has to outlast it.
  const synced = (_: unknown, done?: (error: null) => void): void => done && process.nextTick(done, null);
  Object.assign(fs, { fsync: synced, fdatasync: synced, fsyncSync: synced, fdatasyncSync: synced });
}

/** SQLite opens its files itself, unseen by the permission model too. */
function guardSqlite(check: (target: unknown) => void): void {
  const sqlite = createRequire(import.meta.url)("node:sqlite");
  const checkDatabase = (target: unknown): unknown =>
    /^(:memory:|file::memory:.*|)$/.test(String(target)) || check(target);
  const checkSql = (sql: unknown, parameters: readonly unknown[] = []): void => {
    for (const name of filesNamedIn(String(sql))) {
      if (name === "computed") stop(forbidden("open a database whose path only SQLite can work out"));
      const named = (value: unknown): unknown[] => (Object(value) === value ? Object.values(Object(value)) : [value]);
      for (const path of name === "parameter" ? parameters.flatMap(named) : [name.path]) checkDatabase(String(path));
    }
  };
  const database = sqlite.DatabaseSync.prototype;
  precede(database, "exec prepare", ([sql]) => checkSql(sql));
  precede(database, "loadExtension", () => stop(forbidden("load a native extension")));
  precede(sqlite.StatementSync.prototype, "run get all iterate", (args, self) =>
    checkSql(Object(self).sourceSQL, args),
  );
  const { createTagStore } = database;
  if (createTagStore) {
    database.createTagStore = function (this: unknown, ...args: unknown[]): object {
      const store = createTagStore.apply(this, args);
      precede(store, "run get all iterate", ([parts, ...values]) =>
        checkSql(Array.from(Object(parts)).join("?"), values),
      );
      return store;
    };
  }
  precede(sqlite, "DatabaseSync", ([target, options]) => Object(options).readOnly === true || checkDatabase(target));
  precede(sqlite, "backup", ([, target]) => check(target));
}

/** A file that is open only for reading can still be given another mode, owner or time. */
function guardAttributes(): void {
  const refuse = (): never => stop(forbidden("change an open file's attributes"));
  precedeInFs("fchmod fchown futimes", refuse);
  const { open } = fs.promises;
  fs.promises.open = async (path, flags, mode) => {
    const handle = await open(path, flags, mode);
    if (!isWriting(flags)) precede(handle, "chmod chown utimes", refuse);
    return Object.assign(handle, { sync: async () => {}, datasync: async () => {} });
  };
}

function isWriting(flags: unknown): boolean {
  return typeof flags === "number" ? (flags & WRITING_FLAGS) !== 0 : typeof flags === "string" && /[wa+]/.test(flags);
}

function checkDescriptor(descriptor: unknown): void {
  if (descriptor === CHANNEL) stop(forbidden("use a file descriptor of vise's"));
}

function pathOf(target: unknown): string | undefined {
  if (target instanceof URL) return target.protocol === "file:" ? fileURLToPath(target) : undefined;
  if (typeof target !== "string" && !(target instanceof Uint8Array)) return undefined;
  // Not normalized: a `..` after a link leads to the parent of the link's target.
  const path = Buffer.from(target).toString();
  return isAbsolute(path) ? path : `${process.cwd()}/${path}`;
}

function precedeInFs(names: string, check: (args: unknown[]) => void): void {
  const all = names.split(" ").flatMap((name) => [name, `${name}Sync`]);
  for (const owner of [fs, fs.promises]) precede(owner, all, check);
}

/** Has each of these functions, where the owner has it, run `check` first. */
function precede(owner: object, names: string | string[], check: (args: unknown[], self?: unknown) => void): void {
  const handler: ProxyHandler<() => unknown> = {
    apply(real, self, args) {
      check(args, self);
      return Reflect.apply(real, self, args);
    },
    construct(real, args, target) {
      check(args);
      return Reflect.construct(real, args, target);
    },
  };
  for (const name of typeof names === "string" ? names.split(" ") : names) {
    const real: unknown = Reflect.get(owner, name);
    if (typeof real === "function") Reflect.set(owner, name, new Proxy(real as () => unknown, handler));
  }
}
