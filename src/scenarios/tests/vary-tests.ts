// Varies the tests that reached the change, and shrinks and confirms the variations on which the sides differ.

import type { Witness } from "../../compare/change/place.js";
import { confirmDifferences } from "../../compare/confirm.js";
import { compareTraces, type Difference } from "../../compare/differences.js";
import { changesOf } from "../../compare/findings.js";
import { looksLikeNoise } from "../../compare/noisy-text.js";
import { printValue } from "../../compare/print-value.js";
import { type Both, onBoth, type SideName } from "../../compare/side.js";
import type { Trace, Traces } from "../../compare/trace.js";
import type { Budget } from "../../search/budget.js";
import { Random } from "../../search/random.js";
import { shrink } from "../../search/shrink.js";
import type { Batch, PairedRuns } from "./paired-runs.js";
import type { Suite } from "./suite.js";
import { smallerVariations, type TitledVariation, type Variation } from "./variation.js";
import { type Original, Variations } from "./variations.js";

export interface Varying {
  budget: Budget;
  seed: number;
  /** The changes that the tests as written have shown already. */
  known: ReadonlySet<string>;
  /** What a run of the tests took, besides the tests themselves. */
  startMilliseconds: number;
  stop: AbortSignal | undefined;
  onProgress(phase: "varying the tests" | "confirming", compared: number): void;
}

export interface Varied {
  /** Each has its test's own scenario and lines, and says how that was varied. */
  differences: Difference[];
  compared: number;
  reached: Set<Witness>;
  isUnsettled: boolean;
}

interface Trial {
  variation: TitledVariation;
  traces: Both<Trace>;
  differences: Difference[];
}

const [FEWEST_AT_ONCE, MOST_AT_ONCE] = [12, 400];
/** What a runner takes to compile and report one more test, until a run has shown it. */
const OVERHEAD_MILLISECONDS = 25;
/** A variation may take this many times what its test did, and this much more. A hang is confirmed with more patience. */
const TIME_LIMIT = { times: 3, milliseconds: 250, whenConfirming: 4 };
const MOST_SUSPECTS = 8;
const SHRINKING_RUNS = 2;
const CONFIRMING_MILLISECONDS = 120_000;

/** `batch` says which text runs, and `originals` are of that text. */
export function varyTests(
  runs: PairedRuns,
  batch: Batch,
  originals: readonly Original[],
  varying: Varying,
): Promise<Varied> {
  return new TestSearch(runs, runs.suite, batch, new Variations(originals, new Random(varying.seed)), varying).run();
}

class TestSearch {
  readonly #result: Varied = { differences: [], compared: 0, reached: new Set(), isUnsettled: false };
  /** The smallest trial for each way in which a value changed. */
  readonly #suspects = new Map<string, Trial>();
  /** How much longer than estimated a variation has taken so far. */
  #slowness = 1;

  constructor(
    readonly runs: PairedRuns,
    readonly suite: Suite,
    readonly batch: Batch,
    readonly variations: Variations,
    readonly varying: Varying,
  ) {}

  async run(): Promise<Varied> {
    const { budget, stop, onProgress } = this.varying;
    for (let some = this.#next(); some.length > 0 && !stop?.aborted; some = this.#next()) {
      onProgress("varying the tests", this.#result.compared);
      const began = performance.now();
      const trials = await this.#try(some, { stop: budget.signal() });
      const spent = performance.now() - began - this.varying.startMilliseconds;
      if (trials.length > 0) this.#slowness = Math.max(0.2, spent / this.#estimateOf(some));
      for (const trial of trials) this.#take(trial);
    }
    if (this.#suspects.size > 0 && !stop?.aborted) {
      onProgress("confirming", this.#result.compared);
      await this.#confirm(await this.#shrunk(this.#chosenSuspects()));
    }
    return this.#result;
  }

  /** As many as fit into the time that is left, since each run costs a start of the runner. */
  #next(): Variation[] {
    const { budget, startMilliseconds } = this.varying;
    const room = (budget.millisecondsLeft - startMilliseconds) / this.#slowness;
    const isFirst = this.#result.compared === 0 && budget.share < 1;
    const some: Variation[] = [];
    while (some.length < MOST_AT_ONCE && (this.#estimateOf(some) < room || (isFirst && some.length < FEWEST_AT_ONCE))) {
      const variation = budget.take(1) > 0 ? this.variations.next() : undefined;
      if (!variation) break;
      some.push(variation);
    }
    return some;
  }

  #estimateOf(some: readonly Variation[]): number {
    return some.reduce((sum, each) => sum + this.variations.originalOf(each).milliseconds + OVERHEAD_MILLISECONDS, 0);
  }

  #titled(some: readonly Variation[], patience = 1): TitledVariation[] {
    return some.map((variation, at) => {
      const limit = TIME_LIMIT.times * this.variations.originalOf(variation).milliseconds + TIME_LIMIT.milliseconds;
      return { ...variation, title: `vise variation ${at}.`, milliseconds: Math.ceil(patience * limit) };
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

  /** Only the variations that both sides ended, and that make sense to the old code. */
  async #try(some: readonly Variation[], more: { stop?: AbortSignal | undefined } = {}): Promise<Trial[]> {
    const titled = new Map(this.#titled(some).map((each) => [each.title, each]));
    const traces = await this.#runOnBoth([...titled.values()], more);
    return [...traces.old].flatMap(([id, old]) => {
      const [variation, now] = [titled.get(ownTitleOf(old)), traces.new.get(id)];
      const isCutOff = now?.outcome === "does not end" && more.stop?.aborted;
      if (!variation || !now || isCutOff || old.outcome === "does not end" || old.failure?.isTimeout) return [];
      const { differences } = compareTraces({ old: [old], new: [now] });
      const isSenseless = differences.length > 0 && this.suite.isSenseless(old);
      return isSenseless ? [] : { variation, traces: { old, new: now }, differences };
    });
  }

  #take(trial: Trial): void {
    const { variation, traces, differences } = trial;
    const reached = [...traces.old.reached, ...traces.new.reached];
    this.#result.compared++;
    if (differences.length === 0 && traces.old.outcome === "passes" && !this.suite.isSenseless(traces.old)) {
      this.variations.learn(variation, reached);
      for (const witness of reached) this.#result.reached.add(witness);
    }
    // What an earlier variation left behind may differ, and that one has been noted.
    const [change] = differences.flatMap(changesOf).filter((each) => !this.varying.known.has(each));
    if (change === undefined || reached.length === 0) return;
    const rival = this.#suspects.get(change);
    if (!rival || sizeOf(variation) < sizeOf(rival.variation)) this.#suspects.set(change, trial);
  }

  #chosenSuspects(): Trial[] {
    const isNoisy = ({ differences }: Trial): boolean =>
      differences.every(({ parts }) =>
        parts.every((part) => looksLikeNoise(printValue(part.old ?? null), printValue(part.new ?? null))),
      );
    return [...this.#suspects.values()].sort((a, b) => Number(isNoisy(a)) - Number(isNoisy(b))).slice(0, MOST_SUSPECTS);
  }

  #shrunk(suspects: readonly Trial[]): Promise<Variation[]> {
    const starts = suspects.map(({ variation }): Variation => variation);
    return shrink(starts, smallerVariations, { rounds: SHRINKING_RUNS }, async (candidates) => {
      const trials = await this.#try(candidates.map(({ input }) => input));
      return candidates.map(({ input, of }) => {
        const wanted = new Set(suspects[of]?.differences.flatMap(changesOf));
        const own = trials.filter(({ variation }) => variation.edits === input.edits);
        return own.some(({ differences }) => differences.flatMap(changesOf).some((change) => wanted.has(change)));
      });
    });
  }

  async #confirm(suspects: readonly Variation[]): Promise<void> {
    const titled = this.#titled(suspects, TIME_LIMIT.whenConfirming);
    const due = performance.now() + Math.max(CONFIRMING_MILLISECONDS, 12 * this.varying.startMilliseconds);
    const first = await this.#runOnBoth(titled, {});
    const sensible = onBoth((side: SideName) => [
      new Map(
        [...first[side]].filter(([id]) => first.old.has(id) && !this.suite.isSenseless(first.old.get(id) as Trace)),
      ),
    ]);
    const { differences, unsettled } = await confirmDifferences(sensible, {
      rerun: async (_, { scenarios, isAlone, seed }) => {
        if (this.varying.stop?.aborted || performance.now() > due) return undefined;
        const wanted = new Set(scenarios.map(({ title }) => ownTitleOf({ scenario: { title } })));
        return this.#runOnBoth(isAlone ? titled.filter(({ title }) => wanted.has(title)) : titled, { seed });
      },
    });
    this.#result.isUnsettled = unsettled.length > 0;
    // The later differences of one variation mostly follow from its first.
    const firsts = differences.filter(({ scenario }, at) => differences.findIndex((each) => each.scenario.id === scenario.id) === at);
    this.#result.differences = firsts.flatMap((difference) => {
      const { test, edits } = titled.find(({ title }) => title === ownTitleOf(difference)) ?? {};
      if (!test || !edits) return [];
      const step = {
        ...difference.step,
        line: test.line + Math.max(0, difference.step.line - difference.scenario.line),
      };
      return { ...difference, scenario: test, step, variation: edits.map(({ told }) => told).join(" and ") };
    });
  }
}

/** Without those of the groups around it. */
function ownTitleOf({ scenario }: { scenario: { title: string } }): string {
  return scenario.title.replace(/^.* > /s, "");
}

function sizeOf({ edits }: Variation): number {
  return edits.reduce((sum, { text }) => sum + 1000 + text.length, 0);
}
