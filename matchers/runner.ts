import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { Test } from "@vitest/runner";
import { inject, TestRunner } from "vitest";
import type { Briefing } from "../src/suite/protocol.js";
import { progressFile, titleOf } from "./task.js";

/** `vise/runner`: the runner of the Vitest that `vise record` and `vise gate` start. Elsewhere it is Vitest's own. */
export default class ViseRunner extends TestRunner {
  override async onBeforeRunTask(test: Test): Promise<void> {
    const briefing = (inject as (key: string) => Briefing | undefined)("vise");
    if (briefing?.mode === "record" || briefing?.mode === "gate") {
      const title = titleOf(relative(briefing.root, test.file.filepath), test);
      // To find out who wrote to the working tree, a file is replayed without its ordinary tests.
      if (briefing.only && !briefing.only.includes(title)) test.mode = "skip";
      // Vitest reports progress late and in batches. If this test hangs or kills its worker, only the file can name it.
      writeFileSync(join(briefing.inbox, progressFile(test.file)), title);
    }
    await super.onBeforeRunTask(test);
  }
}
