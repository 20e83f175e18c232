import type { BytesOf } from "../diff/edits.js";
import { type Failure, type Mismatch, sidesOf } from "../model/failure.js";
import type { Observation } from "../model/observation.js";
import { inert } from "../text/inert.js";
import type { Counts, Judgment } from "../verdict/judgment.js";
import type { MetricDelta } from "../verdict/metrics.js";
import { isOnlyMoved } from "../verdict/move-failures.js";
import type { PinTally } from "../verdict/pins.js";
import { type FailureClass, RULINGS, type Verdict } from "../verdict/precedence.js";
import { type Envelope, envelope } from "./envelope.js";

/** An observation, with a hash in place of each output. */
export interface ObservationReply {
  exit?: number;
  stdout?: string;
  stderr?: string;
  value?: string;
  files: Record<string, string>;
  tree?: Record<string, string>;
}

export interface FailureReply {
  class: FailureClass;
  /** The cause, then the remedy. */
  detail: string;
  diff?: string;
  expect?: ObservationReply;
  got?: ObservationReply;
  /** The end of what a failed command printed. */
  output?: string;
  /** The repair is the operator's to make. */
  operator?: true;
  usage?: true;
  /** The probe's old id and its new one. Both are among the failures. */
  move?: { from: string; to: string };
  /** Lines to paste into a noisy probe. `detail` ends with them too. */
  rules?: string;
}

/** The reply of `gate`, `verify` and `record`, and of every error. */
export interface Outcome extends Envelope {
  verdict: Verdict;
  counts: Counts;
  /** The tamper hash, or "" where no valid baseline was read. */
  lock: string;
  partial?: true;
  classes?: FailureClass[];
  failures?: Record<string, FailureReply>;
  metrics?: Record<string, MetricDelta>;
  pins?: PinsReply;
}

/** Present when the baseline has pins. Each list has at most three ids. */
export interface PinsReply {
  evaluated: number;
  unmet: string[];
  unmet_count: number;
  passing_unaccepted: string[];
  passing_unaccepted_count: number;
}

interface OutcomeDetails {
  lock?: string | undefined;
  partial?: boolean;
  pins?: PinTally | undefined;
  diffOf?: (mismatch: Mismatch) => string;
}

/** A gate's reply or a recording's, which tell of their pins differently. */
export type AnyOutcome = Omit<Outcome, "pins">;

export const MOST_DIFFS = 20;

/** The diff code loads only when there is something to show. */
export async function outcomeWithDiffs(
  cmd: string,
  judgment: Judgment,
  bytesOf: BytesOf,
  details: OutcomeDetails,
): Promise<Outcome> {
  if (judgment.exit === 0) return outcomeOf(cmd, judgment, details);
  const { diffObservations } = await import("../diff/observations.js");
  return outcomeOf(cmd, judgment, { ...details, diffOf: ({ expect, got }) => diffObservations(expect, got, bytesOf) });
}

export function outcomeOf(cmd: string, judgment: Judgment, details: OutcomeDetails = {}): Outcome {
  const { exit, verdict, action, counts, failures, metrics } = judgment;
  const { lock = "", partial, pins, diffOf } = details;
  const replies = failureReplies(failures, diffOf, MOST_DIFFS);
  return {
    ...envelope(cmd, action, nextDetail(judgment, partial), exit),
    verdict,
    counts,
    lock,
    ...(partial && { partial }),
    ...(replies.length > 0 && {
      classes: [...new Set(replies.map(([, reply]) => reply.class))],
      failures: Object.fromEntries(replies),
    }),
    ...(metrics.size > 0 && { metrics: Object.fromEntries(metrics) }),
    ...(pins && { pins: pinsReply(pins) }),
  };
}

/** Only the first `most` get a diff, or the output of their command. */
export function failureReplies(
  failures: Judgment["failures"],
  diffOf: OutcomeDetails["diffOf"],
  most: number,
): [string, FailureReply][] {
  let [diffs, values, outputs] = [0, 0, 0];
  return [...failures].map(([id, failure]): [string, FailureReply] => {
    const { mismatch, output } = failure;
    const sides = sidesOf(failure);
    // New probes rank first, and must not use up the diffs of those that changed.
    const diff = sides && (mismatch ? diffs++ : values++) < most && diffOf?.(sides);
    const quoted = output && outputs++ < most && output.map(inert).join("\n");
    return [id, { ...failureReply(failure), ...(diff && { diff }), ...(quoted && { output: quoted }) }];
  });
}

function pinsReply({ evaluated, unmet, passingUnaccepted }: PinTally): PinsReply {
  return {
    evaluated,
    unmet: unmet.slice(0, 3),
    unmet_count: unmet.length,
    passing_unaccepted: passingUnaccepted.slice(0, 3),
    passing_unaccepted_count: passingUnaccepted.length,
  };
}

export function explain({ cause, remedy }: Failure): string {
  return `${cause}; ${remedy}`;
}

function nextDetail({ failures, results }: Judgment, partial = false): string {
  const [first] = failures;
  if (!first)
    return partial ? "the selection is unchanged; run the whole gate before you finish" : "behavior is unchanged";
  const [key, failure] = first;
  return results.has(key) && !isOnlyMoved(failure) ? `${key}: ${explain(failure)}` : explain(failure);
}

function failureReply(failure: Failure): FailureReply {
  const { kind, mismatch, rules, move } = failure;
  return {
    class: RULINGS[kind].class,
    detail: kind === "behavior" ? failure.cause : explain(failure) + (rules ? `\n${rules}` : ""),
    ...(rules && { rules }),
    ...(move && { move }),
    ...(mismatch && { expect: observationReply(mismatch.expect), got: observationReply(mismatch.got) }),
    ...(kind === "operator" && { operator: true }),
    ...(kind === "usage" && { usage: true }),
  };
}

export function observationReply({ exit, stdout, stderr, value, files, tree }: Observation): ObservationReply {
  const hashes = (contents: Observation["files"]): Record<string, string> =>
    Object.fromEntries([...contents].map(([path, { hash }]) => [path, hash]));
  return {
    ...(stdout && { exit, stdout: stdout.hash, stderr: stderr?.hash }),
    ...(value && { value: value.hash }),
    files: hashes(files),
    ...(tree?.size && { tree: hashes(tree) }),
  };
}
