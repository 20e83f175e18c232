// Runs tests on both sides, at once where they are confined and in turns where they are not.

import type { Both, Side, SideName } from "../../compare/side.js";
import { bothSettled } from "../../compare/sides/both-settled.js";

import type { Scratch } from "../../process/scratch.js";
import { KeptRuns } from "./kept-runs.js";
import { withMissingTraces } from "./missing-traces.js";
import { patienceFor } from "./patience.js";
import { type Run, type RunRequest, readRun, TestRunner } from "./runner.js";
import type { Suite } from "./suite.js";

/** Some test files, with the text that each side runs. */
export interface Batch {
  files: readonly string[];
  texts: Both<SideName>;
  /** False leaves the clock alone, for tests that do not pass with it pinned. */
  isClockPinned: boolean;
}

export interface RunSettings {
  scratch: Scratch;
  stop: AbortSignal | undefined;
  /** How many tests have ended on the new side in the run that is going on. */
  onTests?(count: number): void;
  /** For how long a test may make no progress. */
  patienceSeconds?: number;
  /** When a pinned clock starts, in place of the present. */
  clock?: number;
}

function hasPassed({ hasRunnerFailed, ending }: Run): boolean {
  return hasRunnerFailed === undefined ? ending.kind === "exited" && ending.code === 0 : !hasRunnerFailed;
}

export class PairedRuns {
  readonly #runners: Both<TestRunner>;
  readonly #kept: KeptRuns;
  #longestSeconds: number | undefined;

  constructor(
    readonly sides: Both<Side>,
    readonly suite: Suite,
    readonly settings: RunSettings,
  ) {
    const now = new TestRunner(suite, sides.new);
    this.#runners = { old: sides.old === sides.new ? now : new TestRunner(suite, sides.old), new: now };
    this.#kept = new KeptRuns(sides.old.memory, suite.oldKey());
  }

  /** The old side's run may be one that was kept. */
  async first(batch: Batch): Promise<Both<Run>> {
    this.#longestSeconds = undefined;
    const runs = await this.#onBoth((side) =>
      side === "old" ? this.#old(this.#request(batch, side), "first") : this.#run(side, this.#request(batch, side)),
    );
    return withMissingTraces(runs);
  }

  /** On the new side only. */
  alone(batch: Batch, more: Partial<RunRequest> = {}): Promise<Run> {
    return this.#run("new", { ...this.#request(batch, "new"), ...more });
  }

  /** A second run of the old side, by which its noise is known. It is kept with the first. */
  async second(batch: Batch, files: readonly string[], seed: number): Promise<Run> {
    const request = { ...this.#request({ ...batch, files }, "old"), seed };
    return this.#old(request, "second");
  }

  async again(batch: Batch, more: Pick<RunRequest, "files" | "only" | "seed">): Promise<Both<Run>> {
    const runs = await this.#onBoth((side) => this.#run(side, { ...this.#request(batch, side), ...more }));
    return withMissingTraces(runs);
  }

  /** `stop` ends these runs alone. */
  varied(
    batch: Batch,
    more: Pick<RunRequest, "files" | "variations" | "seed">,
    stop: AbortSignal | undefined,
  ): Promise<Both<Run>> {
    return this.#onBoth((side) => this.#run(side, { ...this.#request(batch, side), ...more }, stop));
  }

  /** Whether these files pass on the old side with nothing of vise's in them. */
  async passUnobserved(batch: Batch, files: readonly string[]): Promise<boolean> {
    const request = { ...this.#request({ ...batch, files }, "old"), isObserved: false };
    return hasPassed(await this.#old(request, "unobserved"));
  }

  /** Whether a test file of the working tree passes with this text, and with nothing of vise's in it. */
  async passesWith(side: SideName, file: string, text: string): Promise<boolean> {
    const request = { files: [file], text: "new", isObserved: false, seed: 0, clock: undefined } as const;
    return hasPassed(await this.#run(side, { ...request, program: new Map([[file, text]]) }));
  }

  /** Puts the sides back. More runs may follow. */
  async close(): Promise<void> {
    for (const runner of new Set(Object.values(this.#runners))) await runner.close();
  }

  #request({ files, texts, isClockPinned }: Batch, side: SideName): RunRequest {
    const clock = isClockPinned ? (this.settings.clock ?? this.#kept.clock) : undefined;
    return { files, text: texts[side], isObserved: true, seed: 0, clock };
  }

  async #onBoth(run: (side: SideName) => Promise<Run>): Promise<Both<Run>> {
    return this.sides.old.isConfined ? bothSettled(run) : { old: await run("old"), new: await run("new") };
  }

  async #old(request: RunRequest, purpose: string): Promise<Run> {
    // The working tree's text changes with every edit.
    const key = request.text === "old" && [purpose, request];
    const kept = key && this.#kept.find(key);
    const run = kept ? readRun(this.suite, "old", kept) : await this.#run("old", request);
    // What went wrong may be mended by the next time, as a missing package is.
    const isSound = run.stalledSeconds === undefined && (run.traces.size > 0 || !request.isObserved);
    if (key && !kept && isSound && !this.settings.stop?.aborted) this.#kept.keep(key, run);
    if (purpose === "first" && isSound) this.#longestSeconds = run.longestSeconds;
    return run;
  }

  #run(side: SideName, request: RunRequest, ownStop?: AbortSignal): Promise<Run> {
    const { scratch, onTests, patienceSeconds } = this.settings;
    const stop = AbortSignal.any([this.settings.stop, ownStop].filter((signal) => signal !== undefined));
    return this.#runners[side].run(request, {
      folder: scratch.freshPath(),
      patience: (state) => patienceFor(state, this.#longestSeconds, patienceSeconds),
      stop,
      ...(side === "new" && !request.program && { onTests }),
    });
  }
}
