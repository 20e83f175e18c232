// The SQL that the code runs: at SQLite's bindings, and on the wire for servers.

import Module from "node:module";
import { attempt, patch } from "../patch.js";
import { current } from "../recording.js";
import { readValue } from "../values/read-value.js";
import { watchWire } from "./sql-wire.js";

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
  watchWire(observe);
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
