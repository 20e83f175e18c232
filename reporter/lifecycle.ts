import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { File } from "@vitest/runner";
import type { TestModule, TestSpecification, Vitest } from "vitest/node";
import type { WorkerRequest } from "../matchers/task-notes.js";
import { Refusal } from "../src/model/failure.js";
import { versionProblem } from "../src/probes/vitest/installation.js";
import { workerConfigFor } from "../src/probes/vitest/start-driver.js";
import { removeScratch } from "../src/process/scratch.js";
import { errorOutcome, interruption } from "../src/reply/errors.js";
import type { Outcome } from "../src/reply/outcome.js";
import { type ProgressEvent, WAITING } from "../src/run/options.js";
import { openSession, type Session } from "../src/run/session.js";
import { writeWithFolders } from "../src/util/files.js";
import { closingLines, ordinaryFailures } from "./display.js";
import { adoptManifest } from "./manifest-project.js";
import { isLive, ReporterRun } from "./reporter-run.js";
import { inOtherShards, isManifest } from "./sequencer.js";
import { stubEarly } from "./setup-file.js";
import { relocateShardReports, renameForMerge, writesShardReport } from "./shard-reports.js";
import { hasFailedProbe } from "./shared-failures.js";
import { provideWorkerConfig, taskOf, useFreshModuleCache } from "./vitest-internals.js";

const WORKERS_SPAWN_MS = 30;
const RUN_BEGINS_MS = 5000;

/** Gives each run of one Vitest its verdict. Whatever goes wrong on the way becomes that verdict, never an exception. */
export class RunLifecycle {
  #specifications: readonly TestSpecification[] = [];
  readonly #shardResults: string[] = [];
  #ended: File[] = [];
  #session: Session | undefined;
  #run: Promise<ReporterRun | undefined> | undefined;
  #caught: { error: unknown } | undefined;
  #outcome: Outcome | undefined;
  #closingLines: (() => string[]) | undefined;
  #lastRunOver = Promise.resolve();
  #markOver = (): void => {};

  private constructor(
    readonly vitest: Vitest,
    readonly outputFile: string | undefined,
  ) {}

  /** Undefined inside one of the project's own probes, where vise must neither deadlock nor recurse. */
  static async attach(vitest: Vitest, outputFile: string | undefined): Promise<RunLifecycle | undefined> {
    if ((await adoptManifest(vitest)) === "nested") return undefined;
    // A Vitest that is too old is left as it is, and the verdict says so.
    if (!versionProblem(vitest.version)) prepare(vitest);
    const lifecycle = new RunLifecycle(vitest, outputFile);
    // Printing on close puts the verdict after the coverage table.
    vitest.onClose(() => lifecycle.#close());
    // Coverage thresholds and teardown overwrite an exit code that is set any earlier.
    if (!isLive(vitest)) process.once("exit", () => lifecycle.#setExitCode());
    return lifecycle;
  }

  /** Vitest announces a run before the last one has ended, as when a file is saved during an editor's run. */
  start(specifications: readonly TestSpecification[]): Promise<void> {
    const started = this.#lastRunOver.then(() => this.#begin(specifications));
    const over = (): Promise<void> => this.#untilOver();
    this.#lastRunOver = started.then(over, over);
    return started;
  }

  /** A run that Vitest breaks off is never reported as ended. */
  #untilOver(): Promise<void> {
    return new Promise((resolve) => {
      this.#markOver = resolve;
      setTimeout(() => this.vitest.waitForTestRunEnd().then(resolve, () => resolve()), RUN_BEGINS_MS).unref();
    });
  }

  async #begin(specifications: readonly TestSpecification[]): Promise<void> {
    const { vitest } = this;
    this.#release();
    this.#specifications = specifications;
    this.#ended = [];
    this.#caught = undefined;
    // From here on, a run that never reaches its end is not green.
    this.#outcome = errorOutcome("gate", interruption("Vitest"));
    const session = await this.#catching(() => this.#openSession());
    if (!session) return;
    this.#session = session;
    const workerConfig = workerConfigFor(session, isLive(vitest) ? "watch" : "run");
    provideWorkerConfig(vitest, workerConfig);

    // Unless something must be done before the tests, the baseline is read while their workers start.
    const { setup, env } = session.manifest;
    const first = setup !== undefined || env.on_mismatch === "replay" || writesShardReport(vitest);
    this.#run = this.#catching(async () => {
      if (!first) await sleep(WORKERS_SPAWN_MS);
      return ReporterRun.open(vitest, specifications, session);
    });
    const run = first ? await this.#run : undefined;
    if (run) provideWorkerConfig(vitest, { ...workerConfig, toolChanges: [...run.gateRun.toolChanges] });
  }

  /** Shard results are read as they pass, because Vitest keeps only one of two reports of the same shard. */
  collect(module: TestModule): void {
    const shardResult = Reflect.get(module.meta(), "viseShardResult");
    if (typeof shardResult === "string") this.#shardResults.push(shardResult);
  }

  async finish(module: TestModule): Promise<void> {
    if (isManifest(module)) {
      if (writesShardReport(this.vitest)) renameForMerge(this.vitest, taskOf(module));
      return;
    }
    this.#ended.push(taskOf(module));
    const awaited = this.#specifications.filter((file) => !isManifest(file) && !inOtherShards.has(file));
    if (isLive(this.vitest) || this.#ended.length < awaited.length) return;
    const failed = this.#ended.filter(hasFailedProbe);
    if (failed.length > 0) await this.#catching(async () => (await this.#run)?.shareFailures(failed));
  }

  async answer(request: WorkerRequest, filepath: string): Promise<void> {
    const run = await this.#run;
    if (request.type === "vise:rerun") {
      request.matching = await this.#catching(async () => run?.matchingOnRerun(filepath, request.ids));
    } else {
      const testFailures = await this.#catching(async () => run?.testFailuresOf(request.ids));
      const message = errorOutcome("gate", this.#caught?.error).next.detail;
      request.shardResult = testFailures && run?.shardResult();
      request.testFailures = testFailures ?? request.ids.map((id) => [id, { message, shared: true }]);
    }
  }

  async end(): Promise<void> {
    const run = await this.#run;
    const concluded = this.#caught ? undefined : await this.#catching(async () => run?.conclude(this.#shardResults));
    this.#release();
    this.#outcome = concluded ?? errorOutcome("gate", this.#caught?.error);
    this.#writeReply(this.#outcome);

    const [outcome, failures] = [this.#outcome, ordinaryFailures(this.#specifications)];
    this.#closingLines = () =>
      closingLines(outcome, {
        failures,
        otherwiseFailed: !isLive(this.vitest) && Boolean(process.exitCode),
      });
    this.#markOver();
  }

  printClosingLines(): void {
    const lines = this.#closingLines?.();
    this.#closingLines = undefined;
    if (lines) this.vitest.logger.log(lines.join("\n"));
  }

  #openSession(): Promise<Session> {
    const { config, logger, version } = this.vitest;
    const tooOld = versionProblem(version);
    if (tooOld) throw new Refusal("@vitest", tooOld);
    const onEvent = ({ type }: ProgressEvent): void => {
      if (type === "waiting") logger.error(WAITING);
    };
    return openSession("gate", { cwd: config.root, onEvent });
  }

  /** The run lock is held only while tests run. */
  #release(): void {
    if (this.#session) provideWorkerConfig(this.vitest, undefined);
    this.#session?.close();
    this.#session = this.#run = undefined;
  }

  #close(): void {
    this.#release();
    this.printClosingLines();
  }

  #setExitCode(): void {
    // The gate's code replaces Vitest's 1, but not a signal's.
    if (this.#outcome?.exit) process.exitCode = Math.max(this.#outcome.exit, Number(process.exitCode ?? 0));
  }

  #writeReply(outcome: Outcome): void {
    if (this.outputFile === undefined) return;
    try {
      writeWithFolders(resolve(this.vitest.config.root, this.outputFile), `${JSON.stringify(outcome)}\n`);
    } catch (error) {
      this.#outcome = errorOutcome("gate", error);
    }
  }

  async #catching<Value>(work: () => Promise<Value>): Promise<Value | undefined> {
    try {
      return await work();
    } catch (error) {
      this.#caught ??= { error };
      return undefined;
    }
  }
}

function prepare(vitest: Vitest): void {
  stubEarly(vitest);
  useFreshModuleCache(vitest, () => {
    const folder = mkdtempSync(join(tmpdir(), "vise-"));
    process.once("exit", () => removeScratch(folder));
    return folder;
  });
  relocateShardReports(vitest);
}
