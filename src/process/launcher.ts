import { errorCode } from "../util/files.js";

export type Stream = "stdout" | "stderr";

export interface Launch {
  run: string;
  cwd: string;
  env: Readonly<Record<string, string>>;
  /** The file to read from. The default is /dev/null. */
  stdin?: string | undefined;
}

export type Exit =
  { kind: "exited"; code: number } | { kind: "killed"; signal: number } | { kind: "lost"; reason: string };

export interface Watcher {
  started(group: number): void;
  output(stream: Stream, bytes: Buffer): void;
  /** The shell is gone, and the rest of its group has been killed. */
  exited(exit: Exit): void;
  /** Nobody holds either pipe any more. Always after `exited`. */
  drained(): void;
}

/** Starts `sh -c` in a process group of its own, with real pipes and no terminal. */
export interface Launcher {
  /** Returns a function that gives up on the command: its group is killed, and nothing more is reported. */
  launch(launch: Launch, watcher: Watcher): () => void;
  /** Gets ready for a launch, while the caller waits for something else. */
  warmUp?(): void;
  close(): void;
}

export function killGroup(group: number, signal: NodeJS.Signals = "SIGKILL"): void {
  try {
    // Group 0 is our own, and -1 is everybody.
    if (group > 1) process.kill(-group, signal);
  } catch (error) {
    // macOS answers EPERM for a group of zombies.
    if (errorCode(error) !== "ESRCH" && errorCode(error) !== "EPERM") throw error;
  }
}
