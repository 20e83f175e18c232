// Runs a project's tests on both sides, and confirms where they differ.

import { type Witness, witnessOf } from "../../compare/change/place.js";
import { confirmDifferences, type Subject } from "../../compare/confirm.js";
import type { Difference } from "../../compare/differences.js";
import { changesOf } from "../../compare/findings.js";
import { type Both, onBoth, otherOf, SIDE_NAMES, type Side, type SideName } from "../../compare/side.js";
import type { Scenario, Traces } from "../../compare/trace.js";
import { type Allowance, Budget, partOf } from "../../search/budget.js";
import { LikelyNoise } from "./likely-noise.js";
import { misfitsOf } from "./misfits.js";
import { originalsIn } from "./originals.js";
import { fittedTime, type Pace, paceOf } from "./pace.js";
import { type Batch, PairedRuns, type RunSettings } from "./paired-runs.js";
import type { TestDifference } from "./repeat.js";
import type { Run } from "./runner.js";
import type { Suite } from "./suite.js";
import { buildTroubleOf, failuresIn, troubleOf } from "./troubles.js";
import { type Original, varyTests } from "./vary-tests.js";

export interface TestsProgress {
  phase: "running the tests" | "varying the tests" | "confirming";
  tests: number;
  variations: number;
  differences: readonly Difference[];
}

export interface TestsOptions extends Omit<RunSettings, "onTests"> {
  /** Without it, the tests run only as they are written. With `fitsSuite`, a slow suite gets more time than the limits say. */
  varying?: { limits: Allowance; seed: number; fitsSuite?: boolean } | undefined;
  /** Asked once the tests have differed as they are written. True leaves them unvaried. */
  isEnough?(): boolean;
  /** The old side has some of the change, so the old text of an edited test may rightly fail on both sides. */
  isOldEdited?: boolean;
  onProgress?(progress: TestsProgress): void;
}

export interface TestsCompared {
  differences: TestDifference[];
  /** The ids of the tests that both sides ran. A script that declares none is one. */
  tests: Set<string>;
  /** What the scenarios reported that pass, and that were compared. */
  reached: Set<Witness>;
  /** Those whose difference could be neither confirmed nor shown to be noise. */
  unsettled: Scenario[];
  masked: number;
  variations: number;
  /** Whether a variation differed, and could not be run again. */
  isVariationUnsettled: boolean;
  /** How much of the limits' time went into trying variations. */
  varyingSeconds: number;
  notes: string[];
  /** The folders of the old side's first runs. */
  oldRuns: string[];
}

/** Confirming stops after so long, or after so many times what the tests took, whichever is later. */
const CONFIRMING = { seconds: 180, times: 12 };

/** It leaves the sides as they were. */
export async function compareTests(sides: Both<Side>, suite: Suite, options: TestsOptions): Promise<TestsCompared> {
  const comparison = new TestComparison(sides, suite, options);
  try {
    await comparison.run();
    return comparison.result;
  } finally {
    await comparison.runs.close();
  }
}

class TestComparison {
  readonly result: TestsCompared = {
    differences: [],
    tests: new Set(),
    reached: new Set(),
    unsettled: [],
    masked: 0,
    variations: 0,
    isVariationUnsettled: false,
    varyingSeconds: 0,
    notes: [],
    oldRuns: [],
  };
  readonly runs: PairedRuns;
  #phase: TestsProgress["phase"] = "running the tests";
  #firstRunsMs = 0;
  /** For each batch, the tests that reached the change and agreed, and what a run took besides its tests. */
  readonly #variable = new Map<Batch, { originals: Original[]; pace: Pace; noise: LikelyNoise }>();
  readonly #tookMs = new WeakMap<Both<Run>, number>();

  constructor(
    sides: Both<Side>,
    readonly suite: Suite,
    readonly options: TestsOptions,
  ) {
    this.runs = new PairedRuns(sides, suite, {
      ...options,
      onTests: (count) => this.#tell(this.#phase === "running the tests" ? count : 0),
    });
  }

  async run(): Promise<void> {
    const { reaching, tests, edited, places } = this.suite;
    await this.#compareUnedited(reaching.old.filter((file) => !edited.old.has(file)));
    await this.#compareEdited();
    // Which tests reach the change is read from their imports. If that missed a file, the others get their turn.
    const isMissed = places.some(
      ({ path, kind }) =>
        kind === "code" &&
        places.every((place) => place.path !== path || !place.witnesses.some((each) => this.result.reached.has(each))),
    );
    if (isMissed && (this.result.tests.size > 0 || reaching.old.length === 0))
      await this.#compareUnedited(tests.old.filter((file) => !reaching.old.includes(file) && !edited.old.has(file)));
    if (this.result.differences.length === 0 || !this.options.isEnough?.()) await this.#vary();
  }

  /** The batches share the time, by their numbers of tests. */
  async #vary(): Promise<void> {
    const { result, options } = this;
    const total = [...this.#variable.values()].reduce((sum, { originals }) => sum + originals.length, 0);
    for (const [batch, { originals, pace, noise }] of this.#variable) {
      if (!options.varying || originals.length === 0 || options.stop?.aborted) continue;
      const { limits, seed, fitsSuite } = options.varying;
      const time = fitsSuite ? fittedTime(limits.time ?? 0, this.#firstRunsMs / 1000) : limits.time;
      const share = originals.length / total;
      const budget = new Budget(partOf({ ...limits, time }, share, 1 / share));
      const [before, known] = [result.variations, new Set(result.differences.flatMap(changesOf))];
      const varied = await varyTests(this.runs, batch, originals, {
        ...{ budget, seed, known, pace, noise, stop: options.stop },
        onProgress: (phase, compared) => {
          [this.#phase, result.variations] = [phase, before + compared];
          this.#tell(0);
        },
      });
      result.variations = before + varied.compared;
      result.varyingSeconds += (limits.time ?? 0) * share * budget.share;
      result.isVariationUnsettled ||= varied.isUnsettled;
      result.differences.push(...varied.differences);
      for (const witness of varied.reached) result.reached.add(witness);
    }
  }

  #noteVariable(batch: Batch, runs: Both<Run>, compared: readonly Scenario[]): void {
    const differing = new Set(this.result.differences.map(({ scenario }) => scenario.id));
    const originals = originalsIn(
      this.suite,
      batch,
      runs,
      compared.filter(({ id }) => !differing.has(id)),
    );
    const pace = paceOf(runs.new, batch.files, this.#tookMs.get(runs) ?? 0);
    const traces = originals.map(({ test }) => onBoth((side) => runs[side].traces.get(test.id)));
    this.#variable.set(batch, { originals, pace, noise: new LikelyNoise(traces) });
  }

  async #compareUnedited(files: readonly string[]): Promise<void> {
    const batch = batchOf(files, "old", "old");
    const runs = await this.#first(batch);
    if (!runs) return;
    this.result.oldRuns.push(runs.old.folder);
    const unpinned = await this.#diagnose(batch, runs);
    await this.#confirm(batch, runs, ({ file }) => !unpinned.includes(file));
  }

  /** Both texts run on both sides. Where neither fits the other side, each side's own runs are compared. */
  async #compareEdited(): Promise<void> {
    const { suite } = this;
    const filesOf = (text: SideName): string[] => suite.reaching[text].filter((file) => suite.edited[text].has(file));
    const batches = { old: batchOf(filesOf("old"), "old", "old"), new: batchOf(filesOf("new"), "new", "new") };
    const runs = { old: await this.#first(batches.old), new: await this.#first(batches.new) };
    if (runs.old) this.result.oldRuns.push(runs.old.old.folder);
    const misfits = { old: new Set<string>(), new: new Set<string>() };
    for (const text of SIDE_NAMES) {
      const [own, otherSide] = [runs[text], otherOf(text)] as const;
      if (!own) continue;
      misfits[text] = misfitsOf(
        suite,
        text,
        { old: own.old.traces, new: own.new.traces },
        runs[otherSide]?.[otherSide].traces ?? new Map(),
      );
      if (text === "new") this.#noteTrouble(own.new, batches.new.files);
      const unpinned = text === "old" && !this.options.isOldEdited ? await this.#diagnose(batches.old, own) : [];
      await this.#confirm(batches[text], own, ({ id, file }) => !misfits[text].has(id) && !unpinned.includes(file));
    }
    if (!runs.old || !runs.new) return;
    const files = batches.old.files.filter((file) => batches.new.files.includes(file));
    await this.#confirm(batchOf(files, "old", "new"), { old: runs.old.old, new: runs.new.new }, ({ id }) =>
      misfits.old.has(id),
    );
  }

  async #first(batch: Batch): Promise<Both<Run> | undefined> {
    if (batch.files.length === 0 || this.options.stop?.aborted) return undefined;
    this.#phase = "running the tests";
    this.#tell(0);
    const began = performance.now();
    const runs = await this.runs.first(batch);
    this.#tookMs.set(runs, performance.now() - began);
    this.#firstRunsMs += performance.now() - began;
    this.#note(buildTroubleOf(runs.new) ?? buildTroubleOf(runs.old));
    return runs;
  }

  /** Finds out why tests fail on both sides. It gives the files that it compared itself, under the real clock. */
  async #diagnose(batch: Batch, runs: Both<Run>): Promise<string[]> {
    const onNew = failuresIn(runs.new, batch.files).files;
    const files = failuresIn(runs.old, batch.files).files.filter((file) => onNew.includes(file));
    const isWorthAsking = files.length > 0 && runs.old.stalledSeconds === undefined && !this.options.stop?.aborted;
    const isVisesFault = isWorthAsking && (await this.runs.passUnobserved(batch, files));
    const unpinned = { ...batch, files, isClockPinned: false };
    const again = isVisesFault && runs.old.traces.size > 0 ? await this.#first(unpinned) : undefined;
    if (again && failuresIn(again.old, files).traces.length < failuresIn(runs.old, files).traces.length) {
      this.#noteTrouble(again.old, files, true);
      await this.#confirm(unpinned, again, () => true);
      return files;
    }
    return files.length > 0 || runs.old.traces.size === 0 ? this.#noteTrouble(runs.old, batch.files, isVisesFault) : [];
  }

  #noteTrouble(run: Run, files: readonly string[], isVisesFault?: boolean): [] {
    this.#note(troubleOf(this.suite.name, run, files, isVisesFault));
    return [];
  }

  #note(note: string | undefined): void {
    if (note && !this.result.notes.includes(note)) this.result.notes.push(note);
  }

  async #confirm(batch: Batch, runs: Both<Run>, counts: (scenario: Scenario) => boolean): Promise<void> {
    const { result } = this;
    const counted = ({ traces }: Run): Traces =>
      // A run that was interrupted leaves unfinished what would have ended.
      new Map(
        [...traces].filter(
          ([, { scenario, outcome }]) => counts(scenario) && !(this.options.stop?.aborted && outcome !== "passes"),
        ),
      );
    const confirmed = await confirmDifferences(
      { old: [counted(runs.old)], new: [counted(runs.new)] },
      this.#subject(batch, runs),
    );
    result.unsettled.push(...confirmed.unsettled);
    result.masked += confirmed.masked;
    if (this.options.varying && batch.texts.old === batch.texts.new)
      this.#noteVariable(batch, runs, confirmed.compared);

    const isScript = [...runs.old.traces.values()].every(({ scenario }) => scenario.role !== "test");
    for (const { id, role, file } of confirmed.compared) {
      // Two sides that fail alike may both lack what the test needs.
      if (SIDE_NAMES.every((side) => runs[side].traces.get(id)?.outcome !== "passes")) continue;
      if (role === "test" || (role === "loading" && isScript)) {
        result.tests.add(id);
        result.reached.add(witnessOf.test(file));
      }
      for (const side of SIDE_NAMES)
        for (const place of runs[side].traces.get(id)?.reached ?? []) result.reached.add(place);
    }
    if (confirmed.compared.length > 0)
      for (const side of SIDE_NAMES) for (const place of runs[side].loaded) result.reached.add(place);
  }

  #subject(batch: Batch, first: Both<Run>): Subject {
    const due = performance.now() + Math.max(1000 * CONFIRMING.seconds, CONFIRMING.times * this.#firstRunsMs);
    const sharedWith = (scenarios: readonly Scenario[]): string[] => {
      const needed = new Set(scenarios.flatMap(({ id, file }) => [file, ...(first.old.sharing.get(id) ?? [])]));
      return batch.files.filter((file) => needed.has(file));
    };
    return {
      isOwnText: batch.texts.old !== batch.texts.new,
      onConfirmed: (differences) =>
        this.result.differences.push(
          ...differences.map((each) => ({ ...each, runs: this.runs, batch, files: sharedWith([each.scenario]) })),
        ),
      rerun: async (sides, { scenarios, isAlone, seed }) => {
        if (this.options.stop?.aborted || performance.now() > due) return undefined;
        this.#phase = "confirming";
        this.#tell(0);
        const files = isAlone
          ? batch.files.filter((file) => scenarios.some((each) => each.file === file))
          : sharedWith(scenarios);
        const only = isAlone ? scenarios.map(({ id }) => id) : undefined;
        const runs: Partial<Both<Run>> = sides.includes("new")
          ? await this.runs.again(batch, { files, only, seed })
          : { old: await this.runs.second(batch, files, seed) };
        return this.options.stop?.aborted
          ? undefined
          : Object.fromEntries(sides.map((side) => [side, runs[side]?.traces]));
      },
    };
  }

  #tell(running: number): void {
    const { tests, variations, differences } = this.result;
    this.options.onProgress?.({ phase: this.#phase, tests: tests.size + running, variations, differences });
  }
}

function batchOf(files: readonly string[], old: SideName, now: SideName): Batch {
  return { files, texts: { old, new: now }, isClockPinned: true };
}
