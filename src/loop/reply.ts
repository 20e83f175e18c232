import { type Envelope, envelope } from "../reply/envelope.js";
import type { Outcome } from "../reply/outcome.js";
import { hasUnknownCost } from "./budget.js";
import {
  type Attempt,
  attemptsUsed,
  type Effort,
  type LineCounts,
  type LoopEnding,
  type LoopRun,
} from "./state/schema.js";
import type { Store } from "./state/store.js";
import { sumOf, type Usage } from "./usage.js";

export interface LoopReply extends Envelope {
  id: string;
  passed: boolean;
  state: LoopEnding["state"];
  reason: string;
  attempts: number;
  branch: string;
  worktree: string;
  commit?: string | undefined;
  /** The outcome had passed before, and nothing ran. */
  already?: true | undefined;
  finalModel?: string | undefined;
  finalEffort?: Effort | undefined;
  gate: { commands: string[]; source: "explicit" | "detected" };
  contract: boolean;
  scope: boolean;
  vise?: Outcome | undefined;
  coverage?: LineCounts | undefined;
  usage: Usage;
  /** What the other runs of this outcome spent. */
  earlierUsage?: Usage | undefined;
  timeline: Omit<Attempt, "unreported">[];
  warnings: string[];
}

export function usageOf(...runs: LoopRun[]): Usage {
  return usageOfAttempts(runs.flatMap(({ timeline }) => timeline));
}

function usageOfAttempts(attempts: readonly Attempt[]): Usage {
  const { cost, ...tokens } = sumOf(attempts.map(({ usage }) => usage));
  return cost === undefined || attempts.some(hasUnknownCost) ? tokens : { ...tokens, cost };
}

function shownAttempt(attempt: Attempt): LoopReply["timeline"][number] {
  const { unreported: _, ...shown } = attempt;
  return { ...shown, usage: usageOfAttempts([attempt]) };
}

export function replyOf(
  run: LoopRun,
  { state, reason, remedy, outage, commit }: LoopEnding,
  { store, history, already }: { store: Store; history: readonly LoopRun[]; already?: string },
): LoopReply {
  const { id, branch, terms, ground, timeline } = run;
  const passed = state === "passed";
  const detail = already ? `it has already passed, ${already}; --force redoes it` : `${reason}; ${remedy}`;
  const others = history.filter((other) => other.branch !== branch && other.timeline.length > 0);
  const coverage = terms.minCoverage === undefined ? [] : [`vise coverage --fail-under ${terms.minCoverage}`];
  const fuzz = terms.fuzz === undefined ? [] : [`vise fuzz --time ${terms.fuzz}`];
  return {
    ...envelope("loop", passed ? "proceed" : "human", detail, passed ? 0 : outage === "refused" ? 2 : 1),
    id,
    passed,
    state,
    reason,
    attempts: attemptsUsed(run),
    branch,
    worktree: store.worktreeOf(run),
    commit,
    already: already ? true : undefined,
    finalModel: timeline.at(-1)?.config.model,
    finalEffort: timeline.at(-1)?.config.effort,
    gate: {
      commands: [...(ground?.commands ?? []), ...(ground?.gated ? ["vise gate"] : []), ...coverage, ...fuzz],
      source: terms.verify.length > 0 ? "explicit" : "detected",
    },
    contract: terms.contracts.length > 0,
    scope: terms.scope.length > 0,
    vise: run.vise,
    coverage: run.coverage,
    usage: usageOf(run),
    earlierUsage: others.length > 0 ? usageOf(...others) : undefined,
    timeline: timeline.map(shownAttempt),
    warnings: run.warnings,
  };
}
