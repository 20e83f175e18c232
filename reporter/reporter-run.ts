import { relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { File } from "@vitest/runner";
import type { TestSpecification, Vitest } from "vitest/node";
import type { TestFailure } from "../matchers/task-notes.js";
import { GateRun } from "../src/actions/gate-run.js";
import type { Fallible, Run } from "../src/model/run.js";
import { foundIn } from "../src/probes/vitest/kind.js";
import { driveVitest } from "../src/probes/vitest/start-driver.js";
import { SuiteResults } from "../src/probes/vitest/suite-results.js";
import type { Outcome } from "../src/reply/outcome.js";
import { extend } from "../src/run/results.js";
import type { Session } from "../src/run/session.js";
import { judgeRuns } from "../src/verdict/flake-rule.js";
import type { Provenance } from "../src/verdict/shards.js";
import { failDeclaredCommands, testFailuresOf } from "./command-results.js";
import { reportsOf } from "./file-reports.js";
import { type Narrowing, narrowingOf } from "./narrowing.js";
import { probeFilesOf } from "./probe-files.js";
import { isManifest } from "./sequencer.js";
import { writesShardReport } from "./shard-reports.js";
import { mergeShardResults, provenanceOf, writeShardResult } from "./shard-result.js";
import { pointToVerdict } from "./shared-failures.js";
import { fileOf } from "./vitest-internals.js";

const WATCHER_SETTLES_MS = 200;

/** One Vitest run, as a gate. */
export class ReporterRun {
  readonly #reruns = new Map<string, Promise<Fallible<SuiteResults>>>();
  #ready = false;
  #narrowing: Narrowing = "none";
  #everything: readonly TestSpecification[] = [];
  #provenance: Provenance | undefined;
  #commandsRun: Promise<void> | undefined;

  private constructor(
    readonly vitest: Vitest,
    readonly specifications: readonly TestSpecification[],
    readonly gateRun: GateRun,
  ) {}

  static async open(
    vitest: Vitest,
    specifications: readonly TestSpecification[],
    session: Session,
  ): Promise<ReporterRun> {
    const run = new ReporterRun(vitest, specifications, new GateRun(session));
    await run.#prepare();
    return run;
  }

  /** Of the probes that mismatched under the user's zone or locale, those that match in the manifest's environment. */
  async matchingOnRerun(filepath: string, ids: readonly string[]): Promise<string[]> {
    const { recorded, session } = this.gateRun;
    const file = relative(session.project.root, filepath);
    const running = this.#reruns.get(file) ?? driveVitest(session, { purpose: "replay", recorded }, { files: [file] });
    this.#reruns.set(file, running);
    const { seen: suite } = await running;
    return ids.filter((id) => this.#matches(id, suite?.runs.get(id)));
  }

  #matches(id: string, run: Run | undefined): boolean {
    const expected = this.gateRun.recorded.get(id)?.observation;
    return expected !== undefined && run !== undefined && judgeRuns(expected, [run]) === "pass";
  }

  /** Runs the commands, and says what is wrong with these probes of vise.toml. */
  async testFailuresOf(ids: readonly string[]): Promise<[string, TestFailure][]> {
    await this.#runCommands(ids);
    return testFailuresOf(ids, this.gateRun, { live: isLive(this.vitest) });
  }

  /**
   * Rewords the errors that many tests share. Other reporters print while this one is still concluding, so it is done
   * as the last test file ends, from a judgment that is used for nothing else.
   */
  async shareFailures(files: readonly File[]): Promise<void> {
    const { gateRun } = this;
    // To a narrowed run, the probes of the other files would look gone.
    const seesMoves = this.#ready && this.#narrowing === "none";
    const found = seesMoves ? foundIn(await this.#suiteResults(), gateRun.session) : {};
    const { failures } = gateRun.judge(extend(gateRun.results, found));
    for (const file of files) pointToVerdict(file, failures);
  }

  /** For the shard report, once the commands have run. */
  shardResult(): string | undefined {
    const { index = 1, count = 1 } = this.vitest.config.shard ?? {};
    return this.#provenance && writeShardResult(this.gateRun, { ...this.#provenance, index, count });
  }

  /** `shardResults` are those of the merged reports, if this run only merges. */
  async conclude(shardResults: readonly string[]): Promise<Outcome> {
    if (!this.vitest.config.mergeReports) await this.#runCommands([]);
    else if (this.#ready && this.#provenance) mergeShardResults(this.gateRun, shardResults, this.#provenance);
    if (this.#ready) await this.gateRun.runMetrics();
    return this.gateRun.conclude({ journaled: !isLive(this.vitest) });
  }

  async #prepare(): Promise<void> {
    const { vitest, gateRun, specifications } = this;
    const { manifest } = gateRun.session;
    this.#everything = await vitest.globTestSpecifications();
    this.#narrowing = narrowingOf(vitest, gateRun.session, { specifications, everything: this.#everything });
    if (writesShardReport(vitest) || vitest.config.mergeReports) this.#provenance = await provenanceOf(vitest, gateRun);

    // What setup builds must not set off the next run, which would build again.
    const pauseWatcher = vitest.config.watch && manifest.setup !== undefined;
    if (pauseWatcher) vitest.watcher.unregisterWatcher();
    try {
      this.#ready = await gateRun.prepare();
    } finally {
      if (pauseWatcher) await sleep(WATCHER_SETTLES_MS).then(() => vitest.watcher.registerWatcher());
    }
  }

  #runCommands(manifestIds: readonly string[]): Promise<void> {
    this.#commandsRun ??= this.#ready ? this.#addTestsThenRunRest(manifestIds) : Promise.resolve();
    return this.#commandsRun;
  }

  async #addTestsThenRunRest(manifestIds: readonly string[]): Promise<void> {
    const { gateRun } = this;
    const { session } = gateRun;
    gateRun.add({ faults: await session.guard.inspect([], { bystanders: true }) });
    const suite = await this.#suiteResults();
    const reruns = (await Promise.all(this.#reruns.values())).flatMap(({ seen }) => seen ?? []);
    // The manifest's environment decides, also against a probe that matched in the user's own.
    for (const [id, run] of reruns.flatMap(({ runs }) => [...runs])) {
      if (!this.#matches(id, run) && this.#matches(id, suite.runs.get(id))) suite.foreign.add(id);
    }
    gateRun.add(foundIn(suite, session));
    if (this.#narrowing !== "none") gateRun.narrowTo(this.#judged(suite, manifestIds));

    for (const { runs, faults } of reruns) {
      gateRun.add({ runs: [...runs].filter(([id]) => suite.foreign.has(id)), faults });
    }
    await gateRun.runProbes();
    if (!isLive(this.vitest)) await failDeclaredCommands(this.specifications, gateRun);
  }

  async #suiteResults(): Promise<SuiteResults> {
    const { session, recorded } = this.gateRun;
    const files = await probeFilesOf(this.specifications, this.gateRun);
    return new SuiteResults(reportsOf(session.project.root, files, this.#everything), recorded);
  }

  /** What a narrowed run set out to judge: what it met, and what it should have met in the parts that it did run. */
  #judged(suite: SuiteResults, manifestIds: readonly string[]): Set<string> {
    const byName = this.#narrowing === "tests";
    const wholeManifest =
      !byName &&
      !this.vitest.config.shard &&
      this.specifications.some((file) => isManifest(file) && fileOf(file)?.result);
    const recorded = [...this.gateRun.recorded].filter(([id, { source }]) =>
      source ? suite.covers(id, { byName }) : wholeManifest,
    );
    const found = [...this.gateRun.results.probes].filter(([, { source }]) => source).map(([id]) => id);
    return new Set([...manifestIds, ...found, ...recorded.map(([id]) => id)]);
  }
}

/** Watch mode and editors run again and again. They show results test by test, and their verdicts are not journaled. */
export function isLive({ config }: Vitest): boolean {
  return config.watch || Boolean(process.env.VITEST_VSCODE);
}
