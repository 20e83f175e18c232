// What goes wrong past a test's own function. Vitest blames whichever test is running by then, or none, and its config
// can drop the error. Here it is traced to the test that started the work, or to the file if an import or a suite's hook did.

import { AsyncLocalStorage, executionAsyncResource } from "node:async_hooks";
import type { File, Suite, Task, Test } from "@vitest/runner";
import type { Complaint } from "../src/probes/vitest/protocol.js";
import { gistOf } from "./gist.js";
import { type Concern, LONGEST_WAIT_MS, PendingWork } from "./pending-work.js";
import { fileNotesOf, noteOnFile, notesOf } from "./task-notes.js";
import { TestFile } from "./test-file.js";
import { aroundEachTest, currentFile, isInterceptedExit, vitest } from "./vitest-internals.js";

const origin = new AsyncLocalStorage<Test>();

const UNCAUGHT = new Map<unknown, string>([
  ["uncaughtException", "an uncaught error"],
  ["unhandledRejection", "an unhandled rejection"],
]);

interface Trace {
  strays: { owner: Test | File; kind: string; message: string }[];
  exited: Set<Test>;
  pending: PendingWork<Test | File>;
  stop(): void;
}

/** A file that fails to load runs no hook, so the worker's next file has to stop its trace. */
let latest: Trace | undefined;

/** Call it while a file is collected, before its own hooks are declared. */
export function traceStrayErrors(): void {
  latest?.stop();
  const file = currentFile();
  if (!file) return;
  aroundEachTest((runTest, test) => origin.run(test, runTest));
  latest = startTrace(file);
  // Vitest reads a hook's parameters from its text, and misreads an arrow that has lost its parentheses in the build.
  vitest().aroundAll(runTraced.bind(undefined, file, latest), 0);
}

function startTrace(file: File): Trace {
  const strays: Trace["strays"] = [];
  const exited = new Set<Test>();
  // Outside a test, only timers are followed. The pipes and sockets there are Vitest's own, or are meant to stay open.
  const pending = new PendingWork((isTimer) => origin.getStore() ?? (isTimer ? file : undefined));
  const stopWatching = watchProcess({
    onUncaught(kind, error) {
      // A callback of queueMicrotask has lost its origin by the time that Node reports it. Timers and promises have not.
      const mayBeLost = kind === UNCAUGHT.get("uncaughtException") && !("hasRef" in executionAsyncResource());
      const owner = origin.getStore() ?? (mayBeLost ? vitest().TestRunner.getCurrentTest() : undefined) ?? file;
      strays.push({ owner, kind, message: String(Object(error).message ?? error) });
      if (owner.type === "test" && isInterceptedExit(error)) exited.add(owner);
    },
    onExit() {
      const test = origin.getStore();
      // A test with a matcher may well expect the error that Vitest makes of it.
      if (test && notesOf(test).block) exited.add(test);
    },
  });
  const stop = (): void => {
    latest = undefined;
    pending.stop();
    stopWatching();
    origin.disable();
  };
  return { strays, exited, pending, stop };
}

async function runTraced(
  file: File,
  { strays: all, exited, pending, stop }: Trace,
  runSuite: () => Promise<void>,
): Promise<void> {
  let unfinished: Map<Test | File, string>;
  try {
    await runSuite();
  } finally {
    unfinished = await pending.finish(concernsIn(file));
    stop();
  }

  const strays = all.flatMap(({ owner, ...stray }) => (owner.type === "test" ? { test: owner, ...stray } : []));
  const failures = new Map<string, Complaint>();
  for (const [owner, work] of unfinished) {
    const failure = {
      cause: `it left ${work} that had not ended ${LONGEST_WAIT_MS / 1000} s after the file's last test`,
      remedy: "end that work in the probe or in afterAll, or unref it if the program need not wait for it",
    };
    // Unlike an error, this is no fault of the program. It is something more that rules 3 ask of a probe.
    const ids = owner.type === "test" ? probesOf(owner).filter((id) => TestFile.of(file).rulesOf(id) > 2) : [];
    for (const id of ids) failures.set(id, failure);
  }
  for (const { test, kind, message } of strays.toReversed()) {
    const failure = { cause: `it left ${kind}: ${gistOf(message)}`, remedy: "await that work, or handle its error" };
    for (const id of probesOf(test)) failures.set(id, failure);
  }
  for (const id of [...exited].flatMap(probesOf)) {
    failures.set(id, { cause: "it called process.exit", remedy: "probe it as a command" });
  }
  noteOnFile(file, {
    failures: [...failures].map(([id, failure]) => ({ id, kind: "failed", ...failure })),
    traced: all.map(({ message }) => message),
    fault: fileNotesOf(file).fault ?? failedHook(file) ?? strayOutsideTests(file, all),
  });
}

function concernsIn(file: File): (owner: Test | File) => Concern {
  // Any test may have left a matcher for later, and a recording must not miss it.
  const ofOrdinaryTests = TestFile.of(file).workerConfig?.mode === "record" ? "optional" : "none";
  const ofFile = hasProbes(file) ? "optional" : "none";
  return (owner) => (owner.type !== "test" ? ofFile : hasProbes(owner) ? "required" : ofOrdinaryTests);
}

function probesOf(test: Test): string[] {
  return (notesOf(test).attempts ?? []).map(({ id }) => id);
}

function hasProbes(task: Task): boolean {
  return task.type === "test" ? probesOf(task).length > 0 : task.tasks.some(hasProbes);
}

/** Node would end a program for it, whatever the probes have returned. */
function strayOutsideTests(file: File, strays: Trace["strays"]): Complaint | undefined {
  const stray = strays.find(({ owner }) => owner === file);
  if (!stray || !hasProbes(file)) return undefined;
  const cause = `an import or a suite's hook left ${stray.kind}: ${gistOf(stray.message)}`;
  return { cause, remedy: "await that work, or handle its error" };
}

/** An error of a suite whose blocks have run can only come from the hooks after them. */
function failedHook(suite: Suite): Complaint | undefined {
  const [error] = suite.result?.errors ?? [];
  if (error && ranBlock(suite)) {
    return { cause: `a hook failed after its probes: ${gistOf(String(error.message))}`, remedy: "fix that failure" };
  }
  return suite.tasks.flatMap((task) => (task.type === "suite" && failedHook(task)) || [])[0];
}

function ranBlock({ tasks }: Suite): boolean {
  return tasks.some((task) => (task.type === "suite" ? ranBlock(task) : notesOf(task).block && notesOf(task).attempts));
}

interface ProcessWatcher {
  onUncaught(kind: string, error: unknown): void;
  onExit(): void;
}

/** A listener would not do: Vitest takes any besides its own to mean that the program handles the error. So does this. */
function watchProcess({ onUncaught, onExit }: ProcessWatcher): () => void {
  const { emit, exit } = process;
  process.emit = new Proxy(emit, {
    apply(real, self, args) {
      const kind = UNCAUGHT.get(args[0]);
      if (kind && process.listenerCount(args[0]) <= 1) onUncaught(kind, args[1]);
      return Reflect.apply(real, self, args);
    },
  });
  process.exit = (code) => {
    onExit();
    return exit(code);
  };
  return (): void => void Object.assign(process, { emit, exit });
}
