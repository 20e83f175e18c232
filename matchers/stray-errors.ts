// What goes wrong past a test's own function. Vitest blames whichever test is running by then, or none, and its config
// can drop the error. Here it is traced to the test that started the work.

import { AsyncLocalStorage } from "node:async_hooks";
import type { File, Suite, Test } from "@vitest/runner";
import type { Complaint } from "../src/probes/vitest/protocol.js";
import { gistOf } from "./gist.js";
import { PendingWork } from "./pending-work.js";
import { fileNotesOf, noteOnFile, notesOf } from "./task-notes.js";
import { TestFile } from "./test-file.js";
import { aroundEachTest, currentFile, isInterceptedExit, vitest } from "./vitest-internals.js";

const origin = new AsyncLocalStorage<Test>();

const UNCAUGHT = new Map<unknown, string>([
  ["uncaughtException", "an uncaught error"],
  ["unhandledRejection", "an unhandled rejection"],
]);

/** Call it while a file is collected, before its own hooks are declared. */
export function traceStrayErrors(): void {
  const file = currentFile();
  if (!file) return;
  const { recorded } = TestFile.of(file);
  if (recorded.size > 0 && [...recorded.values()].every(({ rules }) => rules === 1)) return;
  aroundEachTest((runTest, test) => origin.run(test, runTest));
  // Vitest reads a hook's parameters from its text, and misreads an arrow that has lost its parentheses in the build.
  vitest().aroundAll(runTraced.bind(undefined, file), 0);
}

async function runTraced(file: File, runSuite: () => Promise<void>): Promise<void> {
  const strays: { test: Test; kind: string; message: string }[] = [];
  const exited = new Set<Test>();
  const pending = new PendingWork(() => origin.getStore());
  const stopWatching = watchProcess({
    onUncaught(kind, error) {
      // A callback of queueMicrotask has lost its origin by the time that Node reports it.
      const test = origin.getStore() ?? vitest().TestRunner.getCurrentTest();
      if (test) strays.push({ test, kind, message: String(Object(error).message ?? error) });
      if (test && isInterceptedExit(error)) exited.add(test);
    },
    onExit() {
      const test = origin.getStore();
      // A test with a matcher may well expect the error that Vitest makes of it.
      if (test && notesOf(test).block) exited.add(test);
    },
  });
  try {
    await runSuite();
  } finally {
    // Any test may have left a matcher for later, and a recording must not miss it.
    const isRecording = TestFile.of(file).workerConfig?.mode === "record";
    await pending.finish((test) => isRecording || tracedProbes(test).length > 0);
    stopWatching();
    origin.disable();
  }

  const failures = new Map<string, Complaint>();
  for (const { test, kind, message } of strays.toReversed()) {
    const failure = { cause: `it left ${kind}: ${gistOf(message)}`, remedy: "await that work, or handle its error" };
    for (const id of tracedProbes(test)) failures.set(id, failure);
  }
  for (const id of [...exited].flatMap(tracedProbes)) {
    failures.set(id, { cause: "it called process.exit", remedy: "probe it as a command" });
  }
  const isSettled = (test: Test): boolean => !notesOf(test).attempts || tracedProbes(test).length > 0;
  noteOnFile(file, {
    failures: [...failures].map(([id, failure]) => ({ id, kind: "failed", ...failure })),
    traced: strays.filter(({ test }) => isSettled(test)).map(({ message }) => message),
    fault: fileNotesOf(file).fault ?? failedHook(file),
  });
}

/** The ids of a test's probes, without those that are replayed under rules 1. */
function tracedProbes(test: Test): string[] {
  const file = TestFile.of(test.file);
  return (notesOf(test).attempts ?? []).map(({ id }) => id).filter((id) => file.rulesOf(id) > 1);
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
