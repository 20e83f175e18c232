import { git, records, tryGit } from "../git/git.js";
import { ATTRIBUTES, BLOBS, LOCKFILE, MANIFEST } from "../model/paths.js";
import { listOf } from "../text/phrases.js";
import { hashOf } from "../util/hash.js";
import { blobPath } from "./blobs.js";

/** A path that `git add` would leave out, and the rule that says so. */
export interface Ignored {
  path: string;
  /** The file with the rule, from git's top level if it is in the work tree. */
  source: string;
  line: string;
  pattern: string;
}

/** Which of the project's paths git would not add, whether or not they exist yet. */
export async function ignoredAmong(root: string, paths: readonly string[]): Promise<Ignored[]> {
  const input = paths.map((path) => `${path}\0`).join("");
  // With the index, git would compare every path with every tracked file.
  const { stdout } = await tryGit({ cwd: root, input }, "check-ignore", "--no-index", "--verbose", "-z", "--stdin");
  const fields = records(stdout);
  const matches: Ignored[] = [];
  for (let at = 0; at < fields.length; at += 4) {
    const [source = "", line = "", pattern = "", path = ""] = fields.slice(at, at + 4);
    if (!pattern.startsWith("!")) matches.push({ path, source, line, pattern });
  }
  // No rule affects a tracked file. But a rule that covers tracked blobs will also cover the next ones.
  const files = matches.map(({ path }) => path).filter((path) => placeOf(path) !== BLOBS);
  const tracked = files.length > 0 ? records(await git(root, "ls-files", "-z", "--", ...files)) : [];
  return matches.filter(({ path }) => !tracked.includes(path));
}

/** What a clone needs in order to gate. The blob of empty output stands for those that are not recorded yet. */
export function pathsToCommit(blobs: Iterable<string> = []): string[] {
  return [MANIFEST, LOCKFILE, ATTRIBUTES, ...[hashOf(""), ...blobs].map(blobPath)];
}

/** Why a commit would lack part of the baseline, if it would. */
export async function ignoredBaseline(
  root: string,
  blobs?: Iterable<string>,
): Promise<{ cause: string; remedy: string } | undefined> {
  const ignored = await ignoredAmong(root, pathsToCommit(blobs));
  if (ignored.length === 0) return undefined;
  const places = new Set(ignored.map(({ path }) => placeOf(path)));
  const rules = new Set(ignored.map(({ source, line, pattern }) => `"${pattern}" at ${source}:${line}`));
  return {
    cause: `git ignores ${listOf([...places], 4)} (${listOf([...rules], 2)}), so a clone could not gate`,
    remedy: "change that rule, or run `vise init` to add exceptions to .gitignore",
  };
}

/** The blobs count as one place. */
export function placeOf(path: string): string {
  return path.startsWith(`${BLOBS}/`) ? BLOBS : path;
}
