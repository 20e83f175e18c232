// Runs some of a project's tests on one side.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { reported } from "../../compare/change/place.js";
import type { Side, SideName } from "../../compare/side.js";
import { Refusal } from "../../model/failure.js";
import type { Ending } from "../../process/shell.js";
import type { Report, RunPlan } from "./log.js";
import type { Patience } from "./patience.js";
import { type Logged, readLogs } from "./read-logs.js";
import type { Files, Staging, Suite } from "./suite.js";
import { RunWatch } from "./watch-run.js";

export interface RunRequest extends Omit<RunPlan, "logs" | "variations">, Omit<Staging, "side"> {
  /** Takes the place of the side's own files, for this run. */
  program?: Files | undefined;
}

/** It is plain data, and can be kept beside the logs. */
export interface RunEnding {
  folder: string;
  ending: Ending;
  /** The end of both streams. */
  output: string;
  stalledSeconds: number | undefined;
  longestSeconds: number;
  startSeconds?: number | undefined;
  wasStopped?: boolean | undefined;
  /** Where the build had to be made without vise's instrumentation, the end of what it printed with it. */
  buildTrouble?: string | undefined;
}

export type Run = RunEnding & Logged;

export interface RunControl {
  /** A new folder. */
  folder: string;
  patience: Patience;
  stop: AbortSignal | undefined;
  onTests?(count: number): void;
}

const LONGEST_RUN_SECONDS = 3600;

/** It changes the side's files until it is closed. */
export class TestRunner {
  #restoreBase: (() => Promise<void>) | undefined;
  /** For each text, what puts the side back as it was once that text was staged and built. */
  readonly #staged = new Map<string, () => Promise<void>>();
  #buildTrouble: string | undefined;

  constructor(
    readonly suite: Suite,
    readonly side: Side,
  ) {}

  async run(request: RunRequest, { folder, patience, stop, onTests }: RunControl): Promise<Run> {
    const { suite, side } = this;
    const { text, isObserved, files, variations, program, ...plan } = request;
    const staging = { side, text, isObserved, variations };
    const limits = variations && Object.fromEntries(variations.map(({ title, milliseconds }) => [title, milliseconds]));
    await this.#stage(staging);
    if (program) await this.#build(staging, program);
    side.write(suite.select(staging, files));
    const logs = join(folder, "logs");
    mkdirSync(logs, { recursive: true });
    const command = suite.command(staging, { ...plan, files, logs, variations: limits });
    const titles = variations?.map(({ title }) => title);
    const watch: RunWatch = new RunWatch(logs, { files, titles }, patience, () => onTests?.(watch.tests));
    const ended = await side
      .run({
        ...command,
        ...{ seconds: LONGEST_RUN_SECONDS, withServices: true, writable: [logs] },
        stop: AbortSignal.any([watch.signal, ...(stop ? [stop] : [])]),
      })
      .finally(() => watch.close());
    return readRun(suite, side.name, {
      folder,
      ...ended,
      stalledSeconds: watch.stalledSeconds,
      longestSeconds: watch.longestSeconds,
      startSeconds: watch.startSeconds,
      wasStopped: stop?.aborted,
      buildTrouble: this.#buildTrouble,
    });
  }

  async close(): Promise<void> {
    await this.#restoreBase?.();
  }

  async #stage(staging: Staging): Promise<void> {
    const { side } = this;
    const key = `${staging.text} ${staging.isObserved}`;
    const restore = this.#staged.get(key);
    if (restore) return restore();
    await this.#restoreBase?.();
    this.#restoreBase ??= await side.checkpoint();
    try {
      await this.#build(staging);
    } catch (error) {
      if (!(error instanceof Refusal) || !staging.isObserved || this.#buildTrouble !== undefined) throw error;
      this.#buildTrouble = error.failure.output?.join("\n") ?? "";
      await this.#build(staging);
    }
    this.#staged.set(key, await side.checkpoint());
  }

  /** A build may lint the source or derive types from it, and fail on what vise has put in. That is then put in after it. */
  async #build(staging: Staging, program: Files = new Map()): Promise<void> {
    const { suite, side } = this;
    const write = (isObserved: boolean): void =>
      side.write(new Map([...suite.stage({ ...staging, isObserved }), ...program]));
    const isBuiltPlain = this.#buildTrouble !== undefined;
    if (isBuiltPlain) await this.#restoreBase?.();
    write(staging.isObserved && !isBuiltPlain);
    if (suite.setup) await side.build(suite.setup);
    if (isBuiltPlain) write(staging.isObserved);
  }
}

export function readRun(suite: Suite, side: SideName, ended: RunEnding): Run {
  const known = new Set(suite.places.flatMap(({ witnesses }) => witnesses));
  const meaning = {
    witnessesIn: (reports: readonly Report[]) =>
      reports.map((each) => reported(side, each)).filter((each) => known.has(each)),
    isAllExposed: suite.hasUncountedChange || ended.buildTrouble !== undefined,
  };
  return { ...ended, ...readLogs(join(ended.folder, "logs"), meaning) };
}
