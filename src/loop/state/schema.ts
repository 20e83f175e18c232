import * as v from "valibot";
import type { Outcome } from "../../reply/outcome.js";

// One run, as it is stored. Later releases must go on reading this: add fields as optional, and rename none.

export const EFFORTS = ["low", "medium", "high", "xhigh", "max"] as const;

const count = v.pipe(v.number(), v.minValue(0));
const texts = v.array(v.string());
const gitObject = v.pipe(v.string(), v.regex(/^[0-9a-f]{40,64}$/));

const usage = v.object({ input: count, output: count, cacheRead: count, cacheWrite: count, cost: v.optional(count) });
const modelChoice = v.object({ model: v.string(), effort: v.picklist(EFFORTS) });

const attempt = v.object({
  attempt: count,
  config: modelChoice,
  /** An `unfinished` attempt is under way, or was cut short before anything could be said of it. */
  verdict: v.picklist(["pass", "fail", "void", "unfinished"]),
  usage,
  /** For each turn that has not reported its cost, the USD that the cap had left for it, or null without a cap. */
  unreported: v.optional(v.array(v.nullable(count))),
  errors: v.optional(v.string()),
  startedAt: v.string(),
  endedAt: v.string(),
});

const ending = v.object({
  name: v.literal("ended"),
  state: v.picklist(["passed", "failed", "void"]),
  reason: v.string(),
  remedy: v.string(),
  /** The agent could not be reached, or refused to start. Running again goes on with the same work. */
  outage: v.optional(v.picklist(["unreachable", "refused"])),
  /** The cap that ended it. Running again with more room goes on with the same work. */
  cap: v.optional(v.picklist(["attempts", "cost", "time"])),
  commit: v.optional(gitObject),
});

const step = v.variant("name", [
  v.object({ name: v.literal("prepare") }),
  v.object({ name: v.literal("turn") }),
  // A flake ends the run, so `flakes` is above 0 only in what an older vise stored.
  v.object({ name: v.literal("check"), tree: gitObject, rounds: count, flakes: count }),
  v.object({ name: v.literal("commit"), tree: gitObject }),
  ending,
]);

/** What the operator asked of the work, besides the goal. */
const constraints = v.object({
  verify: texts,
  scope: texts,
  contracts: v.array(v.object({ path: v.string(), hash: v.string() })),
  minCoverage: v.optional(count),
  /** In seconds. */
  fuzz: v.optional(count),
});

const coverage = v.object({
  executed: count,
  load_only: count,
  not_executed: count,
  percent: v.optional(count),
  unmeasured: texts,
});

/** The worktree as the agent first found it. */
const initialTree = v.object({
  /** The fork with the contracts copied in: what the guards compare with. */
  tree: gitObject,
  /** The fork with what the install step and the links changed. */
  installed: gitObject,
  /** Paths from the top level that are never part of the work, whatever the agent tells git about them. */
  apart: texts,
  /** The ignored paths that were there before any check ran. No others are left for the agent to find. */
  furnishings: texts,
  commands: texts,
  gated: v.boolean(),
  /** Unignored files that the checks wrote on the untouched fork. */
  byproducts: texts,
});

export const runSchema = v.object({
  v: v.literal(1),
  id: v.string(),
  outcome: v.string(),
  /** The project's root in the user's checkout, and the way there from git's top level. */
  repository: v.string(),
  prefix: v.string(),
  fork: gitObject,
  branch: v.string(),
  startedAt: v.pipe(v.string(), v.isoTimestamp()),
  updatedAt: v.pipe(v.string(), v.isoTimestamp()),
  terms: constraints,
  ground: v.optional(initialTree),
  step,
  timeline: v.array(attempt),
  /** The tree of the last failed attempt, and whether it was the checks that failed it. */
  lastFailure: v.optional(v.object({ tree: gitObject, checked: v.boolean() })),
  /** How much of the worktree's journal has been seen. It may only grow. */
  journal: v.optional(v.object({ size: count, hash: v.string() })),
  /** An agent CLI's conversation, and the running totals that it last reported. */
  session: v.optional(v.object({ agent: v.string(), id: v.string(), totals: usage })),
  /** The gate's last reply. */
  vise: v.optional(v.custom<Outcome>((reply) => typeof reply === "object")),
  /** How many changed lines the probes ran, in the last round. */
  coverage: v.optional(coverage),
  /** The inputs on which fuzzing has found a difference, by target. The agent cannot lose them here. */
  findings: v.optional(v.record(v.string(), texts)),
  warnings: texts,
});

export type LoopRun = v.InferOutput<typeof runSchema>;
export type LoopStep = LoopRun["step"];
export type LoopEnding = v.InferOutput<typeof ending>;
export type Attempt = v.InferOutput<typeof attempt>;
export type InitialTree = v.InferOutput<typeof initialTree>;
export type Installed = Pick<InitialTree, "installed" | "apart" | "furnishings">;
export type Constraints = LoopRun["terms"];
export type LineCounts = v.InferOutput<typeof coverage>;
export type ModelChoice = Attempt["config"];
export type Effort = ModelChoice["effort"];
export type AgentSession = NonNullable<LoopRun["session"]>;

/** A run whose worktree is ready. */
export type PreparedRun = LoopRun & { ground: InitialTree };

export function attemptsUsed({ timeline }: LoopRun): number {
  return timeline.filter(({ verdict }) => verdict !== "unfinished").length;
}
