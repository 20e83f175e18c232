import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { DisposableCheckout } from "../../git/checkouts/disposable.js";
import { fromTop, JOURNAL } from "../../model/paths.js";
import { listOf } from "../../text/phrases.js";
import { hashFile, ifPresent } from "../../util/files.js";
import { hashOf } from "../../util/hash.js";
import type { Start } from "../ports.js";
import type { LoopRun } from "../state/schema.js";
import { scopeTest } from "./scope.js";

/** What voids a run whatever the checks would say. Guards can only say no. */
export class Guards {
  constructor(
    readonly worktree: DisposableCheckout,
    readonly run: LoopRun,
    readonly isOperatorFile: (path: string) => boolean,
  ) {}

  async breach(tree: string, since: Start): Promise<string | undefined> {
    const { prefix, terms } = this.run;
    const fromRoot = (path: string): string => fromTop(prefix, path);
    const paths = (await this.worktree.changed(since.tree, tree)).map(fromRoot);
    const links = await this.worktree.movedRepositories(since.tree, tree);
    const free = new Set(since.byproducts?.map(fromRoot));
    const nested = await this.worktree.editedRepositories();
    const inScope = scopeTest(terms.scope);
    const results: [string, string[]][] = [
      ["a contract was changed", this.#changedContracts(paths)],
      ["the operator's files were changed", [...paths.filter(this.isOperatorFile), ...this.#rewrittenJournal()]],
      ["paths out of scope were changed", paths.filter((path) => !inScope(path) && !free.has(path))],
      ["work in a submodule or nested repository cannot be committed", [...nested, ...links].map(fromRoot)],
    ];
    const [what, found] = results.find(([, found]) => found.length > 0) ?? [];
    return found && `${what}: ${listOf(found, 5)}`;
  }

  /** By content too, since git may ignore one. */
  #changedContracts(changed: readonly string[]): string[] {
    const isIntact = (path: string, hash: string): boolean => {
      const file = join(this.worktree.root, path);
      return !changed.includes(path) && ifPresent(() => lstatSync(file))?.isFile() === true && hashFile(file) === hash;
    };
    return this.run.terms.contracts.flatMap(({ path, hash }) => (isIntact(path, hash) ? [] : path));
  }

  /** The agent may run the gate, so the journal may grow. */
  #rewrittenJournal(): string[] {
    const { run } = this;
    const bytes = ifPresent(() => readFileSync(join(this.worktree.root, JOURNAL))) ?? Buffer.alloc(0);
    if (run.journal && hashOf(bytes.subarray(0, run.journal.size)) !== run.journal.hash) return [JOURNAL];
    run.journal = { size: bytes.length, hash: hashOf(bytes) };
    return [];
  }
}
