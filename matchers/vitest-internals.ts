// The running Vitest, and everything that a worker needs of it beyond its public API. When a new Vitest breaks vise,
// look here and in reporter/vitest-internals.ts first.
//
// Only types and stateless helpers come from @vitest/runner. It keeps the current test in module state, and Vitest may use another copy.

import { fileURLToPath } from "node:url";
import type { File, Test, TestArtifact } from "@vitest/runner";
import { vitestProblem } from "../src/probes/vitest/installation.js";
import type { WorkerConfig } from "../src/probes/vitest/protocol.js";
import type { Serializer } from "../src/values/serializers.js";
import type { WorkerRequest } from "./task-notes.js";

type Vitest = typeof import("vitest");

const WORKER_STATE = "__vitest_worker__";

/** The `VITEST` variable cannot tell this, because the main process and every child process have it too. */
export const inWorker = WORKER_STATE in globalThis;

// The package's main entry is also the reporter. In Vitest's main process this import would only cost time.
const loaded = inWorker ? await import("vitest") : undefined;

// `TestRunner` came with 4.1. Asking for it first spares every worker of a newer Vitest the look at its version.
const tooOld =
  loaded && !Object.hasOwn(loaded, "TestRunner") && vitestProblem(fileURLToPath(new URL(".", import.meta.url)));
if (tooOld) throw new Error(`vise: ${tooOld.cause}; ${tooOld.remedy}`);

/** The running Vitest. Any other copy of its runner would have a state of its own, and an empty one. */
export function vitest(): Vitest {
  if (!loaded) throw new Error("vise: probe() and the matchers work only in a test file that Vitest runs");
  return loaded;
}

/** The `sequence` options, which Vitest offers to no test file. */
export function sequenceOptions(): { concurrent?: boolean; shuffle?: boolean } {
  return Reflect.get(globalThis, WORKER_STATE)?.config?.sequence ?? {};
}

/** The file that is being collected or run. Vitest's API tells it only inside a test or a suite's body. */
export function currentFile(): File | undefined {
  return Reflect.get(globalThis, WORKER_STATE)?.current?.file;
}

/** The key is left out of Vitest's `ProvidedContext`, because users' own code shares that type. */
export function injectWorkerConfig(): WorkerConfig | undefined {
  return (vitest().inject as (key: string) => WorkerConfig | undefined)("vise");
}

/** Whether the test took `expect` from its context. A matcher is not told which `expect` called it. */
export function usedOwnExpect({ context }: Test): boolean {
  return Boolean(Reflect.get(context, "_local"));
}

/** Like the context's `onTestFinished`, without its timeout and the stack trace that it takes for every call. */
export function whenFinished(test: Test, handler: () => void | Promise<void>): void {
  Object.assign(test, { onFinished: [...(Reflect.get(test, "onFinished") ?? []), handler] });
}

/** Like `aroundEach`, which would also set up the test's automatic fixtures earlier and tear them down later. */
export function aroundEachTest(hook: (runTest: () => Promise<void>, test: Test) => Promise<void>): void {
  const listener = (runTest: () => Promise<void>, { task }: { task: Test }): Promise<void> => hook(runTest, task);
  // A timeout would cost two timers for each test.
  Object.assign(listener, { [Symbol.for("VITEST_AROUND_TIMEOUT")]: 0 });
  vitest().TestRunner.getCurrentSuite().on("aroundEach", listener);
}

/** Gives the current suite's tests the suite's own line. `test` takes no location, and finds one only on the stack. */
export function locateTestsAtSuite(): void {
  const { suite, tasks } = vitest().TestRunner.getCurrentSuite();
  if (suite?.location) for (const task of tasks) Object.assign(task, { location: suite.location });
}

/** The tests that `test.for` would declare here. Vitest has no other way to tell their titles. */
export function testsOfVitest(template: string, cases: readonly unknown[]): Test[] {
  const { tasks } = vitest().TestRunner.getCurrentSuite();
  const { length } = tasks;
  vitest().test.for(cases)(template, () => undefined);
  return tasks.splice(length) as Test[];
}

/** A worker has no channel to a reporter, but Vitest hands an artifact to its reporters and then back, in every pool. */
export async function askReporter<Type extends WorkerRequest["type"]>(
  test: Test,
  request: { type: Type; ids: string[] },
): Promise<Extract<WorkerRequest, { type: Type }>> {
  const answered: unknown = await vitest().recordArtifact(test, request as unknown as TestArtifact);
  test.artifacts.pop();
  return answered as Extract<WorkerRequest, { type: Type }>;
}

const BAIT = Symbol("vise");
let pluginsSeen: Serializer[] | undefined;
const spy = {
  test: (value: unknown): boolean => value === BAIT,
  serialize(_value: unknown, { plugins }: { plugins: Serializer[] }): never {
    pluginsSeen = plugins;
    throw BAIT;
  },
};

/** Prints the bait as a snapshot. `match` gets a state that has nowhere to store one, so it always throws. */
function pluginsSeenBySpy(): Serializer[] | undefined {
  pluginsSeen = undefined;
  const noState = { _resolveKey: () => ({}), _uncheckedKeys: new Set() };
  // This happens for every value, and the error's stack would be most of its cost.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    Reflect.apply(vitest().expect.getState().snapshotState.match, noState, [{ received: BAIT }]);
  } catch {}
  Error.stackTraceLimit = stackTraceLimit;
  return pluginsSeen;
}

/**
 * The serializers that the project gave Vitest, the latest first. Vitest 5 exports no way to list them, but it shows
 * the list to a serializer that it asks to print. Its own come last, from the one for React's test renderer on.
 */
export function snapshotSerializers(): Serializer[] | undefined {
  let plugins = pluginsSeenBySpy();
  if (!plugins) {
    // The spy is not on the list yet, or a later serializer took the bait.
    vitest().expect.addSnapshotSerializer(spy);
    plugins = pluginsSeenBySpy();
  }
  const builtIn = plugins?.findLastIndex((plugin) => plugin.test({ $$typeof: Symbol.for("react.test.json") })) ?? -1;
  return builtIn < 0 ? undefined : plugins?.slice(0, builtIn).filter((plugin) => plugin !== (spy as object));
}

/** Vitest turns process.exit into a plain error, which only its message tells from the program's own. */
export function isInterceptedExit(thrown: unknown): boolean {
  return String(Object(thrown).message).startsWith("process.exit unexpectedly called");
}

/** A module's text without the function that Vitest runs it in. Only coverage providers are told that offset. */
export function unwrapModule(script: string): { text: string; shift: number } {
  const shift = /^'use strict';async \([^)]*\)=>\{\{/.exec(script)?.[0].length ?? 0;
  return { text: shift > 0 ? script.slice(shift, -"\n}}".length) : script, shift };
}

/** A module's source map as a comment to end its text with. Vitest 5 keeps the map apart; Vitest 4 has it in the text. */
export function sourceMapComment(id: string): string {
  const map: unknown = Reflect.get(globalThis, WORKER_STATE)?.evaluatedModules?.getModuleById(id)?.meta?.sourceMap;
  if (typeof map !== "string") return "";
  // In pieces, or tools would take this line for the map of vise's own file.
  return ["\n//# sourceMappingURL", `data:application/json;base64,${Buffer.from(map).toString("base64")}\n`].join("=");
}
