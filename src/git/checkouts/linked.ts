import { existsSync } from "node:fs";
import { join } from "node:path";
import { git, tryGit } from "../git.js";
import { DisposableCheckout, plainlyIn } from "./disposable.js";

interface BranchOrigin {
  /** Any folder of the user's checkout. */
  repository: string;
  prefix: string;
  /** The commit at which the branch starts. */
  fork: string;
  branch: string;
}

/** A linked worktree on a branch of the user's repository, so that what is committed in it outlives it. */
export class LinkedCheckout extends DisposableCheckout {
  readonly #repository: string;
  readonly #branch: string;

  /** It need not exist yet, or any more. */
  constructor(top: string, { repository, prefix, fork, branch }: BranchOrigin) {
    super(top, prefix, fork);
    this.#repository = repository;
    this.#branch = branch;
  }

  get lacksSubmodules(): boolean {
    return existsSync(join(this.top, ".gitmodules"));
  }

  async create(): Promise<void> {
    const inRepository = { ...plainlyIn(this.top), cwd: this.#repository };
    await git(inRepository, "worktree", "add", "--quiet", "--no-track", "-b", this.#branch, this.top, this.base);
  }

  /** Makes a tree the branch's one commit on top of the base. */
  async commit(tree: string, message: string): Promise<string> {
    const signs = (await tryGit(this.top, "config", "--type=bool", "commit.gpgSign")).stdout.trim() === "true";
    const commit = await this.draft(tree, message, ...(signs ? ["-S"] : []));
    await this.moveBranch(commit);
    return commit;
  }

  /** The commit that a tree would become. No branch holds it. */
  async draft(tree: string, message: string, ...flags: string[]): Promise<string> {
    const args = ["commit-tree", ...flags, "-p", this.base, tree];
    return (await git({ ...plainlyIn(this.top), input: message }, ...args)).trim();
  }

  /** Puts the branch at a commit and the checkout on the branch, whatever was done to either. No file changes. */
  async moveBranch(commit: string): Promise<void> {
    const ref = `refs/heads/${this.#branch}`;
    await this.git("symbolic-ref", "HEAD", ref);
    // A new index: --reset refuses a file that was marked as unchanged and then edited.
    await this.git("read-tree", commit);
    await this.git("update-ref", ref, commit);
  }

  /** The branch stays. */
  override async remove(): Promise<void> {
    // This fails where the worktree is half made or its repository is gone, and then the folder is all there is.
    if (existsSync(this.#repository)) await tryGit(this.#repository, "worktree", "remove", "-ff", this.top);
    await super.remove();
  }
}
