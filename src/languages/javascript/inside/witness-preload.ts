// Loads first in each Node process that repeats compared calls or commands, to learn which witnesses they report.

import { openSync, writeSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { type WatchedEntry, WITNESS_VARIABLE, type WitnessPlan } from "../protocol.js";
import { offer, watchHandler, watchParsing, watchReads, watchTable } from "./witnesses.js";

const { top, watched, log }: WitnessPlan = JSON.parse(process.env[WITNESS_VARIABLE] ?? "");
// Taken before the guards of a call replace them.
const [descriptor, write] = [openSync(log, "a"), writeSync];
const told = new Map<number | string, number>();
/** A read while a module loads does not count, so one is told more than once. */
const MOST_READS = 100;

function report(witness: number | string): void {
  const times = told.get(witness) ?? 0;
  if (times >= (typeof witness === "number" ? 1 : MOST_READS)) return;
  told.set(witness, times + 1);
  write(descriptor, `${JSON.stringify(witness)}\n`);
}

offer(globalThis, {
  ran: report,
  entered: () => {},
  operand: () => {},
  watch: (table: unknown, entries: WatchedEntry[]) => watchTable(table, entries, report),
  handler: (given: unknown, witness: string, hasPath: boolean) => watchHandler(given, hasPath, () => report(witness)),
});
watchReads(top, watched, report);
watchParsing(globalThis, top, watched, report);
syncBuiltinESMExports();
