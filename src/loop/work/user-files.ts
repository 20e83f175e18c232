// The files that go from the user's checkout into the worktree: contracts as copies, and ignored files as links.

import { copyFileSync, existsSync, mkdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { basename, dirname, relative } from "node:path";
import type { DisposableCheckout } from "../../git/checkouts/disposable.js";
import { tryGit } from "../../git/git.js";
import type { Project } from "../../git/project.js";
import { misuse } from "../../model/failure.js";
import { isAmong, isOwnState } from "../../model/paths.js";
import { entryAt, hashFile, ifPresent } from "../../util/files.js";

export interface UserFile {
  source: string;
  /** From the project's root. */
  path: string;
}

export interface Contract extends UserFile {
  hash: string;
}

/** A contract keeps its place in the repository. One from outside goes into the project's root. */
export function findContracts(names: readonly string[], cwd: string, { root, top }: Project): Contract[] {
  const contracts = new Map<string, Contract>();
  for (const name of names) {
    const source = entryAt(cwd, name);
    if (!ifPresent(() => statSync(source))?.isFile()) {
      throw misuse("loop", `the contract ${name} is not a file in ${cwd}`, "name one that exists");
    }
    const path = isAmong(source, [top]) ? relative(root, source) : basename(source);
    if (path.split("/").includes(".git") || (contracts.get(path)?.source ?? source) !== source) {
      throw misuse("loop", `the contract ${name} cannot be copied to ${path}`, "rename or move it");
    }
    contracts.set(path, { source, path, hash: hashFile(source) });
  }
  return [...contracts.values()];
}

export async function findLinks(names: readonly string[], cwd: string, { root, top }: Project): Promise<UserFile[]> {
  const links: UserFile[] = [];
  for (const name of names) {
    const source = entryAt(cwd, name);
    const path = relative(root, source);
    if (path.split("/").includes("node_modules")) {
      const cause = "node_modules is never linked: the checks would judge your checkout, and an install could empty it";
      throw misuse("loop", cause, "leave it out; dependencies are installed in the worktree");
    }
    const isIgnored = isAmong(source, [top]) && (await tryGit(top, "check-ignore", "--quiet", source)).exit === 0;
    if (!existsSync(source) || !isIgnored || isOwnState(path)) {
      throw misuse("loop", `--link ${name} is not an ignored file of this repository`, "name one, such as .env");
    }
    links.push({ source, path });
  }
  return links;
}

export function link(files: readonly UserFile[], worktree: DisposableCheckout): void {
  for (const { source, path } of files) symlinkSync(source, clearedPlace(path, worktree));
}

export function copy(files: readonly UserFile[], worktree: DisposableCheckout): void {
  for (const { source, path } of files) copyFileSync(source, clearedPlace(path, worktree));
}

function clearedPlace(path: string, { root, top }: DisposableCheckout): string {
  const place = entryAt(root, path);
  if (!isAmong(place, [top])) throw misuse("loop", `${path} is behind a link that leaves the worktree`, "move it");
  mkdirSync(dirname(place), { recursive: true });
  rmSync(place, { force: true });
  return place;
}
