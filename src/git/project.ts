import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { type Failure, forOperator, misuse, Refusal } from "../model/failure.js";
import { MANIFEST } from "../model/paths.js";
import { ifPresent } from "../util/files.js";
import { tryGit } from "./git.js";

export interface Project {
  /** The folder with vise.toml. */
  root: string;
  /** git's top level. */
  top: string;
  /** The way from `top` to `root`: empty, or ending in a slash. */
  prefix: string;
  /** The repository's info/exclude. */
  excludeFile: string;
  /** The commit when the project was found. A new repository has none. */
  head: string | undefined;
}

export async function findProject(command: string, cwd = "."): Promise<Project> {
  if (process.platform === "win32") {
    throw new Refusal("@platform", forOperator("vise does not run on Windows", "run it inside WSL"));
  }
  if (!ifPresent(() => statSync(cwd))?.isDirectory()) {
    throw misuse(command, `there is no folder "${cwd}"`, "name a folder inside the project");
  }
  // Where letter case does not matter, only the native call spells a path as the disk and git do.
  const start = realpathSync.native(cwd);
  // The top level is asked for as the way up, since its path may hold a line break.
  const question = [
    "--is-inside-work-tree",
    "--show-cdup",
    "--git-path",
    "info/exclude",
    "--verify",
    "--quiet",
    "HEAD",
  ];
  const { exit, stdout, stderr } = await tryGit({ cwd: start, blocking: true }, "rev-parse", ...question);
  const [isInside, up = "", ...rest] = stdout.split("\n").slice(0, -1);
  if (isInside !== "true") throw new Refusal("@git", noWorkTree(start, stderr));

  const top = resolve(start, up);
  const head = exit === 0 ? rest.pop() : undefined;
  let root = start;
  while (root.length > top.length && !existsSync(join(root, MANIFEST))) root = dirname(root);
  const prefix = root === top ? "" : `${relative(top, root)}/`;
  return { root, top, prefix, excludeFile: resolve(start, rest.join("\n")), head };
}

function noWorkTree(folder: string, stderr: string): Failure {
  const why = stderr.split("\n")[0] || "it is part of git's own data";
  if (stderr === "" || stderr.includes("not a git repository")) {
    const remedy = "run vise inside a git repository (`git init` makes one), or name one with -C";
    return forOperator(`${folder} is not in a git work tree (${why})`, remedy);
  }
  const trust = /^\s*(git config .*safe\.directory .*)/ms.exec(stderr)?.[1];
  const remedy = trust ? `if you trust its owner, run \`${trust}\`` : "repair the repository as git says";
  return forOperator(`git refuses the repository around ${folder} (${trust ? why : stderr})`, remedy);
}

export function requireCommit({ head }: Project): void {
  if (head) return;
  throw new Refusal("@git", forOperator("the repository has no commit yet", "make a first commit with `git commit`"));
}

/** Whether this process was started by one of the project's own probes. */
export function insideOwnProbe(root: string): boolean {
  const outer = process.env.VISE_ROOT;
  return Boolean(outer) && ifPresent(() => realpathSync.native(outer ?? "")) === root;
}
