import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { constants } from "node:os";
import { messageOf } from "../util/files.js";
import { makeFifos } from "./fifo.js";
import { type Exit, killGroup, type Launch, type Launcher, type Stream, type Watcher } from "./launcher.js";
import { PipeReader } from "./pipe-reader.js";

type Pipes = Record<Stream, string>;

/**
 * Launches from Node itself, where there is no Perl. Node's own "pipes" are sockets, on which `> /dev/stderr` fails,
 * so output goes through named pipes.
 */
export class DirectLauncher implements Launcher {
  readonly #idle: Pipes[] = [];

  constructor(readonly freshPath: () => string) {}

  launch({ run, cwd, env, stdin = "/dev/null" }: Launch, watcher: Watcher): () => void {
    const pipes = this.#idle.pop() ?? this.#makePipes();
    let abandoned = false;
    let running = true;
    let waitingFor = 3;
    const finishOne = (): void => {
      if (--waitingFor > 0 || abandoned) return;
      this.#idle.push(pipes);
      watcher.drained();
    };
    const readers = (["stdout", "stderr"] as const).map(
      (stream) => new PipeReader(pipes[stream], (bytes) => watcher.output(stream, bytes), finishOne),
    );

    let shell: ChildProcess | undefined;
    const end = (exit: Exit): void => {
      if (!running) return;
      running = false;
      killGroup(shell?.pid ?? 0);
      if (!abandoned) watcher.exited(exit);
      for (const reader of readers) reader.pollForEnd();
      finishOne();
    };
    const stdio = [openSync(pipes.stdout, "w"), openSync(pipes.stderr, "w")];
    try {
      stdio.unshift(openSync(stdin, "r"));
      shell = spawn("/bin/sh", ["-c", run], { argv0: "sh", cwd, env, stdio, detached: true });
      shell.on("error", (error) => end({ kind: "lost", reason: error.message }));
      shell.on("exit", (code, signal) =>
        end(signal ? { kind: "killed", signal: constants.signals[signal] } : { kind: "exited", code: code ?? 0 }),
      );
      if (shell.pid) watcher.started(shell.pid);
    } catch (error) {
      end({ kind: "lost", reason: messageOf(error) });
    } finally {
      for (const descriptor of stdio) closeSync(descriptor);
    }

    return () => {
      abandoned = true;
      if (running) killGroup(shell?.pid ?? 0);
      for (const reader of readers) reader.close();
    };
  }

  /** The pipes go with the scratch folder. */
  close(): void {}

  #makePipes(): Pipes {
    const pipes = { stdout: this.freshPath(), stderr: this.freshPath() };
    makeFifos(Object.values(pipes));
    return pipes;
  }
}
