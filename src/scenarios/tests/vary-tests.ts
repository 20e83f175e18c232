// Tests as a scenario of the search: how their variations are run on both sides, and confirmed.

import type { Witness } from "../../compare/change/place.js";
import { type ConfirmedDifference, confirmDifferences } from "../../compare/confirm.js";
import { compareTraces, type Difference } from "../../compare/differences.js";
import { changesOf } from "../../compare/findings.js";

import { type Both, onBoth, type SideName } from "../../compare/side.js";
import type { Scenario, Trace, Traces } from "../../compare/trace.js";
import type { Budget } from "../../search/budget.js";
import { byTurns } from "../../search/by-turns.js";
import { Random } from "../../search/random.js";
import { explore, Search, type Searchable } from "../../search/search.js";
import type { Candidate } from "../../search/shrink.js";
import type { Reach, Trial } from "../../search/trial.js";
import { type LikelyNoise, placesIn } from "./likely-noise.js";
import { type Pace, RunPlanner } from "./pace.js";
import type { Batch, PairedRuns } from "./paired-runs.js";
import type { TestDifference } from "./repeat.js";
import {
  type EditSource,
  ownTitleOf,
  partsOfVariation,
  smallerVariations,
  type TitledVariation,
  titleAt,
  type Variation,
  withMoreEdits,
} from "./variation.js";

/** A test that reached the change, and that passes on both sides. */
export interface Original {
  test: Scenario;
  reached: readonly Witness[];
  milliseconds: number;
  edits: EditSource;
}

export interface Varying {
  budget: Budget;
  seed: number;
  /** The changes that the tests as written have shown already. */
  known: ReadonlySet<string>;
  noise: LikelyNoise;
  pace: Pace;
  stop: AbortSignal | undefined;
  onProgress(phase: "varying the tests" | "confirming", compared: number): void;
}

export interface Varied {
  /** Each has its test's own scenario and lines, and says how that was varied. */
  differences: TestDifference[];
  compared: number;
  reached: Set<Witness>;
  isUnsettled: boolean;
}

interface TestTrial extends Trial<Variation> {
  differences: Difference[];
  reached: readonly Witness[];
  confirmed?: TestDifference;
}

/** A variation that both sides ended, and that makes sense to the old code. */
interface Ran {
  old: Trace;
  reached: Witness[];
  differences: Difference[];
}

/** A variation may take this many times what its test did, and this much more. A hang is confirmed with more patience. */
const TIME_LIMIT = { times: 3, milliseconds: 250, whenConfirming: 4 };
/** A runner spends about this long on any test, so quicker ones are not preferred further. */
const LEAST_MILLISECONDS = 20;
/** Each is run some twenty times to be shrunk and confirmed. Another cause gets its turn in the next round. */
const SUSPECTS = { most: 8, mostOfSlow: 3 };
const SLOW_MILLISECONDS = 200;
/** Each round costs a start of the runner. */
const SHRINKING = { rounds: 2, atOnce: 16 };
const CONFIRMING_MILLISECONDS = 120_000;

/** `batch` says which text runs, and `originals` are of that text. */
export async function varyTests(
  runs: PairedRuns,
  batch: Batch,
  originals: readonly Original[],
  varying: Varying,
): Promise<Varied> {
  const { budget, seed, stop, onProgress } = varying;
  const tests = new VariedTests(runs, batch, originals, varying, new Random(seed));
  const search = new Search(tests, tests.random);
  const asWritten = originals.map((original) => ({
    ...{ input: { test: original.test, edits: [] }, symptoms: [], differences: [], reached: original.reached },
    reach: reachOf(original, original.reached),
  }));
  search.learn(asWritten, { areExamples: true });
  await explore([search], budget, stop);
  if (search.suspects.isEmpty || stop?.aborted) return { ...tests.tally, differences: [] };
  onProgress("confirming", tests.tally.compared);
  const { findings } = await search.conclude();
  return { ...tests.tally, differences: findings.flatMap(({ confirmed }) => confirmed ?? []) };
}

class VariedTests implements Searchable<TestTrial> {
  readonly tally: Omit<Varied, "differences"> = { compared: 0, reached: new Set(), isUnsettled: false };
  readonly partsOf = partsOfVariation;
  readonly simpler = smallerVariations;
  readonly #originals: Map<Scenario, Original>;
  readonly #planner: RunPlanner;
  /** What a quick one of the tests takes. Under --runs, nothing may depend on the clock. */
  readonly #usualMilliseconds: number;

  constructor(
    readonly runs: PairedRuns,
    readonly batch: Batch,
    originals: readonly Original[],
    readonly varying: Varying,
    readonly random: Random,
  ) {
    this.#originals = new Map(originals.map((original) => [original.test, original]));
    const times = originals.map(({ milliseconds }) => milliseconds).sort((a, b) => a - b);
    const usual = Math.min(SLOW_MILLISECONDS, Math.max(LEAST_MILLISECONDS, times[times.length >> 2] ?? 0));
    this.#usualMilliseconds = varying.budget.options.runs === undefined ? usual : Infinity;
    this.#planner = new RunPlanner(varying.pace, varying.budget, (variation) => this.#millisecondsOf(variation));
  }

  edit({ input }: TestTrial): Variation | undefined {
    const variation = withMoreEdits(input, this.#originalOf(input).edits, this.random);
    // With the pool's own preference, a slow test then gets about as much time as a quick one, and not as many turns.
    const isDue = this.random.chance(Math.sqrt(this.#usualMilliseconds / this.#millisecondsOf(variation)));
    return isDue && this.#planner.admits(input.test.file) ? variation : undefined;
  }

  hasRoom(some: readonly Variation[]): boolean {
    return this.#planner.hasRoom(some);
  }

  async run(batch: readonly Variation[]): Promise<TestTrial[]> {
    if (batch.length === 0) return [];
    // The time may end before the run does.
    const some = batch.toSorted((a, b) => Number(isWhole(b)) - Number(isWhole(a)));
    this.varying.onProgress("varying the tests", this.tally.compared);
    const all = await this.#planner.timed(some, (stop) => this.#try(some, stop));
    return all.flatMap((ran, at) => (ran ? this.#trialOf(some[at] as Variation, ran) : []));
  }

  effortFor(): typeof SHRINKING {
    return SHRINKING;
  }

  /** Any one of the suspect's changes stands for its symptom, since fewer edits may change less. */
  async retry(candidates: readonly Candidate<TestTrial>[]): Promise<(TestTrial | undefined)[]> {
    const all = await this.#try(candidates.map(({ input }) => input));
    return candidates.map(({ input, suspect }, at) => {
      const { differences = [], reached = [] } = all[at] ?? {};
      const wanted = new Set(this.#newChangesIn(suspect.differences));
      const isAlike = differences.flatMap(changesOf).some((change) => wanted.has(change));
      return isAlike ? { input, differences, reached, symptoms: suspect.symptoms } : undefined;
    });
  }

  shortlist(suspects: TestTrial[]): TestTrial[][] {
    const isNoisy = ({ differences }: TestTrial): boolean => this.varying.noise.without(differences).length === 0;
    const slowest = Math.max(...suspects.map(({ input }) => this.#millisecondsOf(input)));
    const isSlow = slowest > SLOW_MILLISECONDS && this.varying.budget.options.runs === undefined;
    // Noise that vise does not know shows in one place of many variations, and must not take every turn.
    const placesOf = ({ differences }: TestTrial): string => placesIn(this.varying.noise.without(differences)).join();
    const sorted = byTurns(suspects, placesOf).sort((a, b) => Number(isNoisy(a)) - Number(isNoisy(b)));
    return [sorted.slice(0, isSlow ? SUSPECTS.mostOfSlow : SUSPECTS.most)];
  }

  async confirm(suspects: readonly TestTrial[]): Promise<(TestTrial | undefined)[]> {
    const { stop, pace } = this.varying;
    const titled = this.#titled(
      suspects.map(({ input }) => input),
      TIME_LIMIT.whenConfirming,
    );
    const due = performance.now() + Math.max(CONFIRMING_MILLISECONDS, 12 * (pace.start + pace.file));
    const first = await this.#runOnBoth(titled, {});
    const isSensible = (old: Trace | undefined): boolean => old !== undefined && !this.runs.suite.isSenseless(old);
    const sensible = onBoth((side: SideName) => [
      new Map([...first[side]].filter(([id]) => isSensible(first.old.get(id)))),
    ]);
    const { differences, unsettled } = await confirmDifferences(sensible, {
      rerun: async (_, { scenarios, isAlone, seed }) => {
        if (stop?.aborted || performance.now() > due) return undefined;
        const wanted = new Set(scenarios.map(ownTitleOf));
        return this.#runOnBoth(isAlone ? titled.filter(({ title }) => wanted.has(title)) : titled, { seed });
      },
    });
    this.tally.isUnsettled ||= unsettled.length > 0;
    return suspects.map((suspect, at) => {
      // The differences of one variation mostly follow from each other. What the test itself gets says it best.
      const own = differences.filter(({ scenario }) => ownTitleOf(scenario) === titled[at]?.title);
      const difference = own.find(({ boundary }) => boundary === "result" || boundary === "response") ?? own[0];
      const confirmed = difference && inOriginal(difference, titled[at] as TitledVariation, this);
      for (const witness of confirmed ? suspect.reached : []) this.tally.reached.add(witness);
      return confirmed && { ...suspect, confirmed };
    });
  }

  #trialOf(input: Variation, { old, reached, differences }: Ran): TestTrial {
    this.tally.compared++;
    const isSound = old.outcome === "passes" && !this.runs.suite.isSenseless(old);
    const isEarned = isSound && differences.length === 0 && !input.edits.some(({ earnsNothing }) => earnsNothing);
    for (const witness of isEarned ? reached : []) this.tally.reached.add(witness);
    // What an earlier variation left behind may differ, and that one has been noted.
    const symptoms = reached.length > 0 ? this.#newChangesIn(differences).slice(0, 1) : [];
    const isParent = isSound && this.varying.noise.without(differences).length === 0;
    const reach = isParent ? reachOf(this.#originalOf(input), reached) : undefined;
    return { input, differences, reached, symptoms, reach };
  }

  /** A time or an id that differs in every variation must not stand for what else differs in one. */
  #newChangesIn(differences: readonly Difference[]): string[] {
    const [telling = [], all = []] = [this.varying.noise.without(differences), differences].map((some) =>
      some.flatMap(changesOf).filter((change) => !this.varying.known.has(change)),
    );
    return telling.length > 0 ? telling : all;
  }

  #millisecondsOf(variation: Variation): number {
    const { milliseconds } = this.#originalOf(variation);
    return isWhole(variation) ? Math.min(LEAST_MILLISECONDS, milliseconds) : milliseconds;
  }

  #originalOf({ test }: Variation): Original {
    return this.#originals.get(test) as Original;
  }

  #titled(some: readonly Variation[], patience = 1): TitledVariation[] {
    return some.map((variation, at) => {
      const limit = TIME_LIMIT.times * this.#originalOf(variation).milliseconds + TIME_LIMIT.milliseconds;
      return { ...variation, title: titleAt(at), milliseconds: Math.ceil(patience * limit) };
    });
  }

  async #runOnBoth(
    variations: TitledVariation[],
    more: { seed?: number; stop?: AbortSignal | undefined },
  ): Promise<Both<Traces>> {
    const files = [...new Set(variations.map(({ test }) => test.file))];
    const runs = await this.runs.varied(this.batch, { files, variations, seed: more.seed ?? 0 }, more.stop);
    return onBoth((side) => new Map([...runs[side].traces].filter(([, { scenario }]) => scenario.role === "test")));
  }

  /** One answer for each variation. */
  async #try(some: readonly Variation[], stop?: AbortSignal): Promise<(Ran | undefined)[]> {
    const titled = this.#titled(some);
    const traces = await this.#runOnBoth(titled, { stop });
    // A table has one for each of its rows, and any that differs speaks for it.
    const ids = new Map<string, string>();
    for (const [id, { scenario, digest }] of traces.old)
      if (!ids.has(ownTitleOf(scenario)) || (traces.new.get(id)?.digest ?? digest) !== digest)
        ids.set(ownTitleOf(scenario), id);
    return titled.map(({ title }) => {
      const id = ids.get(title) ?? "";
      const [old, now] = [traces.old.get(id), traces.new.get(id)];
      const isCutOff = now?.outcome === "does not end" && stop?.aborted;
      if (!old || !now || isCutOff || old.outcome === "does not end" || old.failure?.isTimeout) return undefined;
      const { differences } = compareTraces({ old: [old], new: [now] });
      const isSenseless = differences.length > 0 && this.runs.suite.isSenseless(old);
      return isSenseless ? undefined : { old, differences, reached: [...old.reached, ...now.reached] };
    });
  }
}

function isWhole({ edits }: Variation): boolean {
  return edits.some((edit) => edit.isWhole);
}

function reachOf({ test, edits, milliseconds }: Original, reached: readonly Witness[]): Reach {
  const cost = Math.max(LEAST_MILLISECONDS, milliseconds);
  return { features: reached, changed: reached, family: test.id, promise: edits.promise, cost };
}

/** The difference, told by the lines of the test as it is written. */
function inOriginal(
  difference: ConfirmedDifference,
  varied: TitledVariation,
  { runs, batch }: VariedTests,
): TestDifference {
  const { test, edits } = varied;
  const step = { ...difference.step, line: test.line + Math.max(0, difference.step.line - difference.scenario.line) };
  const variation = edits.map(({ told }) => told).join(" and ");
  return { ...difference, scenario: test, step, variation, varied, runs, batch, files: [test.file] };
}
