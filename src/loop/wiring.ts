import { setTimeout as sleep } from "node:timers/promises";
import type { DisposableCheckout } from "../git/checkouts/disposable.js";
import { LinkedCheckout } from "../git/checkouts/linked.js";
import type { AgentSetup } from "./agents/choose.js";
import { Checks } from "./checks/checks.js";
import { CloneChecks } from "./checks/clone-checks.js";
import { coverageCheck } from "./checks/vise-checks.js";
import type { LoopOptions } from "./options.js";
import type { Agent, Ports, WorkFiles } from "./ports.js";
import { LoopEnvironment } from "./shell/environment.js";
import type { Runner } from "./shell/runner.js";
import type { InitialTree, LoopRun, PreparedRun } from "./state/schema.js";
import type { Resources, WiringParts } from "./wiring-parts.js";
import { Work } from "./work/agent-changes.js";
import { commitMessageOf } from "./work/commit-message.js";

/** Gives the state machine's ports their real counterparts, for one run. */
export class LoopWiring implements WiringParts {
  readonly worktree: LinkedCheckout;
  readonly runner: Runner;

  constructor(
    readonly run: LoopRun,
    readonly options: LoopOptions,
    readonly resources: Resources,
  ) {
    const { store, runner } = resources;
    this.runner = runner;
    this.worktree = new LinkedCheckout(store.worktreeOf(run), run);
  }

  environmentOf({ root, top }: DisposableCheckout): LoopEnvironment {
    return new LoopEnvironment(this.resources.checkout, [root, top], this.runner.bin);
  }

  warn(text: string): void {
    this.run.warnings.push(text);
    this.options.say("warning", text);
  }

  checks(checkout: DisposableCheckout, { commands, gated }: InitialTree, { manifest }: Work): Checks {
    const { checkTimeout: timeout, crashPatterns, env: forwarded, say } = this.options;
    const settings = { root: checkout.root, commands, gated, timeout, crashPatterns, forwarded };
    const { fork, terms } = this.run;
    const coverage = terms.minCoverage === undefined ? undefined : coverageCheck(fork, terms.minCoverage);
    const fuzz = terms.fuzz === undefined ? undefined : { fork, seconds: terms.fuzz };
    const environment = this.environmentOf(checkout);
    return new Checks({ ...settings, coverage, fuzz, passed: manifest?.env.pass ?? [] }, this.runner, environment, say);
  }

  async ports({ ground }: PreparedRun, { createAgent }: AgentSetup): Promise<Ports> {
    const { worktree, runner } = this;
    const { store, signal } = this.resources;
    const { say, env } = this.options;
    const work = await Work.open(worktree, this.run, ground);
    const forwarded = [...env, ...(work.manifest?.env.pass ?? [])];
    const created = createAgent({
      top: worktree.top,
      root: worktree.root,
      runner,
      environment: this.environmentOf(worktree),
      forwarded,
      signal,
      say,
    });
    // Nothing of the agent's may still be writing when its work is judged.
    const agent: Agent = { turn: (request) => created.turn(request).finally(() => runner.killRemaining()) };
    const wait = (ms: number): Promise<void> => sleep(ms, undefined, { signal });
    const files: WorkFiles = {
      snapshot: () => work.snapshot(),
      breach: (tree, since) => work.breach(tree, since),
      commit: (tree) => worktree.commit(tree, commitMessageOf(this.run)),
    };
    return { agent, work: files, checks: new CloneChecks(this, ground, work), store, wait, say };
  }
}
