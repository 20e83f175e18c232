import type { File, Task, Test } from "@vitest/runner";
import type { Complaint, FailedAttempt, Mark, ProbeAttempt } from "../src/probes/vitest/protocol.js";

// What workers and the main process both know about a task.

/** A task's `meta.vise`. It survives every pool and the merging of shard reports, and keeps every attempt. */
export interface Notes {
  block?: boolean;
  mark?: Mark;
  attempts?: ProbeAttempt[];
}

/** A file's `meta.viseFile`: what came to light when its test had already been reported, or outside any test. */
interface FileNotes {
  failures?: FailedAttempt[];
  /** The messages of the uncaught errors that are blamed on a test or on the file. */
  traced?: string[];
  fault?: Complaint | undefined;
}

/** The name of the errors with which vise fails a test, to tell them from ordinary failures. */
export const VISE_ERROR = "BaselineError";

/** A failure as a test shows it. */
export interface TestFailure {
  message: string;
  /** It is the same for every probe. With no id and no place in it, Vitest prints it once for all their tests. */
  shared?: boolean;
  diff?: string;
  expected?: string;
  actual?: string;
}

/** What a worker asks the reporter. It travels as a test artifact, and comes back with its answer. */
export type WorkerRequest =
  | { type: "vise:rerun"; ids: string[]; matching?: string[] }
  | { type: "vise:manifest"; ids: string[]; testFailures?: [string, TestFailure][]; shardResult?: string | undefined };

export function notesOf({ meta }: Test): Notes {
  return (meta as { vise?: Notes }).vise ?? {};
}

export function fileNotesOf({ meta }: File): FileNotes {
  return (meta as { viseFile?: FileNotes }).viseFile ?? {};
}

export function noteOnFile(file: File, notes: FileNotes): void {
  Object.assign(file.meta, { viseFile: { ...fileNotesOf(file), ...notes } });
}

/** `file > suite > name` */
export function titleOf(file: string, task: Task): string {
  return `${task.suite ? titleOf(file, task.suite) : file} > ${task.name}`;
}

/** Where the runner keeps the title of a file's current test, inside the inbox. */
export function progressFile({ id }: File): string {
  return `running-${id}`;
}

/** A shard with no probe of vise.toml still needs one test there, to carry its result. No id has a space. */
export const NO_PROBES_HERE = "this shard's report";
