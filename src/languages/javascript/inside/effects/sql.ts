// The SQL that the code runs: at SQLite's bindings, and on the wire for PostgreSQL, whichever driver speaks to it.

import Module from "node:module";
import net from "node:net";
import { attempt, patch } from "../patch.js";
import { current } from "../recording.js";
import { readValue } from "../values/read-value.js";

/** The version of the protocol, with which a client's first message begins. */
const POSTGRES_3 = 0x0003_0000;
const LENGTH = 4;

const bound = new WeakMap<object, unknown[]>();

export function watchSql(): void {
  // Jest loads JavaScript itself, but leaves addons and Node's own modules to Node.
  patch(process, "dlopen", (real, [module]) => {
    const result = real();
    const { Database, Statement } = Object(Object(module).exports);
    watchSqlite(Database, Statement);
    return result;
  });
  const watchBuiltIn = (real: () => unknown, [name]: unknown[]): unknown => {
    const exports = real();
    if (name === "node:sqlite") watchSqlite(Object(exports).DatabaseSync, Object(exports).StatementSync);
    return exports;
  };
  patch(Module, "_load", watchBuiltIn);
  patch(process, "getBuiltinModule", watchBuiltIn);
  // An import goes through neither. Loading the module unasked would print a warning on some versions of Node.
  const { registerHooks } = Module as { registerHooks?: (hooks: object) => void };
  if (Module.isBuiltin("node:sqlite") && registerHooks) loadSqliteQuietly();
  watchPostgres();
}

function loadSqliteQuietly(): void {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  attempt(() => process.getBuiltinModule("node:sqlite"));
  process.emitWarning = emitWarning;
}

function watchSqlite(Database: unknown, Statement: unknown): void {
  if (typeof Database !== "function" || typeof Statement !== "function") return;
  patch(Database.prototype, "exec", (real, [text]) => {
    observe(text, []);
    return real();
  });
  patch(Statement.prototype, "bind", (real, args, self) => {
    bound.set(self as object, args);
    return real();
  });
  patch(Statement.prototype, "run get all each iterate", (real, args, self) => {
    const { source, sourceSQL, sql } = Object(self);
    const given = args.filter((arg) => typeof arg !== "function");
    observe(source ?? sourceSQL ?? sql, given.length > 0 ? given : (bound.get(self as object) ?? []));
    return real();
  });
}

function watchPostgres(): void {
  const sessions = new WeakMap<object, PostgresSession | false>();
  patch(net.Socket.prototype, "write", (real, [chunk], self) => {
    const socket = self as object;
    if (!sessions.has(socket)) {
      const isStart = Buffer.isBuffer(chunk) && chunk.length > 8 && chunk.readInt32BE(LENGTH) === POSTGRES_3;
      sessions.set(socket, isStart && new PostgresSession());
    } else attempt(() => (sessions.get(socket) || undefined)?.take(chunk as Buffer));
    return real();
  });
}

/** Reads what a client sends. Each message is a letter, a length, and then its fields. */
class PostgresSession {
  readonly #statements = new Map<string, string>();
  #unread: Buffer = Buffer.alloc(0);

  take(chunk: Buffer): void {
    this.#unread = Buffer.concat([this.#unread, chunk]);
    while (this.#unread.length > LENGTH && this.#unread.length > this.#unread.readInt32BE(1)) {
      const end = 1 + this.#unread.readInt32BE(1);
      this.#read(String.fromCharCode(this.#unread[0] ?? 0), this.#unread.subarray(1 + LENGTH, end));
      this.#unread = this.#unread.subarray(end);
    }
  }

  #read(letter: string, message: Buffer): void {
    let at = 0;
    const bytes = (length: number): Buffer => {
      at += length;
      return message.subarray(at - length, at);
    };
    const text = (): string =>
      bytes(message.indexOf(0, at) + 1 - at)
        .toString()
        .slice(0, -1);
    if (letter === "Q") observe(text(), []);
    if (letter === "P") this.#statements.set(text(), text());
    if (letter !== "B") return;
    const [, statement] = [text(), text()];
    const formats = bytes(2).readInt16BE();
    bytes(2 * formats);
    const parameters = Array.from({ length: bytes(2).readUInt16BE() }, () => {
      const length = bytes(LENGTH).readInt32BE();
      return length < 0 ? null : bytes(length);
    });
    observe(
      this.#statements.get(statement),
      parameters.map((value) => (value && !value.includes(0) ? value.toString() : value)),
    );
  }
}

function observe(statement: unknown, parameters: unknown[]): void {
  if (typeof statement !== "string") return;
  // White space outside quotes is layout.
  const sql = statement
    .replace(/('[^']*'|"[^"]*")|--[^\n]*|\s+/g, (_, quoted) => quoted ?? " ")
    .replace(/('[^']*'|"[^"]*")| *([(),]) *| +/g, (_, quoted, mark) => quoted ?? (mark === "," ? ", " : (mark ?? " ")))
    .replace(/^ |[ ;]+$/g, "");
  const name = sql.replace(/'[^']*'|\b\d+\b|\w*\d\w{7,}/g, "?");
  const isRead = /^(select|pragma|show)\b/i.test(sql);
  const read = () => readValue({ sql, parameters: parameters.flat() });
  current()?.observe("sql", name, read, isRead ? { skipsRepeats: true } : { order: "the writes" });
}
