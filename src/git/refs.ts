import { forOperator, misuse, Refusal } from "../model/failure.js";
import { tryGit } from "./git.js";

/** The commit that a ref names. */
export async function resolveRef(command: string, root: string, ref: string): Promise<string> {
  const { exit, stdout } = await tryGit(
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
      `git knows no commit "${ref}"`,
      "name a branch, tag or commit of this clone, or fetch it first",
    );
  }
  const remedy =
    "fetch it with `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`; in GitHub Actions, check out with fetch-depth: 0";
  throw new Refusal("@git", forOperator(`this shallow clone does not have "${ref}"`, remedy));
}

export async function isShallow(root: string): Promise<boolean> {
  return (await tryGit(root, "rev-parse", "--is-shallow-repository")).stdout.trim() === "true";
}

export async function hasObject(root: string, object: string): Promise<boolean> {
  return (await tryGit(root, "cat-file", "-e", object)).exit === 0;
}
