// Brings the working tree's changes into a checkout. They pass through git, as the checkout's other files did, so
// line endings and filters are the same on both sides.

import { copyFileSync, existsSync, lstatSync, rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { initBorrowing } from "../../git/checkouts/borrow.js";
import { plainlyIn } from "../../git/checkouts/disposable.js";
import { git, records } from "../../git/git.js";
import type { Scratch } from "../../process/scratch.js";
import { ifPresent, realPathOf, writeWithFolders } from "../../util/files.js";
import type { SideFiles } from "./side-files.js";

/** `paths` are from `source`, which is the user's top level or the repository at `nested` in it. */
export async function bringChanges(
  source: string,
  files: SideFiles,
  paths: readonly string[],
  scratch: Scratch,
  nested = "",
): Promise<void> {
  const top = join(files.top, nested);
  const kinds = [...new Set(paths.map((path) => path.replace(/\/$/, "")))].map((path) => ({
    path,
    kind: kindAt(join(source, path)),
  }));
  const ofKind = (wanted: Kind): string[] => kinds.flatMap(({ path, kind }) => (kind === wanted ? path : []));

  for (const path of ofKind("gone")) {
    files.write(join(nested, path), undefined);
    removeEmptyFolders(top, dirname(path));
  }
  if (ofKind("file").length > 0) await passThroughGit(source, top, ofKind("file"), scratch.freshFolder());
  for (const path of ofKind("repository")) {
    const [from, to] = [join(source, path), join(top, path)];
    if (kindAt(to) !== "repository") {
      files.write(join(nested, path), undefined);
      await initBorrowing(from, to);
    }
    const listed = await Promise.all([
      git(plainlyIn(from), "ls-files", "-z", "--cached", "--others", "--exclude-standard"),
      git(plainlyIn(to), "ls-files", "-z"),
    ]);
    await bringChanges(from, files, listed.flatMap(records), scratch, join(nested, path));
  }
}

type Kind = "file" | "repository" | "gone";

/** What lies behind a link is no part of the tree, and a plain folder is only the place of other changes. */
function kindAt(path: string): Kind {
  const stats = realPathOf(dirname(path)) === dirname(path) ? ifPresent(() => lstatSync(path)) : undefined;
  if (stats?.isFile() || stats?.isSymbolicLink()) return "file";
  return stats && existsSync(join(path, ".git")) ? "repository" : "gone";
}

/** The index and the objects are throwaways, so that neither repository changes. */
async function passThroughGit(source: string, top: string, paths: readonly string[], folder: string): Promise<void> {
  const here = plainlyIn(top);
  const repository = (await git(here, "rev-parse", "--absolute-git-dir")).trim();
  const [index, objects] = [join(folder, "index"), join(folder, "objects")];
  // git leaves the line endings of a file alone if the index has it with CRLF.
  ifPresent(() => copyFileSync(join(repository, "index"), index));
  writeWithFolders(join(objects, "info/alternates"), `${join(repository, "objects")}\n`);
  const input = paths.map((path) => `${path}\0`).join("");
  const config = { ...here.config, "core.safecrlf": "false", "core.splitIndex": "false", "core.compression": "0" };
  const inTree = (cwd: string, ...args: string[]): Promise<string> => {
    const env = { GIT_DIR: repository, GIT_WORK_TREE: cwd, GIT_OBJECT_DIRECTORY: objects };
    return git({ cwd, env, config, index, input }, ...args, "-z", "--stdin");
  };
  await inTree(source, "update-index", "--add", "--replace");
  await inTree(top, "checkout-index", "--force");
}

/** As git does, so that the side is what a checkout of the change would be. */
function removeEmptyFolders(top: string, path: string): void {
  try {
    for (let folder = path; folder !== "."; folder = dirname(folder)) rmdirSync(join(top, folder));
  } catch {
    // It holds other files.
  }
}
