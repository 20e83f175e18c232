import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { File, Suite, Task, Test } from "@vitest/runner";
import { inject, TestRunner } from "vitest";
import type { Briefing } from "../src/suite/protocol.js";
import { notesOf, progressFile, titleOf } from "./task.js";
import type { Tracer } from "./tracer.js";

/** One for the worker, which may run several files and share their modules. */
let tracer: Tracer | undefined;

/** `vise/runner`: the runner of the Vitest that vise's commands start. Elsewhere it is Vitest's own. */
export default class ViseRunner extends TestRunner {
  /** Whether imports or a suite's hooks have run since the last test. */
  #prepared = true;

  async onBeforeCollect(): Promise<void> {
    const { traces } = briefingNow() ?? {};
    if (traces) tracer ??= await (await import("./tracer.js")).Tracer.start(traces);
  }

  override async onBeforeRunSuite(suite: Suite): Promise<void> {
    // Tests that overlap could not be told apart.
    for (const task of tracer ? suite.tasks : []) task.concurrent = false;
    this.#prepared = true;
    await super.onBeforeRunSuite(suite);
  }

  override async onAfterRunSuite(suite: Suite): Promise<void> {
    this.#prepared = true;
    await super.onAfterRunSuite(suite);
  }

  override async onBeforeRunTask(test: Test): Promise<void> {
    const briefing = briefingNow();
    if (briefing?.mode === "record" || briefing?.mode === "gate") {
      const title = titleOf(relative(briefing.root, test.file.filepath), test);
      // To find out who wrote to the working tree, a file is replayed without its ordinary tests.
      if (briefing.only && !briefing.only.includes(title)) test.mode = "skip";
      // Vitest reports progress late and in batches. If this test hangs or kills its worker, only the file can name it.
      writeFileSync(join(briefing.inbox, progressFile(test.file)), title);
    }
    if (this.#prepared) await tracer?.cut(placeOf(test.file));
    this.#prepared = false;
    await super.onBeforeRunTask(test);
  }

  override async onAfterRunTask(test: Task): Promise<void> {
    const sightings = (tracer && notesOf(test as Test).sightings) ?? [];
    const probes = sightings.flatMap(({ id, kind }) => (kind === "observed" ? id : []));
    await tracer?.cut(probes.length > 0 ? { ...placeOf(test.file), probes } : undefined);
    super.onAfterRunTask(test);
  }
}

function briefingNow(): Briefing | undefined {
  return (inject as (key: string) => Briefing | undefined)("vise");
}

function placeOf({ filepath, projectName = "" }: File): { file: string; project: string } {
  return { file: relative(briefingNow()?.root ?? "", filepath), project: projectName };
}
