// A missing baseline or a move fails many tests for one reason. Each of them still needs an error, or a JUnit report
// would show it as passed. Vitest prints equal errors once for each project, and the verdict gives the reason once.

import type { File } from "@vitest/runner";
import type { SerializedError } from "vitest/node";
import { notesOf, type TestFailure, VISE_ERROR } from "../matchers/task-notes.js";
import { sharedFailure } from "../matchers/test-failure.js";
import { type Failure, NOT_RECORDED } from "../src/model/failure.js";
import { inProject } from "../src/probes/vitest/protocol.js";
import { inert } from "../src/text/inert.js";
import { UNRECORDED } from "../src/verdict/judge.js";
import type { Judgment } from "../src/verdict/judgment.js";
import { isOnlyMoved } from "../src/verdict/move-failures.js";
import { testsIn } from "./task-tree.js";
import { replaceErrors } from "./vitest-internals.js";

/** What a test says in place of the reason. */
export function pointerTo(failure: Failure): TestFailure {
  return { message: `${isOnlyMoved(failure) ? "moved" : "not judged"}; see vise's verdict`, shared: true };
}

export function hasFailedProbe(file: File): boolean {
  return testsIn(file).some(({ result }) => result?.errors?.some(({ name }) => name === VISE_ERROR));
}

/** Rewords the errors of a file that has ended. Its worker saw only that file, and took a moved probe for a new one. */
export function pointToVerdict(file: File, failures: Judgment["failures"]): void {
  for (const test of testsIn(file)) {
    const reasons = new Map([[sharedFailure(UNRECORDED).message, UNRECORDED]]);
    for (const { id } of notesOf(test).attempts ?? []) {
      const failure = failures.get(id) ?? failures.get(inProject(id, file.projectName ?? ""));
      if (failure && isOnlyMoved(failure)) reasons.set(inert(`${id}: ${NOT_RECORDED}`), failure);
    }
    replaceErrors(test, (error) => {
      const reason = error.name === VISE_ERROR && [...reasons].find(([start]) => error.message.startsWith(start))?.[1];
      return reason ? reportedError(pointerTo(reason)) : error;
    });
  }
}

/** An error as a worker would have sent it. Vitest finds equal errors by their stacks. */
export function reportedError({ shared, ...failure }: TestFailure): SerializedError {
  return { ...failure, name: VISE_ERROR, stack: shared ? `${VISE_ERROR}: ${failure.message}` : "" };
}
