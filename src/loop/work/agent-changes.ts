import { rmSync } from "node:fs";
import { join } from "node:path";
import type { DisposableCheckout } from "../../git/checkouts/disposable.js";
import { artifactsOf, type Manifest } from "../../manifest/manifest.js";
import { BASELINE_FILES, fromTop, isAmong, LOCAL_STATE, MANIFEST, STATE } from "../../model/paths.js";
import type { Start } from "../ports.js";
import type { Installed, LoopRun } from "../state/schema.js";
import { Guards } from "./guards.js";
import { manifestAt, operatorFilesAt, recordedProjects } from "./project-facts.js";

/** The agent's work in the worktree or in a clone of it, apart from what installing and gating leave there. */
export class Work {
  private constructor(
    readonly worktree: DisposableCheckout,
    readonly run: LoopRun,
    readonly ground: Installed,
    readonly installedPaths: readonly string[],
    /** The fork's. The one on disk is within the agent's reach. */
    readonly manifest: Manifest | undefined,
  ) {}

  static async open(worktree: DisposableCheckout, run: LoopRun, ground: Installed): Promise<Work> {
    const manifest = await manifestAt(worktree.root, run.fork);
    return new Work(worktree, run, ground, await worktree.changed(worktree.base, ground.installed), manifest);
  }

  /** The paths that are never part of the work. */
  get apart(): string[] {
    const gates = [...LOCAL_STATE, ...artifactsOf(this.manifest?.probe ?? [])];
    return [...gates.map((path) => this.run.prefix + path), ...this.ground.apart];
  }

  async snapshot(): Promise<string> {
    const { worktree, ground, installedPaths, apart } = this;
    const tree = await worktree.tree(apart);
    if (installedPaths.length === 0) return tree;
    const edited = new Set(await worktree.changed(ground.installed, tree));
    return worktree.tree([...apart, ...installedPaths.filter((path) => !edited.has(path))]);
  }

  async breach(tree: string, since: Start): Promise<string | undefined> {
    const { worktree, run } = this;
    const own = await operatorFilesAt(worktree.root, run.fork);
    const ofEveryProject = (await recordedProjects(worktree)).flatMap((project) =>
      [MANIFEST, ...BASELINE_FILES].map((path) => fromTop(run.prefix, project + path)),
    );
    const guards = new Guards(worktree, run, (path) => own.includes(path) || isAmong(path, ofEveryProject));
    return guards.breach(tree, since);
  }

  /** Leaves this tree and what was installed, and nothing else. Only for a worktree in which nobody has worked yet. */
  async restore(tree: string): Promise<void> {
    const { worktree, run, ground } = this;
    await worktree.restore(tree, await worktree.changed(tree, await this.snapshot()));
    const kept = [...ground.furnishings, ...ground.apart, run.prefix + STATE];
    for (const path of await worktree.ignored()) {
      if (isAmong(path, kept) || /(^|\/)node_modules\//.test(path)) continue;
      rmSync(join(worktree.top, path), { recursive: true, force: true });
    }
  }
}
