import { cpSync, existsSync, lstatSync } from "node:fs";
import { join, resolve } from "node:path";
import { forOperator, Refusal } from "../model/failure.js";
import { ifPresent, writeWithFolders } from "../util/files.js";
import { type GitOptions, git, records, tryGit } from "./git.js";
import type { Project } from "./project.js";

/** A file that differs from a commit. Paths are from git's top level. */
export interface FileChange {
  path: string;
  renamedFrom: string | undefined;
  /** The lines that are new or edited. Without it, all are. */
  lines: Set<number> | undefined;
  lostLines: boolean;
}

// Each of these overrides a setting that would change the output.
const PLAIN_DIFF = [
  ...["-c", "core.quotePath=false", "diff", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative"],
  ...["--find-renames", "--inter-hunk-context=0", "--src-prefix=a/", "--dst-prefix=b/"],
];
const ANY_ENDING = "--ignore-cr-at-eol";
const NO_PACKAGES = ":(top,exclude,glob)**/node_modules/**";
const UNTRACKED = ["-z", "--others", "--exclude-standard", "--", ".", NO_PACKAGES];

/**
 * How the working tree differs from a commit, untracked files included. `scratch` is a free path outside the repository.
 * A file in which only the line endings differ is listed only with `lineEndings`.
 */
export async function changesSince(
  { top }: Project,
  commit: string,
  scratch: string,
  { lineEndings = false } = {},
): Promise<FileChange[]> {
  const copy = await writableCopy(top, scratch);
  await distrustIndex(copy);
  const masked = await withoutMasked(copy);
  // Untracked files are announced, so that a plain `mv` is seen as a rename. Those that git rejects are listed below.
  await tryGit(copy, "add", "--intent-to-add", "--ignore-errors", "--", ".", NO_PACKAGES, ...masked);
  const [counts, patch, rejected] = await Promise.all([
    git(copy, ...PLAIN_DIFF, ...(lineEndings ? [] : [ANY_ENDING]), "--numstat", "-z", commit, "--", ...masked),
    git(copy, ...PLAIN_DIFF, ANY_ENDING, "--unified=0", "--diff-filter=MR", commit, "--", ...masked),
    git(copy, "ls-files", ...UNTRACKED, ...masked),
  ]);

  const edited = new Map(`\n${patch}`.split("\ndiff --git ").flatMap(editedLinesOf));
  const fields = records(counts).reverse();
  const changes: FileChange[] = [];
  for (let record = fields.pop(); record; record = fields.pop()) {
    const [, added, removed, named] = /^(\S+)\t(\S+)\t(.*)$/s.exec(record) ?? [];
    const [renamedFrom, path = ""] = named ? [undefined, named] : [fields.pop(), fields.pop()];
    const lines = edited.get(path) ?? (added === "0" ? new Set<number>() : undefined);
    changes.push({ path, renamedFrom, lines, lostLines: removed !== "0" });
  }
  for (const path of records(rejected))
    changes.push({ path, renamedFrom: undefined, lines: undefined, lostLines: false });
  return changes;
}

/** Every file under the project's root that git does not ignore. */
export async function filesOf({ root }: Project): Promise<Set<string>> {
  const { exit, stdout, stderr } = await tryGit(root, "ls-files", "--cached", ...UNTRACKED);
  // Of a folder that it cannot read, git only warns.
  if (exit === 0 && !stderr.includes("could not open directory")) return new Set(records(stdout));
  const remedy = "make what git names readable, or add it to .gitignore";
  throw new Refusal("@git", forOperator(`git cannot list the project's files: ${stderr}`, remedy));
}

/** Options under which git writes its index and objects into `scratch`, since `.git` may be read-only. */
async function writableCopy(top: string, scratch: string): Promise<GitOptions> {
  const paths = await git(top, "rev-parse", "--git-path", "index", "--git-path", "objects");
  const [ownIndex = "", ownObjects = ""] = paths.split("\n").map((path) => resolve(top, path));
  const [index, objects] = [join(scratch, "index"), join(scratch, "objects")];
  writeWithFolders(join(objects, "info/alternates"), `${ownObjects}\n`);
  ifPresent(() => cpSync(ownIndex, index, { preserveTimestamps: true }));
  const config = { "core.splitIndex": "false", "core.ignoreStat": "false" };
  return { cwd: top, index, config, env: { GIT_OBJECT_DIRECTORY: objects } };
}

/** git does not look at a file that is marked assume-unchanged or skip-worktree. One that is there may be edited. */
async function distrustIndex(copy: GitOptions): Promise<void> {
  const marked = records(await git(copy, "ls-files", "-v", "-z"))
    .flatMap((record) => (/^[hsS] /.test(record) ? record.slice(2) : []))
    .filter((path) => existsSync(join(copy.cwd, path)));
  if (marked.length === 0) return;
  for (const flag of ["--no-assume-unchanged", "--no-skip-worktree"]) {
    await git({ ...copy, input: `${marked.join("\0")}\0` }, "update-index", flag, "-z", "--stdin");
  }
}

/** Pathspecs that leave out what an agent's sandbox hides by mounting /dev/null on it. git takes that for a change. */
async function withoutMasked(copy: GitOptions): Promise<string[]> {
  return records(await git(copy, "ls-files", "--modified", ...UNTRACKED))
    .filter((path) => ifPresent(() => lstatSync(join(copy.cwd, path)))?.isCharacterDevice())
    .map((path) => `:(top,exclude,literal)${path}`);
}

function editedLinesOf(section: string): [path: string, lines: Set<number>][] {
  const [header = "", ...hunks] = section.split("\n@@ ");
  const name = /\n\+\+\+ ([^\t\n]+)/.exec(header)?.[1];
  if (name === undefined) return [];
  const lines = new Set<number>();
  for (const hunk of hunks) {
    const [, first, count = "1"] = /^\S+ \+(\d+)(?:,(\d+))?/.exec(hunk) ?? [];
    for (let at = 0; at < Number(count); at++) lines.add(Number(first) + at);
  }
  return [[unquoted(name).slice("b/".length), lines]];
}

/** git quotes a name as C does. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  const unescaped = (_: string, code: string): string =>
    code.length === 3
      ? String.fromCharCode(Number.parseInt(code, 8))
      : ("\x07\b\t\n\v\f\r"["abtnvfr".indexOf(code)] ?? code);
  return name.slice(1, -1).replace(/\\([0-7]{3}|.)/g, unescaped);
}
