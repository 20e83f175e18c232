// What instrumented code calls. Whatever is given a value of the test's gives it back.

import type { WatchedEntry } from "../protocol.js";
import { type Call, observeCallback, observeResult, startCall, withArguments, withOutcome } from "./calls.js";
import { declare } from "./declarations.js";
import { noteEntered } from "./entered.js";
import { noteImports } from "./examples.js";
import { beginLoading, endLoading, step } from "./lifecycle.js";
import { noteNamedValue } from "./named-values.js";
import { noteOperand } from "./operands.js";
import { tick } from "./pins/clock.js";
import { plan, siteAt } from "./plan.js";
import { ran, read } from "./reach.js";
import { type Realm, tests } from "./realms.js";
import { current, state } from "./recording.js";
import { watchHandler, watchTable } from "./witnesses.js";

/** For each site, the calls that have their callee and not yet their result. */
const openCalls = new Map<string, Call[]>();

/** Whatever copies a table as it loads reads every entry, so only a test's own doing counts. */
export function readEntry(witness: string): void {
  if (state.running.length > 0 || [...openCalls.values()].some(({ length }) => length > 0)) read(witness);
}

export const api = {
  ran,
  entered: noteEntered,
  operand: noteOperand,
  watch: (table: unknown, entries: WatchedEntry[]): unknown => watchTable(table, entries, readEntry),
  handler: (given: unknown, witness: string, hasPath: boolean): unknown =>
    watchHandler(given, hasPath, () => read(witness)),

  enter(id: string, realm: Realm): void {
    tests.realm = realm;
    beginLoading(siteAt(id).file);
  },

  leave: (id: string): void => endLoading(siteAt(id).file),

  group: (id: string, args: unknown[]): unknown[] => declare("group", siteAt(id), args),
  test: (id: string, args: unknown[]): unknown[] => declare("test", siteAt(id), args),
  hook: (id: string, args: unknown[]): unknown[] => declare("hook", siteAt(id), args),

  step(id: string): void {
    const recording = current();
    if (recording) step(recording, siteAt(id));
  },

  named(place: string, read: () => unknown): void {
    if (plan.wantsValues) noteNamedValue(place, read);
  },

  /** What a module of the project's exports, or as much of it as the test imports. */
  imported<Exports>(file: string, exports: Exports): Exports {
    if (plan.wantsExamples) noteImports(file, exports);
    return exports;
  },

  /** The function of a call, or the object whose `method` it calls. */
  callee<Callee>(id: string, callee: Callee, method?: string): Callee {
    const calls = openCalls.get(id) ?? [];
    calls.push(startCall(siteAt(id), callee, method));
    openCalls.set(id, calls);
    return callee;
  },

  args(id: string, args: unknown[], isNew = false): unknown[] {
    const call = openCalls.get(id)?.at(-1);
    if (call) withArguments(call, args, isNew);
    return args;
  },

  /** Runs a call, so that what it throws is seen too. */
  call(id: string, run: () => unknown): unknown {
    try {
      return api.returned(id, run());
    } catch (thrown) {
      withOutcome(siteAt(id), openCalls.get(id)?.pop(), { thrown });
      throw thrown;
    }
  },

  returned<Result>(id: string, returned: Result): Result {
    withOutcome(siteAt(id), openCalls.get(id)?.pop(), { returned });
    return returned;
  },

  awaited<Result>(id: string, value: Result): Result {
    if (current()) tick();
    observeResult(siteAt(id), value);
    return value;
  },

  /** What an assertion is given. */
  value<Given>(id: string, value: Given): Given {
    observeResult(siteAt(id), value);
    return value;
  },

  called: (id: string, args: ArrayLike<unknown>, more: unknown[] = []): void =>
    observeCallback(siteAt(id), [...Array.from(args), ...more]),
};
