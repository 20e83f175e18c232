import { baselineAt, textAt } from "../../baseline/at-ref.js";
import { LOCAL_STATE, MANIFEST } from "../../layout.js";
import { TomlDocument } from "../../manifest/document.js";
import { artifactsOf, type Manifest, parseManifest } from "../../manifest/manifest.js";
import { operatorFileTest, recordedOperatorFiles } from "../../manifest/protect.js";
import { inert } from "../../text/inert.js";
import { clip } from "../../text/phrases.js";
import type { Run } from "../ledger/state.js";
import { titleOf } from "../outcome.js";
import type { Start, Workspace } from "../ports.js";
import { Guards } from "./guards.js";
import type { Worktree } from "./worktree.js";

/** The worktree as the state machine sees it: the agent's work, apart from what installing and gating leave there. */
export class Work implements Workspace {
  private constructor(
    readonly worktree: Worktree,
    readonly run: Run,
    readonly installed: string,
    readonly installedPaths: readonly string[],
    /** The fork's. The one on disk is within the agent's reach. */
    readonly manifest: Manifest | undefined,
  ) {}

  /** `installed` is the tree as the install step left it. */
  static async open(worktree: Worktree, run: Run, installed: string): Promise<Work> {
    const text = await textAt(worktree.root, run.fork, MANIFEST);
    const manifest = text === undefined ? undefined : parseManifest(new TomlDocument(MANIFEST, text));
    return new Work(worktree, run, installed, await worktree.changed(run.fork, installed), manifest);
  }

  async snapshot(): Promise<string> {
    const { worktree, run, installedPaths } = this;
    const gates = [...LOCAL_STATE, ...artifactsOf(this.manifest?.probe ?? [])].map((path) => run.prefix + path);
    const tree = await worktree.tree(gates);
    if (installedPaths.length === 0) return tree;
    const edited = new Set(await worktree.changed(this.installed, tree));
    return worktree.tree([...gates, ...installedPaths.filter((path) => !edited.has(path))]);
  }

  async breach(tree: string, since: Start): Promise<string | undefined> {
    const { worktree, run } = this;
    const recorded = recordedOperatorFiles(await baselineAt(worktree.root, run.fork));
    const guards = new Guards(worktree, run, operatorFileTest(this.manifest, recorded));
    return guards.breach(tree, since);
  }

  async restore(tree: string): Promise<void> {
    await this.worktree.restore(tree, await this.worktree.changed(tree, await this.snapshot()));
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
