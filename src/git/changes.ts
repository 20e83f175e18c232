import { cpSync } from "node:fs";
import { resolve } from "node:path";
import { ifPresent } from "../util/files.js";
import { git, records, tryGit } from "./git.js";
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
  ...["--find-renames", "--ignore-cr-at-eol", "--inter-hunk-context=0", "--src-prefix=a/", "--dst-prefix=b/"],
];
const NO_PACKAGES = ":(top,exclude,glob)**/node_modules/**";

/** How the working tree differs from a commit, untracked files included. `index` is a free path outside the repository. */
export async function changesSince({ top }: Project, commit: string, index: string): Promise<FileChange[]> {
  // In a copy of the index, untracked files can be announced, so that a plain `mv` is seen as a rename.
  const own = resolve(top, (await git(top, "rev-parse", "--git-path", "index")).trim());
  ifPresent(() => cpSync(own, index, { preserveTimestamps: true }));
  const copy = { cwd: top, index };
  await tryGit(copy, "add", "--intent-to-add", "--ignore-errors", "--", ".", NO_PACKAGES);
  const [counts, patch] = await Promise.all([
    git(copy, ...PLAIN_DIFF, "--numstat", "-z", commit, "--"),
    git(copy, ...PLAIN_DIFF, "--unified=0", "--diff-filter=MR", commit, "--"),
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
  return changes;
}

/** Every file under the project's root that git does not ignore. */
export async function filesOf({ root }: Project): Promise<Set<string>> {
  const flags = ["-z", "--cached", "--others", "--exclude-standard"];
  return new Set(records(await git(root, "ls-files", ...flags, "--", ".", NO_PACKAGES)));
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
