import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { atExit } from "../../process/at-exit.js";
import { killGroup, type Stream } from "../../process/launcher.js";
import { Orphans } from "../../process/orphans.js";
import { processesCarrying } from "../../process/process-table.js";
import { removeScratch, Scratch } from "../../process/scratch.js";
import { type Ending, Shell } from "../../process/shell.js";
import { shellWord } from "../../text/shell-words.js";
import { builtFile } from "../../util/build-info.js";
import { Excerpt } from "./output.js";

export interface LoopCommand {
  run: string;
  cwd: string;
  env: Readonly<Record<string, string>>;
  /** In seconds. */
  timeout: number;
  input?: string;
  onOutput?(stream: Stream, bytes: Buffer): void;
}

export interface Finished {
  ending: Exclude<Ending, { kind: "held-pipe" }>;
  /** Both ends of stdout and stderr. */
  output: string;
}

/** Runs the loop's commands, and leaves no process of theirs behind. Only the holder of the goal's lock makes one. */
export class Runner {
  /** The command that starts this very vise. */
  readonly vise = [process.execPath, builtFile("vise.cjs")].map(shellWord).join(" ");
  /** A folder that holds it by name, so that an agent can run the gate in any project. */
  readonly bin: string;
  readonly #scratch: Scratch;
  readonly #orphans: Orphans;
  readonly #shell: Shell;
  readonly #forgetExit: () => void;

  constructor(
    readonly stateFolder: string,
    checkout: string,
    signal: AbortSignal,
  ) {
    this.#orphans = new Orphans(stateFolder);
    this.#orphans.cleanUpAfterKilledRun();
    this.killRemaining();
    this.#scratch = new Scratch(checkout);
    this.#orphans.open(this.#scratch.path);
    this.#shell = new Shell(this.#scratch, (group) => this.#orphans.add(group));
    signal.addEventListener("abort", () => this.#shell.close(signal.reason));
    this.#forgetExit = atExit(() => this.close());

    this.bin = this.#scratch.freshFolder();
    writeFileSync(join(this.bin, "vise"), `#!/bin/sh\nexec ${this.vise} "$@"\n`, { mode: 0o755 });
  }

  /** Agents start their commands in groups of their own. This variable finds those again. */
  get mark(): { VISE_LOOP: string } {
    return { VISE_LOOP: this.stateFolder };
  }

  async run({ input, onOutput, ...command }: LoopCommand): Promise<Finished> {
    const stdin = input === undefined ? undefined : this.#scratch.freshPath();
    if (stdin) writeFileSync(stdin, input ?? "");
    const excerpt = new Excerpt();
    const ending = await this.#shell.run({ ...command, stdin }, (stream, bytes) => {
      excerpt.add(bytes);
      onOutput?.(stream, bytes);
    });
    // A build tool's daemon may keep the pipe. Nothing here is compared byte for byte, so the exit is enough.
    return { ending: ending.kind === "held-pipe" ? ending.exit : ending, output: excerpt.text };
  }

  killRemaining(): void {
    for (const { group } of processesCarrying(`VISE_LOOP=${this.stateFolder}`)) killGroup(group);
  }

  close(): void {
    this.#forgetExit();
    this.#shell.close();
    this.killRemaining();
    removeScratch(this.#scratch.path);
    this.#orphans.close();
  }
}

export function succeeded({ ending }: Finished): boolean {
  return ending.kind === "exited" && ending.code === 0;
}

export function howItEnded({ ending }: Finished): string {
  if (ending.kind === "exited") return `exited with ${ending.code}`;
  if (ending.kind === "timed-out") return `timed out after ${ending.seconds} s`;
  return ending.kind === "killed" ? `was killed by signal ${ending.signal}` : `could not be run (${ending.reason})`;
}
