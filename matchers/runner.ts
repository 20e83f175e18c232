import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import {
  type RunnerTestSuite as Suite,
  type RunnerTask as Task,
  type RunnerTestCase as Test,
  TestRunner,
} from "vitest";
import type { Stretches } from "./coverage-stretches.js";
import { progressFile, titleOf } from "./task-notes.js";
import { injectWorkerConfig } from "./vitest-internals.js";

/** Under `vise coverage`. There is one for the worker, which may run several files and share their modules. */
let stretches: Stretches | undefined;

/** `vise/runner`: the runner of the Vitest that vise's commands start. Elsewhere it is Vitest's own. */
export default class ViseRunner extends TestRunner {
  async onBeforeCollect(): Promise<void> {
    const { root = "", traces } = injectWorkerConfig() ?? {};
    if (traces) stretches ??= await (await import("./coverage-stretches.js")).Stretches.start(root, traces);
  }

  override async onBeforeRunSuite(suite: Suite): Promise<void> {
    await stretches?.atEdgeOf(suite);
    await super.onBeforeRunSuite(suite);
  }

  override async onAfterRunSuite(suite: Suite): Promise<void> {
    await stretches?.atEdgeOf(suite);
    await super.onAfterRunSuite(suite);
  }

  override async onBeforeRunTask(test: Test): Promise<void> {
    const workerConfig = injectWorkerConfig();
    if (workerConfig?.mode === "record" || workerConfig?.mode === "gate") {
      const title = titleOf(relative(workerConfig.root, test.file.filepath), test);
      // To find out who wrote to the working tree, a file is replayed without its ordinary tests.
      if (workerConfig.only && !workerConfig.only.includes(title)) test.mode = "skip";
      // Vitest reports progress late and in batches. If this test hangs or kills its worker, only the file can name it.
      writeFileSync(join(workerConfig.inbox, progressFile(test.file)), title);
    }
    await stretches?.before(test);
    await super.onBeforeRunTask(test);
  }

  override async onAfterRunTask(test: Task): Promise<void> {
    await stretches?.after(test as Test);
    super.onAfterRunTask(test);
  }
}
