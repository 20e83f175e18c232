import { cpSync, existsSync, lstatSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { forOperator, Refusal } from "../../model/failure.js";
import { isAmong } from "../../model/paths.js";
import { ifPresent, realPathOf } from "../../util/files.js";
import { git, records, tryGit } from "../git.js";
import type { Project } from "../project.js";
import { hasObject } from "../refs.js";
import { initBorrowing } from "./borrow.js";
import { DisposableCheckout, plainlyIn } from "./disposable.js";

/** The user's project, or another checkout. */
type CheckoutSource = Pick<Project, "top" | "prefix">;

/**
 * A repository of its own that borrows the source's objects, so the source may be read-only and never learns of it.
 * Its folder must be new, and outside the source.
 */
export class StandaloneCheckout extends DisposableCheckout {
  lacksSubmodules = false;

  /** What a fresh clone of a commit holds. */
  static ofCommit(source: CheckoutSource, commit: string, folder: string): Promise<StandaloneCheckout> {
    return StandaloneCheckout.#make(source, commit, folder, async (checkout) => {
      checkout.lacksSubmodules = !(await checkOut(source.top, checkout.base, checkout.top));
    });
  }

  /** The files that git does not ignore, byte for byte, with the same HEAD and the same changes staged. */
  static ofWorkingTree(source: CheckoutSource, folder: string): Promise<StandaloneCheckout> {
    return StandaloneCheckout.#make(source, "HEAD", folder, ({ top }) => copyWorkingTree(source.top, top));
  }

  static async #make(
    source: CheckoutSource,
    ref: string,
    folder: string,
    fill: (checkout: StandaloneCheckout) => Promise<void>,
  ): Promise<StandaloneCheckout> {
    const top = realPathOf(folder);
    // Inside, it would show in the source's status, and its programs would find the source's node_modules.
    if (isAmong(top, [source.top])) {
      const cause = `a disposable checkout cannot be made in ${top}, which is inside the repository`;
      throw new Refusal("@git", forOperator(cause, "point TMPDIR at a folder outside it"));
    }
    const base = await git(plainlyIn(source.top), "rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`);
    mkdirSync(dirname(top), { recursive: true });
    // This fails on a folder that exists, which must never be removed. The URL of a remote may hold a password.
    mkdirSync(top, { mode: 0o700 });
    const checkout = new StandaloneCheckout(top, source.prefix, base.trim());
    try {
      await fill(checkout);
      return checkout;
    } catch (error) {
      await checkout.remove();
      throw error;
    }
  }
}

/** Says whether it is complete. A submodule is left empty where the source does not have its commit. */
async function checkOut(source: string, commit: string, top: string): Promise<boolean> {
  const here = plainlyIn(top);
  await initBorrowing(source, top);
  // These would convert files as no other clone does.
  rmSync(join(top, ".git/info/attributes"), { force: true });
  await git(here, "update-ref", "--no-deref", "HEAD", commit);
  await git(here, "read-tree", "--reset", "-u", "--no-recurse-submodules", commit);
  let isComplete = true;
  for (const entry of records(await git(here, "ls-files", "-z", "--stage"))) {
    const [, nestedCommit, path] = /^160000 (\w+) 0\t(.*)$/s.exec(entry) ?? [];
    if (!nestedCommit || !path) continue;
    const nested = join(source, path);
    const isAtHand = isRepository(nested) && (await hasObject(nested, nestedCommit));
    if (!isAtHand || !(await checkOut(nested, nestedCommit, join(top, path)))) isComplete = false;
  }
  return isComplete;
}

/** Files are copied, since git would convert line endings, drop modes and trust what it was told is unchanged. */
async function copyWorkingTree(source: string, top: string): Promise<void> {
  const [there, here] = [plainlyIn(source), plainlyIn(top)];
  const [head, staged, listed] = await Promise.all([
    tryGit(there, "rev-parse", "--verify", "--quiet", "HEAD"),
    git(there, "ls-files", "-z", "--stage"),
    git(there, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--exclude=node_modules/"),
  ]);
  await initBorrowing(source, top);
  // A nested repository may have no commit yet.
  if (head.exit === 0) await git(here, "update-ref", "--no-deref", "HEAD", head.stdout.trim());
  await git({ ...here, input: staged }, "update-index", "-z", "--index-info");

  const isFolder = realFolderTest(source);
  for (const path of new Set(records(listed))) {
    const [from, to] = [join(source, path), join(top, path)];
    const stats = isFolder(dirname(path)) ? ifPresent(() => lstatSync(from)) : undefined;
    if (stats?.isFile() || stats?.isSymbolicLink()) cpSync(from, to, { verbatimSymlinks: true });
    else if (stats && isRepository(from)) await copyWorkingTree(from, to);
    else if (stats?.isDirectory()) mkdirSync(to, { recursive: true });
  }
  // Otherwise every `git status` in it would read every file.
  await git(here, "update-index", "-q", "--unmerged", "--refresh");
}

/** A tracked folder may have become a link. What is behind that is neither part of the tree nor safe to write. */
function realFolderTest(top: string): (path: string) => boolean {
  const known = new Map([[".", true]]);
  return function isFolder(path: string): boolean {
    const answer =
      known.get(path) ??
      (isFolder(dirname(path)) && ifPresent(() => lstatSync(join(top, path)))?.isDirectory() === true);
    known.set(path, answer);
    return answer;
  };
}

function isRepository(folder: string): boolean {
  return existsSync(join(folder, ".git"));
}
