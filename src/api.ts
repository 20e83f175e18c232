// `vise/api`. Each function resolves to the reply that the CLI prints with --json, and never prints, throws or exits.

import type { FuzzOptions } from "./actions/fuzz/options.js";
import { type GateOptions, gate as gateAction } from "./actions/gate.js";
import { type RecordOptions, type RecordReply, record as recordAction } from "./actions/record/record.js";
import { misuse } from "./model/failure.js";
import { refusalOf, replying } from "./reply/errors.js";
import { type FuzzDifference, type FuzzReply, refusedReply } from "./reply/fuzz.js";
import type { Outcome } from "./reply/outcome.js";
import type { CommonOptions } from "./run/options.js";
import { nearest } from "./text/suggest.js";

export { type StatusReply, status } from "./actions/status/status.js";
export type { FailureReply } from "./reply/outcome.js";
export type { ProgressEvent } from "./run/options.js";
export type { CommonOptions, FuzzDifference, FuzzOptions, FuzzReply, GateOptions, Outcome, RecordOptions, RecordReply };

const COMMON = ["cwd", "signal", "onEvent", "jobs"] as const;

/** Replays the probes and judges them against the baseline. */
export function gate(options: GateOptions = {}): Promise<Outcome> {
  return replying("gate", () => gateAction(checked("gate", options, [...COMMON, "probes", "bail", "against"])));
}

/** Freezes what the probes do now. */
export function record(options: RecordOptions = {}): Promise<RecordReply> {
  const known = [
    ...COMMON,
    "preview",
    "accept",
    "reviewed",
    "allowDirty",
    "new",
    "at",
    "probes",
    "all",
    "full",
    "report",
  ] as const;
  return replying("record", () => recordAction(checked("record", options, known)));
}

/** Runs the code at a commit and the working tree on the same new inputs, and gives those on which they differ. */
export async function fuzz(options: FuzzOptions = {}): Promise<FuzzReply> {
  const search = ["time", "runs", "seed", "modules", "tests", "testCommand"] as const;
  const known = [
    "cwd",
    "signal",
    "stop",
    "onEvent",
    "since",
    "probes",
    "strict",
    "save",
    "accept",
    "trailers",
    "sandbox",
    "env",
    "report",
    ...search,
  ] as const;
  try {
    return await (await import("./actions/fuzz/fuzz.js")).fuzz(checked("fuzz", options, known));
  } catch (error) {
    return refusedReply(refusalOf(error));
  }
}

/** Without types to catch it, a misspelt `cwd` would judge another project, and a misspelt `preview` would write. */
function checked<Options extends object>(
  cmd: string,
  options: Options,
  known: readonly (keyof Options & string)[],
): Options {
  const unknown = Object.keys(options).find((name) => !known.some((option) => option === name));
  if (unknown === undefined) return options;
  throw misuse(
    cmd,
    `unknown option "${unknown}"`,
    `the nearest is "${nearest(unknown, known)}", of ${known.join(", ")}`,
  );
}
