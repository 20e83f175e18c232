import { AsyncLocalStorage } from "node:async_hooks";
import { readFileSync } from "node:fs";
import type { Task, Test } from "@vitest/runner";
import { sequenceOptions, usedOwnExpect, vitest } from "./vitest-internals.js";

export const OUTSIDE_TEST = "vise: a baseline matcher must be called inside a test, and before that test ends";

const running = new AsyncLocalStorage<Test>();

export function hasEnded({ result }: Test): boolean {
  return result?.duration !== undefined;
}

export function mayOverlap(task: Task | undefined): boolean {
  return task !== undefined && (Boolean(task.concurrent) || mayOverlap(task.suite));
}

/** Among concurrent tests the global `expect` names whichever started last, so each is followed through its awaits. */
export function followConcurrentTests(): void {
  // The hook slows every test of the file, so a file that never says the word goes without.
  const { testPath } = vitest().expect.getState();
  const everywhere = sequenceOptions().concurrent;
  if (!everywhere && !(testPath && readFileSync(testPath, "utf8").includes("concurrent"))) return;
  vitest().aroundEach((runTest, { task }) => (mayOverlap(task) ? running.run(task, runTest) : runTest()), 0);
}

/** The test that a matcher was called from. `named` is the one that `expect` believes it to be. */
export function currentTest(named: Test | undefined): Test {
  const test = running.getStore() ?? named;
  if (!test) throw new Error(OUTSIDE_TEST);
  // Without isolation this module loads once, so only the first file has the hook above.
  if (running.getStore() || !mayOverlap(test) || usedOwnExpect(test)) return test;
  throw new Error("vise: in a concurrent test, take `expect` from the test's context: async ({ expect }) => …");
}
