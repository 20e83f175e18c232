import { existsSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { decodeName, encodeName } from "../util/file-names.js";
import { ifPresent } from "../util/files.js";
import { records, tryGitNow } from "./git.js";

// With these, a name that the index spells otherwise is also listed as the disk spells it.
const AS_ON_DISK = { "core.precomposeUnicode": "false", "core.ignoreCase": "false" };

/** Which files of a folder a clone would have, once they are committed. git starts at the first question, and once. */
export class CloneView {
  #listing: { paths: ReadonlySet<string> | undefined } | undefined;
  readonly #ignored = new Map<string, boolean>();
  readonly #submodules = new Map<string, CloneView>();

  constructor(readonly root: string) {}

  has(path: string): boolean {
    this.#listing ??= { paths: this.#list() };
    const { paths } = this.#listing;
    // Outside a repository, nothing is ignored.
    if (!paths || paths.has(path)) return true;
    // git lists a link or a submodule, and not what is in it.
    const folder = foldersAround(path).find((folder) => paths.has(folder));
    if (folder === undefined) return false;
    if (!existsSync(join(this.root, folder, ".git"))) return true;
    const submodule = this.#submodules.get(folder) ?? new CloneView(join(this.root, folder));
    this.#submodules.set(folder, submodule);
    return submodule.has(path.slice(folder.length + 1));
  }

  /** Whether git ignores a folder, and tracks nothing in it. The folder need not be readable. */
  ignores(folder: string): boolean {
    const input = `./${folder}\0`;
    const answer =
      this.#ignored.get(folder) ?? tryGitNow({ cwd: this.root, input }, "check-ignore", "-z", "--stdin").exit === 0;
    this.#ignored.set(folder, answer);
    return answer;
  }

  #list(): Set<string> | undefined {
    const flags = ["-z", "--cached", "--others", "--exclude-standard"];
    const { exit, stdout } = tryGitNow({ cwd: this.root, config: AS_ON_DISK }, "ls-files", ...flags);
    return exit === 0 ? new Set(records(decodeName(stdout))) : undefined;
  }
}

/** The linked worktree below `root` in which a path lies, if any. It starts no git. */
export function worktreeAround(root: string, path: string): string | undefined {
  return foldersAround(path).find((folder) => {
    const link = encodeName(join(root, folder, ".git"));
    return ifPresent(() => statSync(link))?.isFile() && /\/worktrees\/[^/]+$/.test(readFileSync(link, "utf8"));
  });
}

function foldersAround(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." || folder === "/" || folder.endsWith("..") ? [] : [folder, ...foldersAround(folder)];
}
