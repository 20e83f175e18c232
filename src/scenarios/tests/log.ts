// What passes between vise and the processes of a test run, in any language. Each process appends to a log of its own.

import type { Outcome, Scenario, Trace } from "../../compare/trace.js";

/** A counter's number, or any other witness. */
export type Report = number | string;

/** What one run is to do. */
export interface RunPlan {
  /** The folder for the logs. */
  logs: string;
  /** The test files to run. */
  files: readonly string[];
  /** The ids of the tests to run. Without it, all are. */
  only?: readonly string[] | undefined;
  /** The titles of the variations to run in place of the tests, each with its time limit in milliseconds. */
  variations?: Readonly<Record<string, number>> | undefined;
  seed: number;
  /** When the clock starts, in milliseconds since 1970. Without it, the clock is the real one. */
  clock: number | undefined;
}

/**
 * One line of a log, as JSON. After an `ended` or a `partOf` come a tab and the observations, as JSON too, so that a
 * reader need not parse what it does not compare. `ran` has the witnesses that were reported.
 */
export type LogEntry =
  | { started: Scenario }
  | ({ ended: string; outcome: Outcome; ran: Report[] } & Pick<
      Trace,
      "failure" | "milliseconds" | "digest" | "isTimed" | "draws"
    >)
  /** From a process that a scenario started. `child` orders those of one scenario. */
  | { partOf: string; child: string; digest: string; ran: Report[] }
  /** Outside any test or hook: as a test file loads or not, and in a process that runs test files or not. */
  | { ran: Report[]; isLoading: boolean; isInRunner: boolean }
  /** What follows shares no memory with what came before. */
  | { isFresh: true }
  /** The test runner itself has ended. */
  | { runnerExit: number };

export const LOG_SUFFIX = ".log";
