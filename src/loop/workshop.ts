import { setTimeout as sleep } from "node:timers/promises";
import type { Choice } from "./agents/choose.js";
import { Checks } from "./checks/checks.js";
import { coverageCheck } from "./checks/coverage.js";
import type { Ground, GroundedRun, Run } from "./ledger/state.js";
import type { Store } from "./ledger/store.js";
import type { LoopOptions } from "./options.js";
import type { Agent, Ports } from "./ports.js";
import { Surroundings } from "./shell/environment.js";
import type { Runner } from "./shell/runner.js";
import { Work } from "./workspace/work.js";
import { Worktree } from "./workspace/worktree.js";

interface Supplies {
  /** git's top level in the user's checkout. */
  checkout: string;
  store: Store;
  runner: Runner;
  signal: AbortSignal;
}

/** Gives the state machine's ports their real counterparts, for one run. */
export class Workshop {
  readonly worktree: Worktree;
  readonly runner: Runner;
  readonly surroundings: Surroundings;

  constructor(
    readonly run: Run,
    readonly options: LoopOptions,
    readonly supplies: Supplies,
  ) {
    const { checkout, store, runner } = supplies;
    this.runner = runner;
    this.worktree = new Worktree(store.worktreeOf(run), run);
    this.surroundings = new Surroundings(checkout, [this.worktree.root, this.worktree.top], runner.bin);
  }

  warn(text: string): void {
    this.run.warnings.push(text);
    this.options.say("warning", text);
  }

  checks({ commands, gated }: Ground, { manifest }: Work): Checks {
    const { checkTimeout: timeout, crashPatterns, env: forwarded, say } = this.options;
    const settings = { root: this.worktree.root, commands, gated, timeout, crashPatterns, forwarded };
    const { fork, terms } = this.run;
    const coverage = terms.minCoverage === undefined ? undefined : coverageCheck(fork, terms.minCoverage);
    return new Checks({ ...settings, coverage, passed: manifest?.env.pass ?? [] }, this.runner, this.surroundings, say);
  }

  async ports({ ground }: GroundedRun, { hire }: Choice): Promise<Ports> {
    const { worktree, runner, surroundings } = this;
    const { store, signal } = this.supplies;
    const { say, env } = this.options;
    const workspace = await Work.open(worktree, this.run, ground);
    const forwarded = [...env, ...(workspace.manifest?.env.pass ?? [])];
    const hired = hire({ top: worktree.top, root: worktree.root, runner, surroundings, forwarded, signal, say });
    // Nothing of the agent's may still be writing when its work is judged.
    const agent: Agent = { turn: (request) => hired.turn(request).finally(() => runner.endStragglers()) };
    const wait = (ms: number): Promise<void> => sleep(ms, undefined, { signal });
    return { agent, workspace, checks: this.checks(ground, workspace), store, wait, say };
  }
}
