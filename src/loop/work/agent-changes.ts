import { rmSync } from "node:fs";
import { join } from "node:path";
import { baselineAt, textAt } from "../../baseline/at-ref.js";
import type { LinkedCheckout } from "../../git/checkouts/linked.js";
import { TomlDocument } from "../../manifest/document.js";
import { artifactsOf, type Manifest, parseManifest } from "../../manifest/manifest.js";
import { OperatorFiles } from "../../manifest/operator-files.js";
import { BASELINE_FILES, fromTop, isAmong, LOCAL_STATE, MANIFEST, STATE } from "../../model/paths.js";
import { inert } from "../../text/inert.js";
import { clip } from "../../text/phrases.js";
import { titleOf } from "../goal.js";
import type { Start, WorkFiles } from "../ports.js";
import type { Installed, LoopRun } from "../state/schema.js";
import { Guards } from "./guards.js";
import { recordedProjects } from "./project-facts.js";

/** The worktree as the state machine sees it: the agent's work, apart from what installing and gating leave there. */
export class Work implements WorkFiles {
  private constructor(
    readonly worktree: LinkedCheckout,
    readonly run: LoopRun,
    readonly ground: Installed,
    readonly installedPaths: readonly string[],
    /** The fork's. The one on disk is within the agent's reach. */
    readonly manifest: Manifest | undefined,
  ) {}

  static async open(worktree: LinkedCheckout, run: LoopRun, ground: Installed): Promise<Work> {
    const text = await textAt(worktree.root, run.fork, MANIFEST);
    const manifest = text === undefined ? undefined : parseManifest(new TomlDocument(MANIFEST, text));
    return new Work(worktree, run, ground, await worktree.changed(run.fork, ground.installed), manifest);
  }

  async snapshot(): Promise<string> {
    const { worktree, run, ground, installedPaths } = this;
    const gates = [...LOCAL_STATE, ...artifactsOf(this.manifest?.probe ?? [])].map((path) => run.prefix + path);
    const apart = [...gates, ...ground.apart];
    const tree = await worktree.tree(apart);
    if (installedPaths.length === 0) return tree;
    const edited = new Set(await worktree.changed(ground.installed, tree));
    return worktree.tree([...apart, ...installedPaths.filter((path) => !edited.has(path))]);
  }

  async breach(tree: string, since: Start): Promise<string | undefined> {
    const { worktree, run } = this;
    const own = new OperatorFiles(this.manifest, await baselineAt(worktree.root, run.fork));
    const ofEveryProject = (await recordedProjects(worktree)).flatMap((project) =>
      [MANIFEST, ...BASELINE_FILES].map((path) => fromTop(run.prefix, project + path)),
    );
    const guards = new Guards(worktree, run, (path) => own.includes(path) || isAmong(path, ofEveryProject));
    return guards.breach(tree, since);
  }

  async restore(tree: string): Promise<void> {
    const { worktree, run, ground } = this;
    await worktree.restore(tree, await worktree.changed(tree, await this.snapshot()));
    // A stale build, or a source that git ignores, would let the checks pass on something that the commit lacks.
    const kept = [...ground.furnishings, ...ground.apart, run.prefix + STATE];
    for (const path of await worktree.ignored()) {
      if (isAmong(path, kept) || /(^|\/)node_modules\//.test(path)) continue;
      rmSync(join(worktree.top, path), { recursive: true, force: true });
    }
  }

  async removeAdded(before: string, after: string): Promise<string> {
    const added = await this.worktree.changed(before, after, "--diff-filter=A");
    await this.worktree.restore(before, added);
    return added.length > 0 ? this.snapshot() : after;
  }

  commit(tree: string): Promise<string> {
    const { outcome, id } = this.run;
    const subject = clip(inert(titleOf(outcome)), 72);
    const body = subject === outcome ? [] : [clip(outcome, 4000).replace(/[^\n\t]+/g, inert)];
    return this.worktree.commit(tree, `${[subject, ...body, `Vise-Loop: ${id}`].join("\n\n")}\n`);
  }
}
