// The functions that a test file hands to its runner. Every runner calls them, so none needs code of its own.

import { types } from "node:util";
import type { Scenario } from "../../../compare/trace.js";
import { begin, end, type Failure, settleAndEnd } from "./lifecycle.js";
import { attempt, type Callable, real, standInFor } from "./patch.js";
import { type FileSite, plan } from "./plan.js";
import { context, type Recording, state } from "./recording.js";
import { hideFromValues } from "./values/read-value.js";

interface Group {
  id: string;
  title: string;
  file: string;
  loading: Recording | undefined;
  /** How often each key has been used in it. */
  counts: Map<string, number>;
}

/** A title may hold a time or a random number, and then its place stands for it in the id. */
interface Names {
  title: string;
  key: string;
}

/** What tape, ava and Vitest give a test. */
interface Controller {
  task?: { promises?: unknown[] };
  end?(): void;
  pass?(): void;
  on?(event: string, listener: (result: { ok?: boolean; name?: string }) => void): void;
  passed?: boolean;
}

const roots = new WeakMap<object, Group>();
/** The `describe` whose function is running. */
let open: Group | undefined;

/** Gives the arguments of `describe`, `test` or a hook, with the function among them replaced. */
export function declare(role: "group" | "test" | "hook", site: FileSite, args: unknown[]): unknown[] {
  const at = args.findIndex((arg) => typeof arg === "function" || typeof Object(arg).exec === "function");
  if (at < 0) return args;
  const title = role !== "hook" && typeof args[0] === "string" ? args[0] : site.name;
  const names = { title, key: site.hasComputedTitle ? site.name : title };
  const parent = parentOf(site);
  const replace = (body: Callable): Callable =>
    role === "group" ? groupFor(body, parent, names) : scenarioFor(body, parent, { role, names, site });
  const given = args[at];
  // A macro of ava's is an object.
  return args.with(
    at,
    typeof given === "function" ? replace(given as Callable) : { ...Object(given), exec: replace(Object(given).exec) },
  );
}

function parentOf({ file }: FileSite): Group {
  const owner = context.getStore();
  const isNested = owner && owner.scenario.role !== "loading" && state.running.includes(owner);
  if (open && !isNested) return open;
  const recording = isNested ? owner : state.loading;
  // A setup file declares its hooks before any test file loads, once for each.
  if (!recording || (!isNested && !state.isLoading && recording.scenario.file !== file)) return rootOf(file, undefined);
  const { id, title, role } = recording.scenario;
  if (!roots.has(recording))
    roots.set(recording, { ...rootOf(recording.scenario.file, state.loading), id, title: isNested ? title : "" });
  return { ...(roots.get(recording) as Group), ...(role === "loading" && { loading: recording }) };
}

function rootOf(file: string, loading: Recording | undefined): Group {
  return { id: file, title: "", file, loading, counts: new Map() };
}

function childOf(parent: Group, { title, key }: Names): Group {
  const count = (parent.counts.get(key) ?? 0) + 1;
  parent.counts.set(key, count);
  const id = `${parent.id} > ${key}${count > 1 ? ` #${count}` : ""}`;
  return { ...parent, id, title: parent.title ? `${parent.title} > ${title}` : title, counts: new Map() };
}

function groupFor(body: Callable, parent: Group, names: Names): Callable {
  return standInFor(body, (real) => {
    const outer = open;
    open = childOf(parent, names);
    try {
      return parent.loading ? context.run(parent.loading, real) : real();
    } finally {
      open = outer;
    }
  });
}

function scenarioFor(
  body: Callable,
  parent: Group,
  { role, names, site }: { role: "test" | "hook"; names: Names; site: FileSite },
): Callable {
  const declared = childOf(parent, names);
  // The rows of a table share one function, and a hook runs for each test.
  let runs = 0;
  return standInFor(body, (real, args) => {
    const isShared = !parent.loading && state.loading;
    const id = `${isShared ? `${state.loading?.scenario.id} > ` : ""}${declared.id}${runs++ > 0 ? ` [${runs}]` : ""}`;
    const file = isShared ? (state.loading as Recording).scenario.file : parent.file;
    const scenario: Scenario = { id, file, line: site.file === file ? site.line : 1, title: declared.title, role };
    const doneAt = args.findLastIndex((arg, at) => isDoneCallback(arg, at, body, site));
    const controller: Controller = (attempt(() => isController(args[0]) && args[0]) || {}) as Controller;
    // A group that is declared for each row of a table has a copy of the variation in each.
    const limit = plan.originals[names.title]?.includes(`${parent.id} > `) ? plan.variations?.[names.title] : undefined;
    const isSkipped = plan.variations ? limit === undefined && !state.running.some(isTest) : !isWanted(id);
    if (role === "test" && isSkipped) return skip(controller, args[doneAt] as Callable | undefined);

    hideFromValues(controller);
    const recording = begin(scenario);
    const run = (given?: unknown[]): unknown => context.run(recording, () => real(given));
    const isOver = limit === undefined ? undefined : timeOut(recording, limit);
    if (doneAt >= 0) return untilDone(recording, run, args, doneAt, isOver);
    if (!controller.on || !controller.end) {
      const result = untilSettled(recording, run, controller);
      return isOver ? unreported(Promise.race([result, isOver]), controller) : result;
    }
    isOver?.then(() => controller.end?.());
    return untilEnded(recording, isOver ? () => survivingErrors(recording, run, controller) : run, controller);
  });
}

function isTest({ scenario }: Recording): boolean {
  return scenario.role === "test";
}

/** Settles only if the scenario had to be ended. The runner can then go on to the next. */
function timeOut(recording: Recording, milliseconds: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = real.setTimeout(() => {
      if (recording.isEnding) return;
      recording.hasTimedOut = true;
      end(recording, { error: "it does not end", isTimeout: true });
      resolve();
    }, milliseconds);
    recording.atEnd.set(timer, () => real.clearTimeout(timer));
  });
}

/** A variation's outcome is in its trace. A runner would take long to print it, and Vitest waits for its assertions. */
async function unreported(ending: Promise<unknown>, { task }: Controller): Promise<void> {
  await ending.catch(() => {});
  task?.promises?.splice(0);
}

function isWanted(id: string): boolean {
  return plan.only?.some((wanted) => wanted === id || wanted.startsWith(`${id} > `)) ?? true;
}

function skip(controller: Controller, done: Callable | undefined): void {
  // To ava, a test without an assertion has failed.
  if (!controller.on) attempt(() => controller.pass?.());
  attempt(() => (done ?? controller.end?.bind(controller))?.());
}

function isController(arg: unknown): boolean {
  return Object(arg) === arg && ["task", "plan", "diagnostic"].some((key) => key in (arg as object));
}

/** A row of a table may hold a function too, so the parameter's name has a say there. */
function isDoneCallback(arg: unknown, at: number, body: Callable, { isTable }: FileSite): boolean {
  return typeof arg === "function" && at === body.length - 1 && !("task" in arg) && !isTable;
}

function untilSettled(recording: Recording, run: () => unknown, controller: Controller): unknown {
  const verdict = (): Failure | undefined =>
    attempt(() => controller.passed) === false && controller.pass ? { error: "an assertion failed" } : undefined;
  const result = orEnd(recording, run);
  const isAsync = types.isPromise(result) || typeof attempt(() => Object(result).then) === "function";
  // A hook that the runner takes to be over at once may have been written to be.
  if (!isAsync && recording.scenario.role === "hook") {
    end(recording, undefined);
    return result;
  }
  return context
    .run(recording, () => Promise.resolve(result))
    .then(
      async (value) => {
        await settleAndEnd(recording, verdict());
        return value;
      },
      async (error) => {
        await settleAndEnd(recording, { error });
        throw error;
      },
    );
}

function untilDone(
  recording: Recording,
  run: (args: unknown[]) => unknown,
  args: unknown[],
  at: number,
  isOver: Promise<void> | undefined,
): unknown {
  isOver?.then(() => (args[at] as Callable)());
  const done = standInFor(args[at] as Callable, (real, [error]) => {
    // The runner goes on from here, and must not be taken for a part of this test.
    context.exit(() => settleAndEnd(recording, error ? { error } : undefined).then(() => real()));
  });
  return orEnd(recording, () => run(args.with(at, done)));
}

/** tape ends a test when its plan is met, and takes a promise for its end. */
function untilEnded(recording: Recording, run: () => unknown, controller: Controller): unknown {
  let failure: Failure | undefined;
  controller.on?.("result", (result) => {
    if (result.ok === false) failure ??= { error: result.name };
  });
  controller.on?.("end", () => end(recording, failure));
  return orEnd(recording, run);
}

/** tape ends its process on an error, and would take the other variations with it. */
function survivingErrors(recording: Recording, run: () => unknown, controller: Controller): unknown {
  const giveUp = (error: unknown): void => {
    if (!state.running.includes(recording)) return;
    end(recording, { error });
    controller.end?.();
  };
  process.removeAllListeners("uncaughtException").on("uncaughtException", giveUp);
  try {
    const result = run();
    return types.isPromise(result) ? result.catch(giveUp) : result;
  } catch (error) {
    return giveUp(error);
  }
}

function orEnd(recording: Recording, run: () => unknown): unknown {
  try {
    return run();
  } catch (error) {
    end(recording, { error });
    throw error;
  }
}
