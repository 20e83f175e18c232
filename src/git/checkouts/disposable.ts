import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { type GitOptions, git, records } from "../git.js";
import { gitStatus } from "../status.js";

// Hooks are written for the user's checkout. The other settings would each let a file go unseen.
export const PLAIN_SETTINGS = {
  "core.hooksPath": "/dev/null",
  "core.fsmonitor": "false",
  "core.sparseCheckout": "false",
  "core.ignoreStat": "false",
};

/** How git is called in a work tree. If that has lost its .git, git must not go on to a repository above it. */
export function plainlyIn(top: string): GitOptions {
  return { cwd: top, config: PLAIN_SETTINGS, env: { GIT_CEILING_DIRECTORIES: dirname(top) } };
}

/**
 * A git work tree outside the user's, which vise makes and removes. It is read through an index of its own, so nothing
 * that a program in it tells git hides a file. Paths are from its top level.
 */
export abstract class DisposableCheckout {
  /** The project's folder in it. */
  readonly root: string;
  readonly #index: string;

  protected constructor(
    readonly top: string,
    readonly prefix: string,
    /** The commit that it was made from. */
    readonly base: string,
  ) {
    this.root = join(top, prefix).replace(/\/$/, "");
    this.#index = `${top}.index`;
  }

  /** Whether installing has to fetch submodules. */
  abstract readonly lacksSubmodules: boolean;

  get exists(): boolean {
    return existsSync(join(this.top, ".git"));
  }

  /** Every unignored file as a git tree, whether it is committed or not. Paths in `asInBase` count as unchanged. */
  async tree(asInBase: readonly string[] = []): Promise<string> {
    // A kill may have left the lock. The reset keeps what the index knows of unchanged files, so few are read again.
    rmSync(`${this.#index}.lock`, { force: true });
    await this.#indexed(["read-tree", "--reset", this.base]);
    const [untracked, forced] = await Promise.all([
      this.#indexed(["ls-files", "-z", "--others", "--exclude-standard", "--exclude=node_modules/"]),
      this.git("ls-files", "-z", "--cached", "--ignored", "--exclude-standard"),
    ]);
    await this.#indexed(["add", "--update"]);
    await this.#indexed(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], untracked + forced);
    await this.#onPaths(["reset", "--quiet", this.base], asInBase);
    return (await this.#indexed(["write-tree"])).trim();
  }

  /** The paths that differ between two trees. A rename is both of its paths. */
  async changed(before: string, after: string, ...filter: string[]): Promise<string[]> {
    if (before === after) return [];
    return records(await this.git("diff-tree", "-r", "-z", "--no-renames", "--name-only", ...filter, before, after));
  }

  /** Gives these paths the content that a tree has, and removes those that it lacks. `tree()` must have seen them. */
  restore(tree: string, paths: readonly string[]): Promise<void> {
    return this.#onPaths(["restore", "--staged", "--worktree", `--source=${tree}`], paths);
  }

  async filesOfBase(): Promise<string[]> {
    return records(await this.git("ls-tree", "-r", "-z", "--name-only", this.base));
  }

  /** The ignored files and folders. Those that `tree()` last took in by force are not among them. */
  async ignored(): Promise<string[]> {
    const flags = ["--ignored=matching", "--untracked-files=normal", "--ignore-submodules", "--no-renames"];
    const entries = records(await this.#indexed(["status", "--porcelain", "-z", ...flags]));
    return entries.flatMap((entry) => (entry.startsWith("!! ") ? entry.slice(3) : []));
  }

  /** The submodules that are new, or at another commit. That commit may exist nowhere but in this checkout. */
  async movedRepositories(before: string, after: string): Promise<string[]> {
    const fields = records(await this.git("diff-tree", "-r", "-z", "--no-renames", before, after));
    return fields.filter((_, at) => at % 2 === 1 && /^:\d+ 160000 /.test(fields[at - 1] ?? ""));
  }

  /** The repositories inside it that hold changes. Programs see those files, but a tree has only a commit id. */
  async editedRepositories(): Promise<string[]> {
    const { changes } = await gitStatus(this.top);
    const isNested = ([path, state]: [string, string]): boolean => path.endsWith("/") || / S.(M.|.U) /.test(state);
    return [...changes].filter(isNested).map(([path]) => path);
  }

  async remove(): Promise<void> {
    for (const path of [this.top, this.#index]) rmSync(path, { recursive: true, force: true });
  }

  protected git(...args: string[]): Promise<string> {
    return git(plainlyIn(this.top), ...args);
  }

  async #onPaths(args: string[], paths: readonly string[]): Promise<void> {
    if (paths.length === 0) return;
    const fromInput = ["--literal-pathspecs", ...args, "--pathspec-from-file=-", "--pathspec-file-nul"];
    await this.#indexed(fromInput, paths.join("\0"));
  }

  #indexed(args: string[], input = ""): Promise<string> {
    return git({ ...plainlyIn(this.top), input, index: this.#index }, ...args);
  }
}
