import { countOf, listOf } from "../text/phrases.js";
import { budgetLeft, hasUnknownCost } from "./budget.js";
import { type CheckResult, type Ports, RESULT_KINDS, type Turn, type TurnRequest } from "./ports.js";
import { promptFor } from "./prompt.js";
import {
  type Attempt,
  attemptsUsed,
  type LoopEnding,
  type LoopStep,
  type ModelChoice,
  type PreparedRun,
} from "./state/schema.js";
import { NO_USAGE, sumOf } from "./usage.js";

export interface Limits {
  /** One for each attempt. The last serves every further attempt. */
  models: readonly ModelChoice[];
  maxAttempts: number;
  /** In USD, or Infinity. */
  maxCost: number;
}

const MOST_ROUNDS = 3;
const BACKOFF_MS = [1000, 2000, 4000, 8000, 16_000, 32_000];
const LONGEST_WAIT_MS = 300_000;

const LOOK = "look at the work in the worktree";

/**
 *     turn ──► check ──► commit ──► ended
 *      ▲ │      │ ▲ │
 *      └─┴──────┘ └─┘ inconclusive
 *       failed
 *
 * Only `check` leads to `commit`, and only when every check passed. The state is saved after each step.
 */
export class Machine {
  constructor(
    readonly run: PreparedRun,
    readonly limits: Limits,
    readonly ports: Ports,
  ) {}

  async drive(): Promise<LoopEnding> {
    const { run } = this;
    while (run.step.name !== "ended") {
      run.step = await this.#take(run.step);
      this.ports.store.save(run);
    }
    return run.step;
  }

  #take(step: Exclude<LoopStep, LoopEnding>): Promise<LoopStep> {
    if (step.name === "check") return this.#check(step);
    return step.name === "commit" ? this.#commit(step.tree) : this.#turn();
  }

  async #turn(): Promise<LoopStep> {
    const { run, limits } = this;
    const used = attemptsUsed(run);
    if (used >= limits.maxAttempts) {
      return capped("attempts", `no pass in ${countOf(used, "attempt")}`, "a higher --max-attempts");
    }
    if (this.#budget() <= 0) return this.#outOfMoney();

    const turn = await this.#outlastOutages(this.#begin(used));
    const tree = await this.ports.work.snapshot();
    const breach = await this.ports.work.breach(tree, { tree: run.ground.tree });
    if (breach) return this.#void(breach);
    switch (turn.kind) {
      case "done":
        return { name: "check", tree, rounds: 0, flakes: 0 };
      case "botched":
        return this.#fail({ tree, checked: false }, turn.why);
      case "out-of-money":
        return this.#outOfMoney();
      default: {
        const remedy =
          turn.kind === "refused"
            ? `${turn.remedy ?? "correct that"}, and run again`
            : "wait, then run the same command to resume";
        return { ...ended("void", `the agent could not work: ${turn.why}`, remedy), outage: turn.kind };
      }
    }
  }

  /** Opens an attempt, or takes up the one that was cut short. */
  #begin(number: number): TurnRequest {
    const { run } = this;
    const choice = this.limits.models.reduce((reached, next, at) => (at <= number ? next : reached));
    const prompt = promptFor(run);
    const now = new Date().toISOString();
    const fresh = { attempt: number, verdict: "unfinished", usage: NO_USAGE, startedAt: now, endedAt: now } as const;
    const attempt: Attempt = { ...fresh, ...run.timeline[number], config: choice };
    run.timeline[number] = attempt;
    const save = (): void => {
      attempt.endedAt = new Date().toISOString();
      this.ports.store.save(run);
    };
    save();
    this.ports.say("step", `attempt ${number + 1} of ${this.limits.maxAttempts}: ${choice.model}@${choice.effort}`);
    return {
      attempt: number,
      choice,
      prompt,
      budget: () => this.#budget(),
      spend: (usage) => {
        attempt.usage = sumOf([attempt.usage, usage]);
        save();
      },
      awaitCost: () => {
        const { unreported } = attempt;
        const left = this.#budget();
        attempt.unreported = [...(unreported ?? []), left < Infinity ? left : null];
        save();
        return () => {
          attempt.unreported = unreported;
          save();
        };
      },
      session: () => run.session,
      keepSession: (session) => {
        run.session = session;
        save();
      },
    };
  }

  async #outlastOutages(request: TurnRequest): Promise<Turn> {
    for (let failures = 0; ; failures++) {
      const turn = await this.ports.agent.turn(request);
      if (turn.kind !== "unreachable") return turn;
      if (request.budget() <= 0) {
        this.ports.say("step", turn.why);
        return { kind: "out-of-money" };
      }
      if (turn.progressed) failures = 0;
      const backoff = BACKOFF_MS[failures];
      if (backoff === undefined) return turn;
      const pause = Math.min(turn.retryAfterMs ?? backoff, LONGEST_WAIT_MS);
      this.ports.say("step", `${turn.why}; trying again in ${Math.round(pause / 1000)} s`);
      await this.ports.wait(pause);
    }
  }

  async #check(step: Extract<LoopStep, { name: "check" }>): Promise<LoopStep> {
    const { run } = this;
    const { work, checks, say } = this.ports;
    if (step.flakes > 0) return this.#void("the gate found a flaky probe before the run was interrupted");
    // The step's own tree is out of date if a person edited the worktree while the run was interrupted.
    const tree = await work.snapshot();
    const byEdits = tree !== step.tree && (await work.breach(tree, { tree: run.ground.tree }));
    if (byEdits) return this.#void(byEdits);
    if (tree === run.ground.tree) return this.#fail({ tree, checked: false }, "no file was changed");
    if (tree === run.lastFailure?.tree && run.lastFailure.checked) {
      return this.#fail(run.lastFailure, "nothing was changed since the last failure");
    }

    const { results, vise, coverage, breach, rewrote } = await checks.round(tree);
    Object.assign(run, { vise, coverage });
    if (breach) return this.#void(breach);
    if (rewrote) results.push({ kind: "inconclusive", summary: "the checks rewrote files of the work" });

    const { kind, summary, errors } = worstOf(results);
    if (kind === "pass") return { name: "commit", tree };
    const left = rewrote ? await work.snapshot() : tree;
    if (kind === "fail") return this.#fail({ tree: left, checked: true }, summary, errors);
    if (kind === "halt") return this.#void(summary, errors);
    const rounds = step.rounds + 1;
    if (rounds >= MOST_ROUNDS) {
      return this.#void(`the checks were inconclusive ${rounds} times: ${summary}`, errors);
    }
    say("step", `inconclusive, checking again: ${summary}`);
    return { ...step, tree, rounds };
  }

  async #commit(tree: string): Promise<LoopStep> {
    const commit = await this.ports.work.commit(tree);
    this.#close("pass");
    return { ...ended("passed", "every check passed", `review ${this.run.branch}, then merge it`), commit };
  }

  #fail(failure: NonNullable<PreparedRun["lastFailure"]>, summary: string, errors = summary): LoopStep {
    const stalled = failure.tree === this.run.lastFailure?.tree;
    this.run.lastFailure = failure;
    this.#close("fail", errors);
    this.ports.say("step", `failed: ${summary}`);
    if (!stalled) return { name: "turn" };
    return ended(
      "failed",
      `stalled: the same tree failed twice in a row (${summary})`,
      `${LOOK}, or restate the outcome`,
    );
  }

  #void(reason: string, errors = reason): LoopEnding {
    this.#close("void", errors);
    return ended("void", reason, `${LOOK}, remove that cause, and run again`);
  }

  #outOfMoney(): LoopEnding {
    const cap = `the cost cap of $${this.limits.maxCost}`;
    if (!this.run.timeline.some(hasUnknownCost)) return capped("cost", `${cap} was reached`, "a higher --max-cost");
    const room = Number.isFinite(this.#budget()) ? "a higher --max-cost" : "no --max-cost";
    const ending = capped("cost", `the cost of a turn is unknown, so ${cap} may have been reached`, room);
    return { ...ending, remedy: `${ending.remedy}; --force starts afresh` };
  }

  #close(verdict: Attempt["verdict"], errors?: string): void {
    Object.assign(this.run.timeline.at(-1) ?? {}, { verdict, errors, endedAt: new Date().toISOString() });
  }

  #budget(): number {
    return budgetLeft(this.run.timeline, this.limits.maxCost);
  }
}

export function ended(state: LoopEnding["state"], reason: string, remedy: string): LoopEnding {
  return { name: "ended", state, reason, remedy };
}

export function capped(cap: NonNullable<LoopEnding["cap"]>, reason: string, room: string): LoopEnding {
  return { ...ended("failed", reason, `${LOOK}, or run again with ${room} to go on with it`), cap };
}

/** The results of the gravest kind, as one. A round that checked nothing has not passed. */
function worstOf(results: readonly CheckResult[]): CheckResult {
  const kind = RESULT_KINDS.findLast((kind) => results.some((result) => result.kind === kind));
  if (!kind) return { kind: "halt", summary: "no check ran" };
  const worst = results.filter((result) => result.kind === kind);
  const errors = worst.map(({ summary, errors }) => (errors ? `${summary}\n${errors}` : summary)).join("\n\n");
  return { kind, summary: listOf(worst.map(({ summary }) => summary)), errors };
}
