import { relative } from "node:path";
import type { File, Suite, Task, Test } from "@vitest/runner";
import type { Traces } from "../src/probes/vitest/protocol.js";
import { notesOf } from "./task-notes.js";
import { Tracer } from "./tracer.js";
import { sequenceOptions } from "./vitest-internals.js";

/** Decides where a traced run is cut, so that a probe is never credited with what an ordinary test or a hook ran. */
export class Stretches {
  /** What has run since the last cut: imports and suites' hooks, or these tests. */
  #open: "preparation" | Test[] = "preparation";
  /** The blocks that the next block follows at once. A cut costs milliseconds, so they need none. */
  readonly #joined = new WeakSet<Task>();

  private constructor(
    readonly root: string,
    readonly traces: Traces,
    readonly tracer: Tracer,
  ) {}

  static async start(root: string, traces: Traces): Promise<Stretches> {
    return new Stretches(root, traces, await Tracer.start(traces.folder));
  }

  async atEdgeOf({ tasks, file, shuffle }: Suite): Promise<void> {
    await this.#closeTests(file);
    this.#open = "preparation";
    const isShuffled = shuffle || sequenceOptions().shuffle;
    for (const [at, task] of tasks.entries()) {
      // Tests that overlap could not be told apart.
      task.concurrent = false;
      if (!this.traces.apart && !isShuffled && isBlock(task) && isBlock(tasks[at + 1])) this.#joined.add(task);
    }
  }

  async before(test: Test): Promise<void> {
    if (test.mode === "skip" || test.mode === "todo") return;
    if (this.#open === "preparation") {
      await this.tracer.cut(this.#placeOf(test.file));
      this.#open = [];
    }
    // Vitest does not announce the end of a test that skips itself.
    const last = this.#open.at(-1);
    if (last && !this.#joined.has(last)) await this.#closeTests(test.file);
    this.#open.push(test);
  }

  async after(test: Test): Promise<void> {
    if (!this.#joined.has(test)) await this.#closeTests(test.file);
  }

  async #closeTests(file: File): Promise<void> {
    const tests = this.#open === "preparation" ? [] : this.#open.splice(0);
    if (tests.length === 0) return;
    const attempts = tests.flatMap((test) => notesOf(test).attempts ?? []);
    const probes = attempts.flatMap(({ id, kind }) => (kind === "observed" ? id : []));
    await this.tracer.cut(probes.length > 0 ? { ...this.#placeOf(file), probes } : undefined);
  }

  #placeOf({ filepath, projectName = "" }: File): { file: string; project: string } {
    return { file: relative(this.root, filepath), project: projectName };
  }
}

function isBlock(task: Task | undefined): boolean {
  return task?.type === "test" && task.mode === "run" && notesOf(task).block === true;
}
