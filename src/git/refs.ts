import { forOperator, misuse, Refusal } from "../model/failure.js";
import { git, tryGit } from "./git.js";

/** The commit that a ref names. */
export async function resolveRef(command: string, root: string, ref: string): Promise<string> {
  const { exit, stdout, stderr } = await tryGit(
    root,
    "rev-parse",
    "--verify",
    "--quiet",
    "--end-of-options",
    `${ref}^{commit}`,
  );
  if (exit === 0 && /^[0-9a-f]+\n$/.test(stdout)) return stdout.trim();
  if (!(await isShallow(root))) {
    throw misuse(
      command,
      `git knows no commit "${ref}"${stderr && ` (${stderr.split("\n")[0]})`}`,
      "name a branch, tag or commit of this clone, or fetch it first",
    );
  }
  const remedy =
    "fetch it with `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`; in GitHub Actions, check out with fetch-depth: 0";
  throw new Refusal("@git", forOperator(`this shallow clone does not have "${ref}"`, remedy));
}

export async function isShallow(root: string): Promise<boolean> {
  return (await git(root, "rev-parse", "--is-shallow-repository")).trim() === "true";
}

export async function hasObject(root: string, object: string): Promise<boolean> {
  // With -e, git fails alike for a name that it does not know and for a repository that it cannot read.
  return /^[0-9a-f]+ \w+ \d+\n$/.test(await git({ cwd: root, input: `${object}\n` }, "cat-file", "--batch-check"));
}
