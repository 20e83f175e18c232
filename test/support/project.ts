import { cpSync, existsSync, mkdtempSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa, execaSync } from "execa";
import { inject, onTestFinished } from "vitest";
import { type Files, Folder, temporaryFolder } from "./folder.js";
import { sha256 } from "./manifest.js";
import { expectOutcome, type Finished, parseReply } from "./replies.js";

export const CLI = fileURLToPath(new URL("../../dist/bin/vise.cjs", import.meta.url));

/** A string is split at spaces; use a list for arguments that hold one. */
type Arguments = string | string[];

export interface RunOptions {
  /** Relative to the project's root. */
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
}

const GIT_CONFIG = `[user]
name = Scenario
email = scenario@example.invalid
[init]
defaultBranch = main
[gc]
auto = 0
[maintenance]
auto = false
`;

const words = (args: Arguments) => (typeof args === "string" ? args.split(" ").filter(Boolean) : args);

export class Project extends Folder {
  /** `$HOME` for vise, git and the probes: where a probe can leave notes without touching the work tree. */
  readonly home: Folder;
  /** The whole environment of every command. Only `PATH` comes from the machine. */
  readonly env: Record<string, string>;

  constructor(name = "project") {
    const sandbox = temporaryFolder();
    super(sandbox.path(name));
    this.home = new Folder(sandbox.path("home"));
    this.home.write({ ".gitconfig": GIT_CONFIG });
    this.env = {
      PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
      HOME: this.home.root,
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_CEILING_DIRECTORIES: sandbox.root,
    };
  }

  git(...args: string[]): string {
    return execaSync("git", args, { cwd: this.root, env: this.env, extendEnv: false }).stdout;
  }

  /** Writes the files, commits everything and returns the new commit. */
  commit(files: Files = {}): string {
    this.write(files);
    this.git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message", "Change");
    return this.git("rev-parse", "HEAD");
  }

  clone(...flags: string[]): Project {
    const copy = new Project("clone");
    copy.git("clone", "--quiet", ...flags, `file://${this.root}`, ".");
    return copy;
  }

  /** Starts any program here. If it outlives the test, it is stopped. */
  spawn(program: string, args: string[], { cwd = ".", env, input = "" }: RunOptions = {}) {
    const child = execa(program, args, {
      cwd: this.path(cwd),
      env: { ...this.env, ...env },
      extendEnv: false,
      input,
      reject: false,
      stripFinalNewline: false,
    });
    let stderr = "";
    child.stderr.on("data", (chunk) => {
      stderr += chunk;
    });
    const finished = child.then(
      (result): Finished => ({
        exit: result.exitCode,
        signal: result.signal,
        stdout: result.stdout,
        stderr: result.stderr,
        output: result.stdout + result.stderr,
      }),
    );
    onTestFinished(async () => {
      child.kill("SIGCONT");
      child.kill("SIGTERM");
      await finished;
    });
    return {
      pid: child.pid as number,
      finished,
      signal: (name: NodeJS.Signals) => child.kill(name),
      stderrSoFar: () => stderr,
    };
  }

  /** Runs a shell script in which `vise` is the built binary, for pipes and redirections. */
  shell(script: string, options?: RunOptions): Promise<Finished> {
    const preamble = 'node=$1 cli=$2; vise() { "$node" "$cli" "$@"; }';
    return this.spawn("sh", ["-c", `${preamble}\n${script}`, "sh", process.execPath, CLI], options).finished;
  }

  /** Starts the built binary in the background. */
  start(args: Arguments, options?: RunOptions) {
    return this.spawn(process.execPath, [CLI, ...words(args)], options);
  }

  vise(args: Arguments, options?: RunOptions): Promise<Finished> {
    return this.start(args, options).finished;
  }

  /** Runs with `--json`, checks the envelope and returns the reply. */
  async json(args: Arguments, options?: RunOptions) {
    return parseReply(await this.vise([...words(args), "--json"], options));
  }

  lockfile() {
    return JSON.parse(this.read("vise.lock"));
  }

  journal() {
    return this.lines(".vise/journal.jsonl").map((line) => JSON.parse(line));
  }

  /** The bytes of the lockfile and of every blob. */
  baseline(): Record<string, string> {
    return this.snapshot("vise.lock", ".vise/blobs");
  }
}

export const IGNORE_LINES = ".vise/journal.jsonl\n.vise/run.lock\n.vise/tmp/\n";

/** A repository with these files in its first commit. It ignores vise's local state and `out/`. */
export function project(files: Files = {}, name?: string): Project {
  const repo = new Project(name);
  repo.git("init", "--quiet", "--template=");
  repo.commit({ ".gitignore": `${IGNORE_LINES}out/\n`, ...files });
  return repo;
}

/** Records a first baseline, which must succeed, and commits it. */
export async function freeze(repo: Project, options?: RunOptions): Promise<Project> {
  expectOutcome(await repo.json("record", options), "green");
  repo.commit();
  return repo;
}

/**
 * A project whose baseline is recorded and committed. The first test to ask for these files records them, and the
 * others get a copy, `$HOME` included. For a recording that is certain to happen here, use `freeze(project(files))`.
 */
export async function recorded(files: Files, name?: string): Promise<Project> {
  const kept = join(inject("recordings"), sha256(JSON.stringify([files, name])));
  if (existsSync(kept)) {
    const copy = new Project(name);
    cpSync(kept, dirname(copy.root), { recursive: true });
    copy.git("update-index", "--refresh");
    return copy;
  }
  const repo = await freeze(project(files, name));
  const draft = mkdtempSync(`${kept}-`);
  cpSync(dirname(repo.root), draft, { recursive: true });
  publish(draft, kept);
  return repo;
}

/** Another worker sees the whole folder or none, and may have been first with an equal one. */
function publish(draft: string, path: string): void {
  try {
    renameSync(draft, path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  }
}
