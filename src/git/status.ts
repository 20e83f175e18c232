import { decodeName } from "../util/file-names.js";
import { type GitOptions, gitBytes, records } from "./git.js";

export interface GitStatus {
  commit: string;
  branch: string;
  /** What differs from HEAD, from the top level: each path with git's state for it, "?" when it is untracked. */
  changes: Map<string, string>;
}

/** How many fields come before the path in each kind of porcelain v2 record. */
const FIELDS_BEFORE_PATH: Readonly<Record<string, number>> = { "1": 8, u: 10, "?": 1 };

export async function gitStatus(top: string, how: Pick<GitOptions, "config" | "blocking"> = {}): Promise<GitStatus> {
  const options = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all"];
  const status: GitStatus = { commit: "", branch: "", changes: new Map() };
  // The guard stamps every file meanwhile, and git's twenty threads would only starve it.
  const config = { "core.preloadIndex": "false", ...how.config };
  const output = await gitBytes({ ...how, cwd: top, config }, "status", ...options, "--ignore-submodules=none");
  for (const record of records(decodeName(output))) {
    const fields = record.split(" ");
    const [kind = "", name, value = ""] = fields;
    const pathAt = FIELDS_BEFORE_PATH[kind];
    if (pathAt) status.changes.set(fields.slice(pathAt).join(" "), fields.slice(0, pathAt).join(" "));
    else if (name === "branch.oid") status.commit = value;
    else if (name === "branch.head") status.branch = value;
  }
  return status;
}

export async function trackedList(folder: string): Promise<string[]> {
  return records(decodeName(await gitBytes(folder, "ls-files", "-z", "--recurse-submodules")));
}

export async function trackedFiles(folder: string): Promise<Set<string>> {
  return new Set(await trackedList(folder));
}
