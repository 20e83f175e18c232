import { execFile } from "node:child_process";
import { forOperator, Refusal } from "../model/failure.js";

interface GitResult {
  exit: number;
  stdout: string;
  stderr: string;
}

export function callerEnvironment(): NodeJS.ProcessEnv {
  // Inside a git hook these name the hook's repository, whichever folder is asked about.
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...inherited } = process.env;
  return inherited;
}

export function gitEnvironment(): NodeJS.ProcessEnv {
  // Without optional locks, looking does not rewrite the index under the user's own git commands.
  return { ...callerEnvironment(), LC_ALL: "C", GIT_OPTIONAL_LOCKS: "0" };
}

/** Runs git, and leaves its exit code to the caller. Every gate comes through here, and execa would add a third to its start. */
export function tryGit(cwd: string, ...args: string[]): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    execFile("git", args, { cwd, env: gitEnvironment(), maxBuffer: Infinity }, (error, stdout, stderr) => {
      const exit = error ? error.code : 0;
      if (typeof exit === "number") return resolve({ exit, stdout, stderr: stderr.trim() });
      const cause = exit === "ENOENT" ? "git is not on PATH" : `git could not run: ${error?.message}`;
      reject(new Refusal("@git", forOperator(cause, "install git, and put it on PATH")));
    });
  });
}

/** Runs git for its output, and refuses to go on if it fails. */
export async function git(cwd: string, ...args: string[]): Promise<string> {
  const { exit, stdout, stderr } = await tryGit(cwd, ...args);
  if (exit === 0) return stdout;
  const command = args.find((arg) => /^\w[\w-]*$/.test(arg));
  throw new Refusal("@git", forOperator(`git ${command} failed: ${stderr}`, "repair the repository as git says"));
}

/** The records of a git command that was given -z. */
export function records(output: string): string[] {
  return output.split("\0").slice(0, -1);
}
