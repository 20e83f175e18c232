// All that the state machine knows of the world.

import type { Outcome } from "../reply/outcome.js";
import type { AgentSession, LineCounts, LoopRun, ModelChoice } from "./state/schema.js";
import type { Usage } from "./usage.js";

/** A line for whoever watches. A `step` or `warning` is always shown, a `detail` under -v, a `thought` under --reasoning. */
export type Say = (kind: "step" | "warning" | "detail" | "thought", text: string) => void;

export interface TurnRequest {
  attempt: number;
  choice: ModelChoice;
  prompt: string;
  /** The USD that are left, or Infinity. */
  budget(): number;
  /** Called as soon as something is spent, so that a kill cannot lose it. */
  spend(usage: Usage): void;
  /**
   * Called before an agent works whose spending is reported only at the end, if at all. The run's cost is unknown
   * until the returned function is called, so that a killed turn is not free.
   */
  awaitCost(): () => void;
  session(): AgentSession | undefined;
  keepSession(session: AgentSession | undefined): void;
}

export type Turn =
  | { kind: "done" }
  /** The agent's own failure, such as an empty answer. It costs an attempt. */
  | { kind: "botched"; why: string }
  | { kind: "out-of-money" }
  /** The provider's failure. `progressed` says that some of the turn did work. */
  | { kind: "unreachable"; why: string; retryAfterMs?: number | undefined; progressed?: boolean }
  /** Waiting would not help: a bad key, an unknown model. */
  | { kind: "refused"; why: string; remedy?: string | undefined };

export interface Agent {
  /** Asked again with the same attempt, it goes on where it was cut off. */
  turn(request: TurnRequest): Promise<Turn>;
}

/** The tree that the guards compare with, and the paths that are free of the scope. */
export interface Start {
  tree: string;
  byproducts?: readonly string[];
}

export interface WorkFiles {
  /** The id of the git tree that holds the work as it is now. */
  snapshot(): Promise<string>;
  /** Why this tree voids the run, if it does. */
  breach(tree: string, since: Start): Promise<string | undefined>;
  /** Makes this tree the branch's one commit on top of the fork. */
  commit(tree: string): Promise<string>;
}

/** From best to worst, which is the order in which they decide a round. `halt` needs a person, as a flaky probe does. */
export const RESULT_KINDS = ["pass", "inconclusive", "fail", "halt"] as const;

export interface CheckResult {
  kind: (typeof RESULT_KINDS)[number];
  /** One line. */
  summary: string;
  /** What the agent needs to know, bounded. */
  errors?: string;
}

export interface Round {
  results: CheckResult[];
  vise?: Outcome | undefined;
  coverage?: LineCounts | undefined;
  /** Why what the install or the checks did voids the run. */
  breach?: string;
  /** The checks changed files of the work, as a formatter does. */
  rewrote?: true;
}

export interface Ports {
  agent: Agent;
  work: WorkFiles;
  /** Judges a fresh clone of the tree. The worktree changes only where the checks rewrote the work. */
  checks: { round(tree: string): Promise<Round> };
  store: { save(run: LoopRun): void };
  wait(ms: number): Promise<void>;
  say: Say;
}
