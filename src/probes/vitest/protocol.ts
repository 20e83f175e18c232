// All that the engine knows of Vitest. `matchers/` makes attempts, and `reporter/` gathers them into reports.
// It all travels as JSON: through a task's meta, a shard report or a file.

import type { Profiler } from "node:inspector";
import type { ProbeSpec } from "../../manifest/schema.js";
import type { Stubs } from "../../model/baseline.js";
import type { Content, Observation } from "../../model/observation.js";
import type { OwnValues, ScrubRule } from "../../scrub/rules.js";

/** What a worker is told by whoever will judge its probes. Plain Vitest tells it nothing. */
export interface WorkerConfig {
  root: string;
  stubs: Stubs;
  keep: number;
  /** The manifest's `[vitest] env`. */
  env: Record<string, string>;
  /** The manifest's `[values] serializers`. */
  serializers?: string | undefined;
  /** Where to leave the bytes of what the baseline does not have. */
  inbox: string;
  /** `record` and `gate` run in the manifest's environment. `run` and `watch` run in the user's own, under the reporter. */
  mode: "record" | "gate" | "run" | "watch";
  /** How the fingerprint differs, so that a test blames no more than the verdict does. */
  toolChanges?: readonly string[] | undefined;
  /** Run only the tests with these titles. */
  only?: readonly string[] | undefined;
  traces?: Traces | undefined;
}

/** What `vise coverage` asks of the workers. */
export interface Traces {
  /** Where to leave a folder for each stretch. */
  folder: string;
  /** Give each block a stretch of its own. That is slower, and only needed to name the probes of a line. */
  apart: boolean;
}

/** What ran in a test or in adjacent blocks, or before them. Its folder also holds the coverage of the processes that it started. */
export interface Stretch {
  file: string;
  project: string;
  /** The ids that those tests observed. Absent for a file's imports and a suite's hooks. */
  probes?: string[];
  scripts: { counts: Profiler.ScriptCoverage; textFile: string }[];
}

export const STRETCH_FOLDER = "stretch-";
export const STRETCH_FILE = "stretch.json";

export interface WireObservation extends Omit<Observation, "files" | "tree"> {
  files: [string, Content][];
  tree?: [string, Content][];
}

/** A failure that can be repaired, as it travels. */
export interface Complaint {
  cause: string;
  remedy: string;
}

/** One attempt at one probe. Its id lacks the Vitest project, which a worker cannot know to be needed. */
export type ProbeAttempt = { id: string } & (
  | {
      kind: "observed";
      runHash: string;
      code?: string | undefined;
      deps: [string, string][];
      observation: WireObservation;
      /** While recording: what is needed to diagnose noise. */
      noise?: { scrub: readonly ScrubRule[]; own: OwnValues };
      /** It differed from the baseline, but under another zone or locale than the stubs'. */
      foreign?: boolean;
    }
  | ({ kind: "failed" } & Complaint)
  | { kind: "command"; spec: Omit<ProbeSpec, "id"> }
);

export type FailedAttempt = Extract<ProbeAttempt, { kind: "failed" }>;

/** As in `probe.skip`. Each leaves something unjudged. */
export const MARKS = ["only", "skip", "todo"] as const;
export type Mark = (typeof MARKS)[number];

/** What a worker adds to the timeout of a block that may have been waiting for the date to move. */
export const READ_FROZEN_CLOCK: Complaint = {
  cause: "having read the frozen clock",
  remedy: 'if it waits for time to pass, give it the option clock: "running"',
};

export interface TestReport {
  /** `file > suite > name` */
  title: string;
  /** Declared with probe(), so it must yield a attempt. */
  block: boolean;
  mark?: Mark | undefined;
  ran: boolean;
  /** Why it failed, unless that was only a mismatch. */
  error?: string | undefined;
  attempts: ProbeAttempt[];
}

export interface FileReport {
  file: string;
  project: string;
  /** The file runs in several projects, so its ids name theirs. */
  shared: boolean;
  /** Why it did not load, or did not finish. */
  problem?: string | undefined;
  /** A matcher that could not be judged, or a hook that failed after its blocks. */
  fault?: Complaint | undefined;
  /** What its probes' work led to, past their own functions. */
  strayFailures?: FailedAttempt[] | undefined;
  tests: TestReport[];
}

export interface DriverRequest {
  workerConfig: WorkerConfig;
  root: string;
  config?: string | undefined;
  /** Run exactly these files. Without it, find those that hold probes. */
  files?: readonly string[] | undefined;
  /** Files that held probes when the baseline was recorded. */
  known: readonly string[];
  replyFile: string;
}

export type DriverReply = { reports: FileReport[] } | Complaint;

export function toWire({ files, tree, ...rest }: Observation): WireObservation {
  return { ...rest, files: [...files], ...(tree && { tree: [...tree] }) };
}

export function fromWire({ files, tree, ...rest }: WireObservation): Observation {
  return { ...rest, files: new Map(files), ...(tree && { tree: new Map(tree) }) };
}

export function holdsProbes({ tests, fault }: FileReport): boolean {
  return fault !== undefined || tests.some(({ block, attempts }) => block || attempts.length > 0);
}

export function inProject(id: string, project: string): string {
  return `${id} [${project}]`;
}

/** The failure key for what concerns a whole test file. */
export function fileKey(file: string): string {
  return `@vitest ${file}`;
}
