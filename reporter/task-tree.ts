// @vitest/runner has these too, but they come with 90 KB of printers that every run would load.

import type { Task, Test } from "@vitest/runner";

/** The task itself, and all below it. */
export function tasksIn(task: Task): Task[] {
  return task.type === "suite" ? [task, ...task.tasks.flatMap(tasksIn)] : [task];
}

export function testsIn(task: Task): Test[] {
  return tasksIn(task).filter((each) => each.type === "test");
}
