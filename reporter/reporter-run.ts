import { relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { TestSpecification, Vitest } from "vitest/node";
import type { TestFailure } from "../matchers/task.js";
import { GateRun } from "../src/actions/gate-run.js";
import type { Testimony } from "../src/probes/vitest/suite-results.js";
import type { Outcome } from "../src/reply/outcome.js";
import type { Session } from "../src/run/session.js";
import { judgeRuns } from "../src/verdict/runs.js";
import type { Provenance } from "../src/verdict/shards.js";
import { failDeclaredCommands, testFailuresOf } from "./command-results.js";
import { fileOf, reportsOf } from "./file-reports.js";
import { type Narrowing, narrowingOf } from "./narrowing.js";
import { probeFilesOf } from "./probe-files.js";
import { isManifest } from "./sequencer.js";
import { writesShardReport } from "./shard-reports.js";
import { mergeShardResults, provenanceOf, writeShardResult } from "./shard-result.js";

const WATCHER_SETTLES_MS = 200;

/** One Vitest run, as a trial. */
export class ReporterRun {
  readonly #afresh = new Map<string, Promise<Testimony | undefined>>();
  #ready = false;
  #narrowing: Narrowing = "none";
  #everything: readonly TestSpecification[] = [];
  #provenance: Provenance | undefined;
  #commandsRun: Promise<void> | undefined;

  private constructor(
    readonly vitest: Vitest,
    readonly specifications: readonly TestSpecification[],
    readonly trial: GateRun,
  ) {}

  static async open(
    vitest: Vitest,
    specifications: readonly TestSpecification[],
    session: Session,
  ): Promise<ReporterRun> {
    const hearing = new ReporterRun(vitest, specifications, new GateRun(session));
    await hearing.#prepare();
    return hearing;
  }

  /** Of the probes that mismatched under the user's zone or locale, those that match in the pinned environment. */
  async matchingAfresh(filepath: string, ids: readonly string[]): Promise<string[]> {
    const { suite, frozen, session } = this.trial;
    const file = relative(session.project.root, filepath);
    const running = this.#afresh.get(file) ?? suite.drive([file]).then(({ seen }) => seen);
    this.#afresh.set(file, running);
    const testimony = await running;
    return ids.filter((id) => {
      const [expected, run] = [frozen.get(id)?.observation, testimony?.witnessed.get(id)?.run];
      return expected && run && judgeRuns(expected, [run]) === "pass";
    });
  }

  /** Runs the commands, and says what is wrong with these probes of vise.toml. */
  async testFailuresOf(ids: readonly string[]): Promise<[string, TestFailure][]> {
    await this.#runCommands(ids);
    return testFailuresOf(ids, this.trial);
  }

  /** For the blob report, once the commands have run. */
  shardResult(): string | undefined {
    const { index = 1, count = 1 } = this.vitest.config.shard ?? {};
    return this.#provenance && writeShardResult(this.trial, { ...this.#provenance, index, count });
  }

  /** `shardResults` are those of the merged reports, if this run only merges. */
  async conclude(shardResults: readonly string[]): Promise<Outcome> {
    if (!this.vitest.config.mergeReports) await this.#runCommands([]);
    else if (this.#ready && this.#provenance) mergeShardResults(this.trial, shardResults, this.#provenance);
    if (this.#ready) await this.trial.runMetrics();
    return this.trial.conclude({ journaled: !isLive(this.vitest) });
  }

  async #prepare(): Promise<void> {
    const { vitest, trial, specifications } = this;
    const { manifest } = trial.session;
    this.#everything = await vitest.globTestSpecifications();
    this.#narrowing = narrowingOf(vitest, trial.session, { specifications, everything: this.#everything });
    if (writesShardReport(vitest) || vitest.config.mergeReports) this.#provenance = await provenanceOf(vitest, trial);

    // What setup builds must not set off the next run, which would build again.
    const deafened = vitest.config.watch && manifest.setup !== undefined;
    if (deafened) vitest.watcher.unregisterWatcher();
    try {
      this.#ready = await trial.prepare();
    } finally {
      if (deafened) await sleep(WATCHER_SETTLES_MS).then(() => vitest.watcher.registerWatcher());
    }
  }

  #runCommands(manifestIds: readonly string[]): Promise<void> {
    this.#commandsRun ??= this.#ready ? this.#hearTestsThenRunCommands(manifestIds) : Promise.resolve();
    return this.#commandsRun;
  }

  async #hearTestsThenRunCommands(manifestIds: readonly string[]): Promise<void> {
    const { trial } = this;
    const { passes, suite, session } = trial;
    passes.addFaults(await session.guard.inspect([], { bystanders: true }));
    const testimony = suite.testimonyOf(
      reportsOf(session.project.root, await probeFilesOf(this.specifications, trial), this.#everything),
    );
    trial.hear(
      testimony,
      this.#narrowing === "none" ? undefined : (commands) => this.#judged(testimony, [...commands, ...manifestIds]),
    );

    for (const afresh of await Promise.all(this.#afresh.values())) {
      for (const [id, { run }] of afresh?.witnessed ?? []) {
        if (testimony.witnessed.get(id)?.foreign && run.seen) passes.addRun(id, run);
      }
    }
    await trial.confirmTestFiles();
    await trial.runCommands();
    if (!isLive(this.vitest)) await failDeclaredCommands(this.specifications, trial);
  }

  /** What a narrowed run set out to judge: what it met, and what it should have met in the parts that it did run. */
  #judged(testimony: Testimony, commands: readonly string[]): Set<string> {
    const byName = this.#narrowing === "tests";
    const wholeManifest =
      !byName &&
      !this.vitest.config.shard &&
      this.specifications.some((file) => isManifest(file) && fileOf(file)?.result);
    const recorded = [...this.trial.frozen].filter(([id, { source }]) =>
      source ? testimony.covers(id, { byName }) : wholeManifest,
    );
    return new Set([...commands, ...testimony.witnessed.keys(), ...recorded.map(([id]) => id)]);
  }
}

/** Watch mode and editors run again and again. They show results test by test, and their verdicts are not journaled. */
export function isLive({ config }: Vitest): boolean {
  return config.watch || Boolean(process.env.VITEST_VSCODE);
}
