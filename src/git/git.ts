// The one place that starts git. Every gate comes through here, and execa would add a third to its start.

import { type SpawnOptions, type SpawnSyncReturns, type StdioOptions, spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { forOperator, Refusal } from "../model/failure.js";
import { errorCode } from "../util/files.js";

export interface GitOptions {
  cwd: string;
  /** What git reads on stdin. */
  input?: string;
  /** A file to use in place of the repository's index. */
  index?: string;
  /** Settings for this call alone. */
  config?: Readonly<Record<string, string>>;
  env?: Readonly<Record<string, string>>;
  /** Waits without yielding. For a call that ends at once, Node's streams take as long as git does. */
  blocking?: boolean;
}

interface GitResult<Output> {
  exit: number;
  stdout: Output;
  stderr: string;
}

/** Runs git for its output, and refuses to go on if it fails. `where` is a folder, or options that name one. */
export async function git(where: string | GitOptions, ...args: string[]): Promise<string> {
  return (await gitBytes(where, ...args)).toString();
}

/** As `git`, for output that need not be text. */
export async function gitBytes(where: string | GitOptions, ...args: string[]): Promise<Buffer> {
  const { exit, stdout, stderr } = await start(where, args);
  if (exit === 0) return stdout;
  throw failed(args, stderr);
}

/** As `git`, for a question that git answers with exit code 1 when it finds nothing. */
export async function askGit(where: string | GitOptions, ...args: string[]): Promise<string | undefined> {
  const { exit, stdout, stderr } = await start(where, args);
  if (exit > 1) throw failed(args, stderr);
  return exit === 0 ? stdout.toString() : undefined;
}

function failed(args: readonly string[], stderr: string): Refusal {
  const command = args.find((arg) => /^\w[\w-]*$/.test(arg));
  return new Refusal("@git", forOperator(`git ${command} failed: ${stderr}`, "repair the repository as git says"));
}

/** Runs git, and leaves its exit code to the caller. */
export async function tryGit(where: string | GitOptions, ...args: string[]): Promise<GitResult<string>> {
  const result = await start(where, args);
  return { ...result, stdout: result.stdout.toString() };
}

/** As `tryGit`, for a caller that cannot wait: a test file declares its probes synchronously. */
export function tryGitNow(options: GitOptions, ...args: string[]): GitResult<Buffer> {
  return resultOf(options.cwd, spawnSync("git", ...invocation(options, args)));
}

/** The records of a git command that was given -z. */
export function records(output: string): string[] {
  return output.split("\0").slice(0, -1);
}

export function callerEnvironment(): NodeJS.ProcessEnv {
  // Inside a git hook these name the hook's repository, whichever folder is asked about.
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...inherited } = process.env;
  return inherited;
}

async function start(where: string | GitOptions, args: readonly string[]): Promise<GitResult<Buffer>> {
  const options: GitOptions = typeof where === "string" ? { cwd: where } : where;
  if (options.blocking) return tryGitNow(options, ...args);
  return resultOf(options.cwd, await spawnAsync("git", ...invocation(options, args)));
}

function invocation(options: GitOptions, args: readonly string[]) {
  const { cwd, input, config = {} } = options;
  const words = [...Object.entries(config).flatMap(([name, value]) => ["-c", `${name}=${value}`]), ...args];
  // Each pipe costs Node time, so there is one for input only where there is input.
  const stdio: StdioOptions = [input === undefined ? "ignore" : "pipe", "pipe", "pipe"];
  return [words, { cwd, env: environmentFor(options), stdio, input, maxBuffer: Infinity }] as const;
}

function resultOf(cwd: string, { status, signal, error, stdout, stderr }: Ended): GitResult<Buffer> {
  if (status !== null) return { exit: status, stdout, stderr: stderr.toString().trim() };
  if (errorCode(error) === "ENOENT") throw couldNotRun(cwd, "git is not on PATH");
  throw couldNotRun(cwd, `git could not run: ${error?.message ?? `it was killed by ${signal}`}`);
}

type Ended = Pick<SpawnSyncReturns<Buffer>, "status" | "signal" | "error" | "stdout" | "stderr">;

function spawnAsync(program: string, words: string[], settings: SpawnOptions & { input?: string }): Promise<Ended> {
  return new Promise((resolve) => {
    const child = spawn(program, words, settings);
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    const end = (how: Omit<Ended, "stdout" | "stderr">): void =>
      resolve({ ...how, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr) });
    child.stdout?.on("data", (bytes: Buffer) => stdout.push(bytes));
    child.stderr?.on("data", (bytes: Buffer) => stderr.push(bytes));
    child.on("error", (error) => end({ status: null, signal: null, error }));
    child.on("close", (status, signal) => end({ status, signal }));
    // git may end before it has read everything, and then its exit code says why.
    child.stdin?.on("error", () => {}).end(settings.input);
  });
}

function environmentFor({ index, env }: GitOptions): NodeJS.ProcessEnv {
  return {
    ...callerEnvironment(),
    LC_ALL: "C",
    // Without optional locks, looking does not rewrite the index under the user's own git commands.
    GIT_OPTIONAL_LOCKS: "0",
    // It would override --unified.
    GIT_DIFF_OPTS: undefined,
    GIT_INDEX_FILE: index,
    ...env,
  };
}

/** Node reports a missing folder as it does a missing program. */
function couldNotRun(cwd: string, cause: string): Refusal {
  const failure = existsSync(cwd)
    ? forOperator(cause, "install git, and put it on PATH")
    : forOperator(`git could not run in ${cwd}, which is gone`, "put that folder back, and run again");
  return new Refusal("@git", failure);
}
