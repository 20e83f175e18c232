import type { Failure, FailureKind } from "../model/failure.js";

export type FailureClass = "harness" | "flake" | "behavior" | "unmet" | "metric";
export type Verdict = "green" | "partial" | "red" | "indeterminate";
export type Action =
  "proceed" | "revert" | "fix_probe" | "human" | "fix_invocation" | "quarantine_ack" | "record_first" | "build";

export interface Ruling {
  exit: number;
  verdict: Verdict;
  action: Action;
}

export const GREEN: Ruling = { exit: 0, verdict: "green", action: "proceed" };

/** In order of precedence: what could not be judged outranks what was judged wrong. */
export const RULINGS: Readonly<Record<FailureKind, Ruling & { class: FailureClass }>> = {
  unrecorded: { class: "harness", exit: 4, verdict: "indeterminate", action: "record_first" },
  usage: { class: "harness", exit: 2, verdict: "indeterminate", action: "fix_invocation" },
  operator: { class: "harness", exit: 2, verdict: "indeterminate", action: "human" },
  repairable: { class: "harness", exit: 2, verdict: "indeterminate", action: "fix_probe" },
  flake: { class: "flake", exit: 3, verdict: "indeterminate", action: "quarantine_ack" },
  behavior: { class: "behavior", exit: 1, verdict: "red", action: "revert" },
  unmet: { class: "unmet", exit: 6, verdict: "red", action: "build" },
  metric: { class: "metric", exit: 5, verdict: "red", action: "revert" },
};

/** Whether the next action is the agent's to take. After any other failure it must stop and tell the operator. */
export function agentCanAct(action: Action): boolean {
  return action === "revert" || action === "fix_probe" || action === "build";
}

const PRECEDENCE = Object.keys(RULINGS);

export function byPrecedence(a: Failure, b: Failure): number {
  return PRECEDENCE.indexOf(a.kind) - PRECEDENCE.indexOf(b.kind);
}
