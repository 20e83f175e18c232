import { forOperator, misuse, Refusal } from "../model/failure.js";
import { git, tryGit } from "./git.js";

const UNSHALLOW =
  "fetch it with `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`; in GitHub Actions, check out with fetch-depth: 0";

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
  throw new Refusal("@git", forOperator(`this shallow clone does not have "${ref}"`, UNSHALLOW));
}

/** What the work tree is compared with. */
export interface Base {
  commit: string;
  /** The `main` of `main...HEAD`. Absent for a plain ref. */
  forkedFrom?: string;
}

/** A ref, or `REF...HEAD` for the commit where HEAD left REF, as in `git diff`. */
export async function resolveBase(command: string, root: string, ref: string): Promise<Base> {
  // Dots in braces are text, as in `HEAD^{/wait...}`.
  const [, left = "", dots, right] = /^(.*?)(\.{2,3})(?![^{]*\})(.*)$/s.exec(ref) ?? [];
  if (!dots) return { commit: await resolveRef(command, root, ref) };
  // git reads an empty side as HEAD, so "$UNSET...HEAD" would hold a branch to its own baseline.
  if (!left) throw misuse(command, `"${ref}" names nothing before the dots`, "name the base, as in main...HEAD");
  if (dots === "..") {
    const remedy = `write ${left}...HEAD for the commit where this branch left ${left}, or ${left} for its latest commit`;
    throw misuse(command, `"${ref}" is a range, and vise compares with one commit`, remedy);
  }
  const [theirs, head] = [await resolveRef(command, root, left), await resolveRef(command, root, "HEAD")];
  if (right && (await resolveRef(command, root, right)) !== head) {
    const cause = `vise compares the work tree, and ${right} is not checked out`;
    throw misuse(command, cause, `check it out, or write ${left}...HEAD`);
  }
  const { exit, stdout, stderr } = await tryGit(root, "merge-base", theirs, head);
  if (exit === 0) return { commit: stdout.trim(), forkedFrom: left };
  if (stderr) {
    const cause = `git cannot find where HEAD left ${left} (${stderr.split("\n")[0]})`;
    throw new Refusal("@git", forOperator(cause, "check the repository with `git fsck`"));
  }
  if (await isShallow(root)) {
    const cause = `this shallow clone does not have the commit where HEAD left ${left}`;
    throw new Refusal("@git", forOperator(cause, UNSHALLOW));
  }
  const remedy = `name the branch that this one started from, or write ${left} alone for its latest commit`;
  throw misuse(command, `${left} and HEAD have no commit in common`, remedy);
}

/** For messages. */
export function nameOfBase(ref: string, { forkedFrom }: Base): string {
  return forkedFrom ? `the merge base with ${forkedFrom}` : ref;
}

export async function isShallow(root: string): Promise<boolean> {
  return (await git(root, "rev-parse", "--is-shallow-repository")).trim() === "true";
}

export async function hasObject(root: string, object: string): Promise<boolean> {
  // With -e, git fails alike for a name that it does not know and for a repository that it cannot read.
  return /^[0-9a-f]+ \w+ \d+\n$/.test(await git({ cwd: root, input: `${object}\n` }, "cat-file", "--batch-check"));
}
