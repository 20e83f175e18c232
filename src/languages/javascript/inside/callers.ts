// Who is asking, where no scenario's context tells.

import { fileURLToPath } from "node:url";
import { isMainThread, workerData } from "node:worker_threads";
import { isAmong } from "../../../model/paths.js";
import { attempt } from "./patch.js";
import { plan } from "./plan.js";
import type { Realm } from "./realms.js";

const FRAMES = 7;

/** The files of the nearest callers, without vise's and Node's own. */
export function callingFiles(): string[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: NodeJS.CallSite[] } = {};
  Object.assign(Error, { prepareStackTrace: (_: Error, sites: NodeJS.CallSite[]) => sites, stackTraceLimit: FRAMES });
  Error.captureStackTrace(holder);
  const files = (Array.isArray(holder.stack) ? holder.stack : []).map((site) => site.getFileName() ?? "");
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return files
    .filter((file) => file !== files[0] && file !== "" && !file.startsWith("node:"))
    .map((file) => (file.startsWith("file:") ? fileURLToPath(file) : file));
}

export function isProjects(file: string): boolean {
  return isAmong(file, [plan.top]) && !/\/(node_modules|\.yarn)\/|\/\.pnp\./.test(file);
}

/** Whether a runner runs test files here. A service or a thread of the program's own does not. */
export function runsTests(realm: Realm): boolean {
  const file = comingTestFile(realm);
  if (file === process.argv[1]) return isMainThread && Boolean(process.env.NODE_TEST_CONTEXT);
  return file !== undefined || /\/mocha\//.test(process.argv[1] ?? "");
}

/**
 * The test file that this process is about to run, which its imports precede. It is empty where one process runs them
 * all, and undefined in a process that runs none.
 */
export function comingTestFile(realm: Realm): string | undefined {
  const vitest = Object(realm).__vitest_worker__ ?? Object(globalThis).__vitest_worker__;
  const jest = Object(realm)[Symbol.for("$$jest-matchers-object")];
  const named = attempt(() => vitest?.filepath ?? jest?.state.testPath ?? workerData?.options?.file);
  if (typeof named === "string") return named;
  if (process.env.NODE_TEST_CONTEXT || isProjects(process.argv[1] ?? "")) return process.argv[1];
  return /\/(mocha|tape)\b/.test(process.argv[1] ?? "") && !process.send ? "" : undefined;
}
