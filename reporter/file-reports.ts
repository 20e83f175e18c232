import { relative } from "node:path";
import type { File, Task, Test } from "@vitest/runner";
import type { TestSpecification } from "vitest/node";
import { gistOf } from "../matchers/gist.js";
import { fileNotesOf, notesOf, titleOf, VISE_ERROR } from "../matchers/task-notes.js";
import type { FileReport, TestReport } from "../src/probes/vitest/protocol.js";
import { testsIn } from "./task-tree.js";
import { fileOf, uncaughtErrors } from "./vitest-internals.js";

/** What came of these test files. `everything` is every specification there is, to tell which files are shared. */
export function reportsOf(
  root: string,
  specifications: readonly TestSpecification[],
  everything: readonly TestSpecification[],
  lastStarted: (file: File) => string | undefined = () => undefined,
): FileReport[] {
  const projects = new Map<string, number>();
  for (const { moduleId } of everything) projects.set(moduleId, (projects.get(moduleId) ?? 0) + 1);
  return specifications.map((specification) => {
    const file = relative(root, specification.moduleId);
    const task = fileOf(specification);
    const { fault, failures } = task ? fileNotesOf(task) : {};
    return {
      file,
      project: specification.project.name,
      shared: (projects.get(specification.moduleId) ?? 0) > 1,
      problem: problemOf(task, lastStarted) ?? uncaughtInBlock(specification, task),
      fault,
      strayFailures: failures,
      tests: task ? testsIn(task).map((test) => testReport(file, test)) : [],
    };
  });
}

function problemOf(file: File | undefined, lastStarted: (file: File) => string | undefined): string | undefined {
  const state = file?.result?.state ?? file?.mode;
  if (!file || state === "run" || state === "queued") {
    const title = file && lastStarted(file);
    return `did not finish: its worker died or hung${title ? `, in or after "${title}"` : ""}`;
  }
  const error = firstError(file);
  // A file whose only probes were deleted has no tests left, and that is drift, not a failure to load.
  if (file.tasks.length > 0 || error === undefined || error.includes("No test suite found")) return undefined;
  return `failed to load: ${error}`;
}

/** An uncaught error that the worker has not traced to a test is a block's if it came during one, or if there is nothing else. */
function uncaughtInBlock({ project, moduleId }: TestSpecification, file: File | undefined): string | undefined {
  const traced = new Set(file && fileNotesOf(file).traced);
  for (const { filepath, testName, message } of uncaughtErrors(project.vitest)) {
    if (traced.has(message)) continue;
    const tests = filepath === moduleId && file ? testsIn(file) : [];
    const blocks = tests.filter((test) => notesOf(test).block);
    if (blocks.some((test) => test.name === testName) || (blocks.length > 0 && blocks.length === tests.length)) {
      return `had an uncaught error in a probe: ${gistOf(message)}`;
    }
  }
  return undefined;
}

function testReport(file: string, test: Test): TestReport {
  const { block = false, mark, attempts = [] } = notesOf(test);
  const state = test.result?.state;
  const ran = state === "pass" || state === "fail" || attempts.length > 0;
  // A test that was skipped because a hook of its suite failed has no error of its own.
  const error = firstError(test) ?? (ran || test.mode === "todo" ? undefined : inheritedError(test));
  return { title: titleOf(file, test), block, mark, ran, error, attempts };
}

function inheritedError(task: Task): string | undefined {
  return task.suite ? (firstError(task.suite) ?? inheritedError(task.suite)) : firstError(task.file);
}

function firstError({ result }: Task): string | undefined {
  const error = result?.state === "fail" ? result.errors?.find(({ name }) => name !== VISE_ERROR) : undefined;
  // Vitest's advice on timeouts is about test(), not probe().
  return error && gistOf((error.message ?? String(error)).replace(/\.?\nIf this is a long-running .*/s, ""));
}
