import { cpSync, existsSync, lstatSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { StandaloneCheckout } from "../../git/checkouts/standalone.js";
import { fromTop } from "../../model/paths.js";
import { removeScratch } from "../../process/scratch.js";
import { keepFindings, keptFindings } from "../../scenarios/kept-findings.js";
import { hashFile, ifPresent } from "../../util/files.js";
import { type FailedInstall, install } from "../install.js";
import type { Round } from "../ports.js";
import type { InitialTree, LoopRun } from "../state/schema.js";
import type { WiringParts } from "../wiring-parts.js";
import { Work } from "../work/agent-changes.js";
import { commitMessageOf } from "../work/commit-message.js";
import { linksAmong } from "../work/project-facts.js";
import { copy, link } from "../work/user-files.js";
import { withJournalOf } from "./shared-journal.js";

interface Clone {
  checkout: StandaloneCheckout;
  /** The run as the guards see it there: the journal is new, and git may have converted a contract's line endings. */
  run: LoopRun;
  failed: FailedInstall | undefined;
}

/**
 * Runs each round in a new clone of the work, so that nothing counts which its commit lacks. No install is used twice:
 * its scripts may read any file, and the checks may write to what it made.
 */
export class CloneChecks {
  constructor(
    readonly wiring: WiringParts,
    readonly ground: InitialTree,
    /** The worktree's. */
    readonly work: Work,
  ) {}

  async round(tree: string): Promise<Round> {
    const { worktree, run, resources } = this.wiring;
    const commit = await worktree.draft(tree, commitMessageOf(run));
    try {
      const first = await this.#installedClone(commit);
      // As with a check, a failure counts only if it happens twice.
      const clone = first.failed?.ending.kind === "exited" ? await this.#installedClone(commit) : first;
      return clone.failed ? roundOf(clone.failed) : await this.#check(clone, tree);
    } finally {
      removeScratch(resources.store.cloneFolder);
    }
  }

  async #installedClone(commit: string): Promise<Clone> {
    const { worktree, run, resources } = this.wiring;
    const { cloneFolder } = resources.store;
    removeScratch(cloneFolder);
    const checkout = await StandaloneCheckout.ofCommit(worktree, commit, join(cloneFolder, basename(worktree.top)));
    const from = (root: string) => (path: string) => ({ source: join(root, path), path });
    const links = linksAmong(this.ground.apart).map((path) => fromTop(run.prefix, path));
    link(links.map(from(run.repository)), checkout);
    const paths = run.terms.contracts.map(({ path }) => path);
    const ignored = paths.filter((path) => !existsSync(join(checkout.root, path)));
    copy(ignored.map(from(worktree.root)), checkout);
    const contracts = paths.map((path) => ({ path, hash: hashFile(join(checkout.root, path)) }));
    const failed = await install(checkout, this.wiring);
    return { checkout, run: { ...run, terms: { ...run.terms, contracts }, journal: undefined }, failed };
  }

  async #check({ checkout, run }: Clone, tree: string): Promise<Round> {
    const { ground } = this;
    const work = await Work.open(checkout, run, { ...ground, installed: await checkout.tree() });
    // The work may have added an install script, which must leave the contracts and the baseline alone.
    const installed = await checkout.tree([...work.apart, ...this.work.installedPaths]);
    const byInstall = await work.breach(installed, { tree, byproducts: work.installedPaths });
    if (byInstall) return { results: [], breach: `while the work was installed, ${byInstall}` };

    const checks = this.wiring.checks(checkout, ground, work);
    const { findings } = this.wiring.run;
    if (findings) keepFindings(checkout.root, new Map(Object.entries(findings)));
    const round = await withJournalOf(this.wiring.worktree, checkout, () => checks.round());
    if (run.terms.fuzz !== undefined)
      this.wiring.run.findings = { ...findings, ...Object.fromEntries(keptFindings(checkout.root)) };
    const after = await work.snapshot();
    const added = await checkout.changed(tree, after, "--diff-filter=A");
    const breach = await work.breach(after, { tree, byproducts: [...ground.byproducts, ...added] });
    if (breach) return { ...round, breach: `while the checks ran, ${breach}` };
    const rewritten = await checkout.changed(tree, after, "--diff-filter=a");
    if (rewritten.length === 0) return round;
    // Someone may have edited the worktree meanwhile, and then the next round checks that instead.
    if ((await this.work.snapshot()) === tree) this.#copyBack(checkout, rewritten);
    return { ...round, rewrote: true };
  }

  #copyBack({ top }: StandaloneCheckout, paths: readonly string[]): void {
    for (const path of paths) {
      const [from, to] = [join(top, path), join(this.wiring.worktree.top, path)];
      rmSync(to, { force: true });
      if (ifPresent(() => lstatSync(from))?.isDirectory() === false) cpSync(from, to, { verbatimSymlinks: true });
    }
  }
}

function roundOf({ ending, summary, output }: FailedInstall): Round {
  const kind = ending.kind === "exited" ? "fail" : "inconclusive";
  return { results: [{ kind, summary: `in a fresh clone of the work, ${summary}`, errors: output }] };
}
