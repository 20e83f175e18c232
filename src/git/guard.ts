import { lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Failure, forOperator, repairable } from "../model/failure.js";
import { listOf } from "../text/phrases.js";
import { encodeName } from "../util/file-names.js";
import { ifPresent } from "../util/files.js";
import type { Project } from "./project.js";
import { changesBetween, type Snapshot, takeSnapshot, uncommitted } from "./snapshot.js";
import { stampOf } from "./stamps.js";

/** Something that ran while the tree changed, and can be run again to see whether it was the cause. */
export interface Replayable {
  id: string;
  /** What a message calls it, where it is no probe. */
  name?: string;
  replay(): Promise<unknown>;
}

/** Notices what a run does to the working tree. It looks once before and once after, however many probes run. */
export class TreeGuard {
  #last: Snapshot;

  constructor(
    readonly project: Project,
    readonly artifacts: Set<string>,
    readonly isOperatorFile: (path: string) => boolean,
    first: Snapshot,
  ) {
    this.#last = first;
  }

  get commit(): string {
    return this.#last.status.commit;
  }

  get uncommitted(): string[] {
    return this.#withoutArtifacts(uncommitted(this.project, this.#last));
  }

  /** The tracked and the uncommitted files, by their path from the project root. */
  get files(): string[] {
    const { prefix } = this.project;
    const own = this.#last.tracked.paths.filter((path) => path.startsWith(prefix));
    return [...own.map((path) => path.slice(prefix.length)), ...this.uncommitted];
  }

  isTracked(path: string): boolean {
    const { tracked, status } = this.#last;
    const fromTop = this.project.prefix + path;
    return tracked.has(fromTop) || (status.changes.get(fromTop) ?? "?") !== "?";
  }

  /** What changed since the last look. */
  async look(): Promise<string[]> {
    const before = this.#last;
    this.#last = await takeSnapshot(this.project, before);
    const changed = this.#withoutArtifacts(changesBetween(this.project, before, this.#last));
    // Which files are tracked may have changed too.
    if (changed.length > 0) this.#last = await takeSnapshot(this.project);
    return changed;
  }

  /**
   * Looks, and if anything changed, replays what ran, one by one, to find the cause. Where `bystanders` ran too,
   * such as ordinary tests, what no replay repeats was theirs to do.
   */
  async inspect(replayables: Iterable<Replayable>, { bystanders = false } = {}): Promise<Map<string, Failure>> {
    const changed = await this.look();
    const unexplained = new Set(changed);
    const faults = new Map<string, Failure>();
    for (const { id, name, replay } of replayables) {
      if (unexplained.size === 0) break;
      const before = this.#glance(changed);
      await replay();
      if (before !== undefined && before === this.#glance(changed)) continue;
      const written = await this.look();
      if (written.length === 0) continue;
      faults.set(id, this.strayWrite(written, name));
      for (const path of written) unexplained.delete(path);
    }
    // A replay may not repeat what was done to the operator's files, and that must still be told.
    const untold = faults.size === 0 && !bystanders ? changed : [...unexplained].filter(this.isOperatorFile);
    if (untold.length > 0) faults.set("working-tree", this.#treeChanged(untold));
    return faults;
  }

  /** A cheap look at the changed paths and their folders alone. Undefined where a setting changed. */
  #glance(changed: readonly string[]): string | undefined {
    if (changed.some((name) => this.#last.settings.has(name))) return undefined;
    const paths = changed.slice(0, 100).map((path) => join(this.project.root, path));
    return paths
      .map((path) => `${stampOf(path)} ${ifPresent(() => lstatSync(encodeName(dirname(path))))?.ctimeMs}`)
      .join();
  }

  #withoutArtifacts(paths: string[]): string[] {
    return paths.filter((path) => !this.artifacts.has(path) || this.isTracked(path));
  }

  strayWrite(paths: readonly string[], who = "it"): Failure {
    return this.#blame(
      paths,
      `${who} changed the working tree`,
      "undo that, then write to $VISE_TMP or an ignored path instead",
    );
  }

  #treeChanged(paths: readonly string[]): Failure {
    const remedy = "check those paths, stop whatever writes to them during a run, and run again";
    return this.#blame(paths, "the working tree changed during the run", remedy);
  }

  #blame(paths: readonly string[], what: string, remedy: string): Failure {
    const operators = paths.filter(this.isOperatorFile);
    if (operators.length === 0) return repairable(`${what}: ${listOf(paths)}`, remedy);
    return forOperator(
      `${what}: ${listOf(operators)}`,
      "ask the operator to restore those files; no run may write them",
    );
  }
}
