/** What an action reports while it works. The engine never prints. */
export type ProgressEvent =
  | { type: "waiting" }
  | { type: "progress"; stage: string; done: number; total: number; detail?: string }
  | { type: "review"; diff: string };

export const WAITING = "vise: waiting for another vise command to release .vise/run.lock";

export interface CommonOptions {
  /** A folder inside the project. The default is the current one. */
  cwd?: string | undefined;
  /** Aborting kills the running probes, and the reply is exit 2. */
  signal?: AbortSignal | undefined;
  onEvent?: ((event: ProgressEvent) => void) | undefined;
}

export interface RunOptions extends CommonOptions {
  /** How many probes run at once, in place of the manifest's `jobs`. */
  jobs?: number | "auto" | undefined;
}
