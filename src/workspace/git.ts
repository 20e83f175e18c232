import { execa } from "execa";
import { forOperator, Refusal } from "../verdict/failure.js";

export interface GitResult {
  exit: number;
  stdout: Buffer;
  stderr: string;
}

const GIT_ENVIRONMENT = {
  LC_ALL: "C",
  // Looking must not rewrite the index under the user's own git commands.
  GIT_OPTIONAL_LOCKS: "0",
  // Inside a git hook these name the hook's repository, whichever folder is asked about.
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
};

/** Runs git. Its exit code is the caller's to read. */
export async function tryGit(cwd: string, args: readonly string[], input?: string): Promise<GitResult> {
  const result = await execa("git", args, {
    cwd,
    env: GIT_ENVIRONMENT,
    encoding: "buffer",
    stripFinalNewline: false,
    reject: false,
    maxBuffer: 2 ** 30,
    ...(input === undefined ? { stdin: "ignore" } : { input }),
  });
  if (result.exitCode === undefined) {
    const cause = result.code === "ENOENT" ? "git is not on PATH" : `git could not run: ${result.shortMessage}`;
    throw new Refusal("@git", forOperator(cause, "install git, and put it on PATH"));
  }
  const stdout = Buffer.from(result.stdout.buffer, result.stdout.byteOffset, result.stdout.byteLength);
  return { exit: result.exitCode, stdout, stderr: Buffer.from(result.stderr).toString().trim() };
}

/** Runs git for its output, and refuses to go on if it fails. */
export async function git(cwd: string, ...args: string[]): Promise<string> {
  const { exit, stdout, stderr } = await tryGit(cwd, args);
  if (exit === 0) return stdout.toString();
  throw new Refusal("@git", forOperator(`git ${args[0]} failed: ${stderr}`, "repair the repository as git says"));
}

/** The records of a git command that was given -z. */
export function records(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

/** Reads objects named like `HEAD:./path` in one call. Those that do not exist are left out. */
export async function readObjects(cwd: string, names: readonly string[]): Promise<Map<string, Buffer>> {
  const objects = new Map<string, Buffer>();
  if (names.length === 0) return objects;
  const { stdout } = await tryGit(cwd, ["cat-file", "--batch"], `${names.join("\n")}\n`);
  let offset = 0;
  for (const name of names) {
    const headerEnd = stdout.indexOf("\n", offset);
    if (headerEnd < 0) break;
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)$/.exec(stdout.toString("utf8", offset, headerEnd)) ?? [];
    offset = headerEnd + 1;
    if (size === undefined) continue;
    if (type === "blob") objects.set(name, stdout.subarray(offset, offset + Number(size)));
    offset += Number(size) + 1;
  }
  return objects;
}
