import { forOperator, Refusal } from "../model/failure.js";
import { listOf } from "../text/phrases.js";
import { askGit, git, gitBytes, records } from "./git.js";

/**
 * Reads files named like `HEAD:./path`, and leaves out those that do not exist. A file with a filter, as under LFS, goes
 * through it unless `isWhole` knows the stored bytes: its commit may be older than the filter.
 */
export async function readObjects(
  cwd: string,
  names: readonly string[],
  isWhole = (_name: string, _stored: Buffer): boolean => false,
): Promise<Map<string, Buffer>> {
  const objects = await readStored(cwd, names);
  const doubtful = [...objects].flatMap(([name, bytes]) => (isWhole(name, bytes) ? [] : name));
  // One call each, since with --batch git gives the size that the file had before the filter.
  for (const name of await filteredAmong(cwd, doubtful)) {
    objects.set(name, await gitBytes(cwd, "cat-file", "--filters", name));
  }
  return objects;
}

async function filteredAmong(cwd: string, names: readonly string[]): Promise<string[]> {
  if (names.length === 0) return [];
  const input = names.map((name) => `${name.slice(name.indexOf(":") + 1)}\0`).join("");
  const fields = records(await git({ cwd, input }, "check-attr", "-z", "--stdin", "filter"));
  return names.filter((_, at) => !/^(unspecified|unset)$/.test(fields[3 * at + 2] ?? ""));
}

async function readStored(cwd: string, names: readonly string[]): Promise<Map<string, Buffer>> {
  const objects = new Map<string, Buffer>();
  if (names.length === 0) return objects;
  const output = await gitBytes({ cwd, input: `${names.join("\n")}\n` }, "cat-file", "--batch");
  const missing: string[] = [];
  let offset = 0;
  for (const name of names) {
    const headerEnd = output.indexOf("\n", offset);
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)$/.exec(output.toString("utf8", offset, headerEnd)) ?? [];
    offset = headerEnd + 1;
    if (size === undefined) {
      missing.push(name);
      continue;
    }
    if (type === "blob") objects.set(name, output.subarray(offset, offset + Number(size)));
    offset += Number(size) + 1;
  }
  await refuseUnreadable(cwd, missing);
  return objects;
}

/** git says "missing" both of a path that a commit lacks and of one whose object is damaged or was never fetched. */
async function refuseUnreadable(cwd: string, missing: readonly string[]): Promise<void> {
  const names = new Set(missing);
  // Each commit with the first folder of a path, so that one call covers all blobs.
  for (const place of new Set(missing.flatMap((name) => /^[^:]+:\.\/[^/]+/.exec(name)?.[0] ?? []))) {
    const [commit = "", path = ""] = place.split(":./");
    if (!(await askGit(cwd, "rev-parse", "--verify", "--quiet", commit))) continue;
    const listed = records(await git(cwd, "ls-tree", "-r", "-z", "--name-only", commit, "--", path));
    const unreadable = listed.filter((file) => names.has(`${commit}:./${file}`));
    if (unreadable.length === 0) continue;
    const cause = `git cannot read ${listOf(unreadable)} in ${commit}`;
    throw new Refusal("@git", forOperator(cause, "run `git fsck`, and fetch the missing objects or clone again"));
  }
}
