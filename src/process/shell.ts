import { constants } from "node:os";
import { findProgram } from "../util/programs.js";
import { deadline } from "./deadline.js";
import { DirectLauncher } from "./direct-launcher.js";
import { type Exit, killGroup, type Launch, type Launcher, type Stream } from "./launcher.js";
import { RelayLauncher } from "./relay-launcher.js";
import type { Scratch } from "./scratch.js";

export interface ShellCommand extends Launch {
  /** In seconds. */
  timeout: number;
  /** Aborting asks the command to end, with SIGTERM, and kills it if it does not. */
  stop?: AbortSignal | undefined;
}

export type Ending = Exit | { kind: "timed-out"; seconds: number } | { kind: "held-pipe"; exit: Exit };

const DRAIN_MS = 1000;
const STOPPING_MS = 1000;

/** Runs commands to their end, and leaves no process of theirs behind. */
export class Shell {
  readonly #launcher: Launcher;
  readonly #running = new Set<(reason: unknown) => void>();
  #closed: { reason: unknown } | undefined;

  /** `onRunning` hears of each process group, so that it can be ended if vise is killed. */
  constructor(
    scratch: Scratch,
    readonly onRunning: (group: number) => void,
  ) {
    const perl = findProgram("perl");
    const direct = new DirectLauncher(() => scratch.freshPath());
    this.#launcher = perl ? new RelayLauncher(perl, direct) : direct;
  }

  run(command: ShellCommand, output: (stream: Stream, bytes: Buffer) => void): Promise<Ending> {
    return new Promise((resolve, reject) => {
      if (this.#closed) return reject(this.#closed.reason);
      let exit: Exit | undefined;
      let cancelDeadline = deadline(command.timeout * 1000, () =>
        giveUp({ kind: "timed-out", seconds: command.timeout }),
      );

      const settle = (): void => {
        cancelDeadline();
        this.#running.delete(fail);
      };
      const giveUp = (ending: Ending): void => {
        settle();
        abandon();
        resolve(ending);
      };
      const fail = (reason: unknown): void => {
        settle();
        abandon();
        reject(reason);
      };
      const orFail = (callback: () => void): void => {
        try {
          callback();
        } catch (error) {
          fail(error);
        }
      };

      let group = 0;
      command.stop?.addEventListener("abort", () => {
        if (exit || !this.#running.has(fail)) return;
        killGroup(group, "SIGTERM");
        cancelDeadline();
        cancelDeadline = deadline(STOPPING_MS, () => giveUp({ kind: "killed", signal: constants.signals.SIGKILL }));
      });

      let abandon = (): void => {};
      this.#running.add(fail);
      orFail(() => {
        abandon = this.#launcher.launch(command, {
          // A quick command's start and exit arrive together, and then there is nothing to orphan.
          started: (id) => {
            group = id;
            queueMicrotask(() => exit || orFail(() => this.onRunning(id)));
          },
          output: (stream, bytes) => orFail(() => output(stream, bytes)),
          exited: (how) => {
            exit = how;
            cancelDeadline();
            cancelDeadline = deadline(DRAIN_MS, () => giveUp({ kind: "held-pipe", exit: how }));
          },
          drained: () => {
            settle();
            resolve(exit ?? { kind: "lost", reason: "its exit was never heard of" });
          },
        });
      });
    });
  }

  warmUp(): void {
    this.#launcher.warmUp?.();
  }

  /** Kills whatever is running. Those runs, and any asked for later, reject with `reason`. */
  close(reason: unknown = new Error("the run has ended")): void {
    this.#closed ??= { reason };
    for (const fail of this.#running) fail(reason);
    this.#launcher.close();
  }
}
