import { mountingWords } from "../languages/javascript/calls/confinement.js";
import type { Manifest } from "../manifest/manifest.js";
import type { CommandSpec } from "../manifest/schema.js";
import { projectEnvironment } from "../manifest/variables.js";
import { shellWord } from "../text/shell-words.js";
import { atExit } from "./at-exit.js";
import type { Stream } from "./launcher.js";
import type { Orphans } from "./orphans.js";
import { Scratch } from "./scratch.js";
import { type Ending, Shell, type ShellCommand } from "./shell.js";

type ProjectCommand = CommandSpec & Pick<ShellCommand, "stdin" | "stop">;
type Output = (stream: Stream, bytes: Buffer) => void;

interface CommandRunnerOptions {
  project: { root: string; top: string };
  manifest: Manifest;
  orphans?: Orphans | undefined;
  /** In place of the project's own. */
  environment?: Record<string, string>;
  /** Arguments for bubblewrap, without which the tree lacks its packages. */
  mounts?: readonly string[] | undefined;
  signal?: AbortSignal | undefined;
}

/** Where a project's commands run: one shell, one environment, one scratch folder. It must be closed. */
export class CommandRunner {
  readonly root: string;
  readonly manifest: Manifest;
  readonly scratch: Scratch;
  readonly signal: AbortSignal | undefined;
  readonly mounts: readonly string[];
  readonly #shell: Shell;
  readonly #unhook: () => void;
  #environment: Record<string, string>;

  constructor({ project, manifest, orphans, signal, environment, mounts = [] }: CommandRunnerOptions) {
    signal?.throwIfAborted();
    this.root = project.root;
    this.manifest = manifest;
    this.signal = signal;
    this.mounts = mounts;
    this.#environment = environment ?? projectEnvironment(this.root, manifest);
    this.scratch = new Scratch(project.top);
    this.#shell = new Shell(this.scratch, (group) => orphans?.add(group));

    const abort = (): void => this.#shell.close(signal?.reason);
    signal?.addEventListener("abort", abort);
    const forgetExit = atExit(() => this.close());
    this.#unhook = () => {
      signal?.removeEventListener("abort", abort);
      forgetExit();
    };
  }

  /** What every probe starts with. */
  get environment(): Readonly<Record<string, string>> {
    return this.#environment;
  }

  warmUp(): void {
    this.#shell.warmUp();
  }

  /** Setup may have installed node_modules. */
  refreshEnvironment(): void {
    this.#environment = projectEnvironment(this.root, this.manifest);
  }

  /** Runs a command with a temporary folder of its own. */
  async run(command: ProjectCommand, output: Output): Promise<Ending> {
    const tmp = this.scratch.freshFolder();
    try {
      return await this.runIn(tmp, command, output);
    } finally {
      this.scratch.discard(tmp);
    }
  }

  runIn(tmp: string, { run, timeout, env, stdin, stop }: ProjectCommand, output: Output): Promise<Ending> {
    const variables = { ...this.#environment, VISE_TMP: tmp, TMPDIR: tmp, ...env };
    const words = mountingWords(this.mounts);
    const line = words.length > 0 ? `exec ${[...words, "sh", "-c", run].map(shellWord).join(" ")}` : run;
    return this.#shell.run({ run: line, timeout, stdin, stop, cwd: this.root, env: variables }, output);
  }

  close(): void {
    this.#unhook();
    this.#shell.close();
    this.scratch.remove();
  }
}
