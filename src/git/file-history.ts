import { forOperator, Refusal } from "../model/failure.js";
import { git, records } from "./git.js";
import { readObjects } from "./objects.js";

/** A file as a commit has it. The path is from git's top level. */
export interface Version {
  commit: string;
  path: string;
  bytes: Buffer;
}

/** A commit that changed a file. */
export interface Revision {
  commit: string;
  /** Absent if the commit deleted the file. */
  bytes: Buffer | undefined;
  /** The file in each parent that has it, under this name or an earlier one. */
  parents: Version[];
  /** The commit is at the edge of a shallow clone, where it seems to add every file. */
  hidesParents: boolean;
}

/** Commits are read in pages that grow to this size: most walks end at once, and a long one must not start git for each. */
const LARGEST_PAGE = 32;

/** Walks back from HEAD. The caller answers each revision with the parent to go on from. */
export async function* revisionsOf(top: string, file: string): AsyncGenerator<Revision, void, Version> {
  let from = { commit: "HEAD", path: file };
  for (let size = 1; ; size = Math.min(2 * size, LARGEST_PAGE)) {
    const { path } = from;
    const flags = [`--max-count=${size}`, "--no-show-signature", "--no-follow", "--format=%H %P", "-z"];
    const page = records(await git(top, "log", ...flags, from.commit, "--", `:(literal)${path}`)).map((record) => {
      const [commit = "", ...parents] = record.trim().split(" ");
      return { commit, parents };
    });
    if (page.length === 0) return;
    const commits = page.flatMap(({ commit, parents }) => [commit, ...parents]);
    const objects = await readObjects(top, [...new Set(commits.map((commit) => `${commit}:${path}`))]);

    for (const { commit, parents } of page) {
      const versions: Version[] = [];
      for (const parent of parents) {
        const bytes = objects.get(`${parent}:${path}`);
        const version = bytes ? { commit: parent, path, bytes } : await formerVersion(top, parent, commit, path);
        if (version) versions.push(version);
      }
      const hidesParents =
        parents.length === 0 && /^tree \w+\nparent /.test(await git(top, "cat-file", "commit", commit));
      from = yield { commit, bytes: objects.get(`${commit}:${path}`), parents: versions, hidesParents };
      // The rest of the page may be of another branch, or of another file.
      if (parents.length > 1 || from.path !== path) break;
    }
  }
}

/** The file under the name that it had in the parent, if the commit renamed it. */
async function formerVersion(top: string, parent: string, commit: string, path: string): Promise<Version | undefined> {
  if (await git(top, "ls-tree", parent, "--", `:(literal)${path}`)) {
    const cause = `git cannot read ${path} as commit ${parent} has it`;
    throw new Refusal(
      "@git",
      forOperator(cause, "run `git fsck` and repair the repository, or name a commit with --since REF"),
    );
  }
  const flags = ["-r", "-z", "--find-renames", "--name-status", "--diff-filter=R"];
  const fields = records(await git(top, "diff-tree", ...flags, parent, commit));
  const former = fields.find((_, at) => at % 3 === 1 && fields[at + 1] === path);
  if (former === undefined) return undefined;
  const [bytes] = (await readObjects(top, [`${parent}:${former}`])).values();
  return bytes && { commit: parent, path: former, bytes };
}
