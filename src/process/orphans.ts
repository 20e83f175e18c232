import { appendFileSync, readFileSync, statSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TMP } from "../model/paths.js";
import { ifPresent } from "../util/files.js";
import { killGroup } from "./launcher.js";
import { processesCarrying, startTimeOf } from "./process-table.js";
import { isScratchPath, removeScratch } from "./scratch.js";

/**
 * What a run would leave behind if it were killed: its scratch folder, then one process group a line.
 * Only the holder of the run lock touches it.
 */
export class Orphans {
  readonly #path: string;
  /** A copy of the project taken during a run must not end the original's probes. */
  readonly #owner: string;

  constructor(root: string) {
    this.#path = join(root, TMP, "running");
    this.#owner = String(statSync(join(root, TMP)).ino);
  }

  cleanUpAfterKilledRun(): void {
    const [owner, scratch = "", ...groups] = ifPresent(() => readFileSync(this.#path, "utf8"))?.split("\n") ?? [];
    if (owner !== this.#owner || !isScratchPath(scratch)) return;
    const carriers = processesCarrying(scratch);
    for (const line of groups) {
      const [id, started] = line.split("\t");
      const group = Number(id);
      if (!exists(group)) continue;
      const leaderStarted = startTimeOf(group);
      // With its leader gone, the scratch path in a member's environment shows that the group is still ours.
      if (leaderStarted ? leaderStarted === started : carriers.some((member) => member.group === group))
        killGroup(group);
    }
    // The kill may have come between a probe's start and its line.
    for (const { pid, group } of carriers) if (pid === group) killGroup(group);
    removeScratch(scratch);
  }

  open(scratch: string): void {
    writeFileSync(this.#path, `${this.#owner}\n${scratch}\n`);
  }

  add(group: number): void {
    ifPresent(() => appendFileSync(this.#path, `${group}\t${startTimeOf(group) ?? ""}\n`));
  }

  close(): void {
    ifPresent(() => unlinkSync(this.#path));
  }
}

function exists(group: number): boolean {
  try {
    return group > 1 && process.kill(-group, 0);
  } catch {
    return false;
  }
}
