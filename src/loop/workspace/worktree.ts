import { existsSync, rmSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { git, records, tryGit } from "../../git/git.js";
import { LOCKFILE } from "../../model/paths.js";
import type { LoopRun } from "../state/schema.js";

// Hooks are written for the user's checkout. The other settings would each let a file go unseen.
const PLAIN_GIT = ["hooksPath=/dev/null", "fsmonitor=false", "sparseCheckout=false", "ignoreStat=false"].flatMap(
  (setting) => ["-c", `core.${setting}`],
);

/** A run's linked worktree. It is read through an index of its own, so nothing that the agent tells git hides a file. */
export class Worktree {
  /** The project's folder in it. */
  readonly root: string;
  readonly #index: string;

  constructor(
    readonly top: string,
    readonly run: Pick<LoopRun, "repository" | "prefix" | "fork" | "branch">,
  ) {
    this.root = join(top, run.prefix).replace(/\/$/, "");
    this.#index = `${top}.index`;
  }

  get exists(): boolean {
    return existsSync(join(this.top, ".git"));
  }

  async create(): Promise<void> {
    const { repository, branch, fork } = this.run;
    await this.#git(["worktree", "add", "--quiet", "--no-track", "-b", branch, this.top, fork], { cwd: repository });
  }

  /** Every unignored file as a git tree, whether the agent committed it or not. Paths in `asForked` count as unchanged. */
  async tree(asForked: readonly string[] = []): Promise<string> {
    // A kill may have left the lock. The reset keeps what the index knows of unchanged files, so few are read again.
    rmSync(`${this.#index}.lock`, { force: true });
    await this.#indexed(["read-tree", "--reset", this.run.fork]);
    const [untracked, forced] = await Promise.all([
      this.#indexed(["ls-files", "-z", "--others", "--exclude-standard", "--exclude=node_modules/"]),
      this.#git(["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]),
    ]);
    await this.#indexed(["add", "--update"]);
    await this.#indexed(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], untracked + forced);
    await this.#onPaths(["reset", "--quiet", this.run.fork], asForked);
    return (await this.#indexed(["write-tree"])).trim();
  }

  /** The paths that differ between two trees, from the top level. A rename is both of its paths. */
  async changed(before: string, after: string, ...filter: string[]): Promise<string[]> {
    if (before === after) return [];
    return records(await this.#git(["diff-tree", "-r", "-z", "--no-renames", "--name-only", ...filter, before, after]));
  }

  /** The ignored files and folders, from the top level. Those that `tree` last took in by force are not among them. */
  async ignored(): Promise<string[]> {
    const flags = ["--ignored=matching", "--untracked-files=normal", "--ignore-submodules", "--no-renames"];
    const entries = records(await this.#indexed(["status", "--porcelain", "-z", ...flags]));
    return entries.flatMap((entry) => (entry.startsWith("!! ") ? entry.slice(3) : []));
  }

  /** The folders in which the fork has a baseline, each as a prefix from the top level. */
  async projects(): Promise<string[]> {
    const paths = records(await this.#git(["ls-tree", "-r", "-z", "--name-only", this.run.fork]));
    return paths.flatMap((path) => (posix.basename(path) === LOCKFILE ? path.slice(0, -LOCKFILE.length) : []));
  }

  /** The submodules that are new, or at another commit. That commit may exist nowhere but in this worktree. */
  async movedRepositories(before: string, after: string): Promise<string[]> {
    const fields = records(await this.#git(["diff-tree", "-r", "-z", "--no-renames", before, after]));
    return fields.filter((_, at) => at % 2 === 1 && /^:\d+ 160000 /.test(fields[at - 1] ?? ""));
  }

  /** Gives these paths the content that a tree has, and removes those that it lacks. They must have been seen by `tree`. */
  restore(tree: string, paths: readonly string[]): Promise<void> {
    return this.#onPaths(["restore", "--staged", "--worktree", `--source=${tree}`], paths);
  }

  async commit(tree: string, message: string): Promise<string> {
    const signs = (await tryGit(this.top, "config", "--type=bool", "commit.gpgSign")).stdout.trim() === "true";
    const args = ["commit-tree", ...(signs ? ["-S"] : []), "-p", this.run.fork, tree];
    const commit = (await this.#git(args, { input: message })).trim();
    await this.moveBranch(commit);
    return commit;
  }

  /** Puts the branch at a commit and the worktree on the branch, whatever the agent did to either. No file changes. */
  async moveBranch(commit: string): Promise<void> {
    const ref = `refs/heads/${this.run.branch}`;
    await this.#git(["symbolic-ref", "HEAD", ref]);
    await this.#git(["read-tree", "--reset", commit]);
    await this.#git(["update-ref", ref, commit]);
  }

  async remove(): Promise<void> {
    // This fails where the worktree is half made or its repository is gone, and then the folder is all there is.
    await tryGit(existsSync(this.run.repository) ? this.run.repository : "/", "worktree", "remove", "-ff", this.top);
    for (const path of [this.top, this.#index]) rmSync(path, { recursive: true, force: true });
  }

  async #onPaths(args: string[], paths: readonly string[]): Promise<void> {
    if (paths.length === 0) return;
    await this.#indexed(
      ["--literal-pathspecs", ...args, "--pathspec-from-file=-", "--pathspec-file-nul"],
      paths.join("\0"),
    );
  }

  #indexed(args: string[], input = ""): Promise<string> {
    return this.#git(args, { input, index: this.#index });
  }

  #git(args: string[], { cwd = this.top, input = "", index = "" } = {}): Promise<string> {
    // If the worktree has lost its .git, git must not go on to a repository above it.
    const env = { GIT_CEILING_DIRECTORIES: dirname(this.top) };
    return git({ cwd, env, input, ...(index && { index }) }, ...PLAIN_GIT, ...args);
  }
}
