// The one loop: pick a parent, edit it, run it, and keep what reached further or met the goal. It is pure.

import { Budget } from "./budget.js";
import { Pool } from "./pool.js";
import type { Random } from "./random.js";
import { Recent } from "./recent.js";
import { type Shrinkable, shrink } from "./shrink.js";
import { bySimplicity, keyOf } from "./simplicity.js";
import { Suspects, unexplained } from "./suspects.js";
import type { Trial } from "./trial.js";

/** How the inputs of one kind are edited, simplified and run. */
export interface Searchable<Tried extends Trial> extends Shrinkable<Tried> {
  /** Undefined means that these edits came to nothing. */
  edit(parent: Tried): Tried["input"] | undefined;
  /** Whether one more input may join these in a run. */
  hasRoom(batch: readonly Tried["input"][]): boolean;
  /** It may leave out the trials that tell nothing, and answer one batch late. After an empty batch, none is owed. */
  run(batch: readonly Tried["input"][]): Promise<Tried[]>;
  /** Hears of each trial that has become a parent. */
  onKept?(parent: Tried): void;
  onDropped?(family: string): void;
  /** The suspects that are worth their cost, in groups that are shrunk and confirmed together. Otherwise each is alone. */
  shortlist?(suspects: Tried[]): Tried[][];
  /** Runs them afresh. One answer for each, which is undefined if its symptom did not come again. */
  confirm(suspects: readonly Tried[]): Promise<(Tried | undefined)[]>;
}

export interface Conclusion<Tried> {
  /** The simplest first. */
  findings: Tried[];
  /** How many suspects did not come again. */
  unconfirmed: number;
}

/** A finding that is not shrunk is hard to read, so shrinking goes on for longer than looking for more findings does. */
export interface Deadline {
  /** From then on, each symptom is taken only once. */
  isNear(): boolean;
  /** From then on, nothing is shrunk. */
  isPast(): boolean;
}

const NO_DEADLINE: Deadline = { isNear: () => false, isPast: () => false };

/** After so many edits in a row that gave nothing new, few inputs or none are left. */
const MOST_REPEATS = 1000;

export class Search<Tried extends Trial> {
  readonly pool = new Pool<Tried>();
  readonly suspects: Suspects<Tried>;
  readonly #recent = new Recent();

  constructor(
    readonly scenario: Searchable<Tried>,
    readonly random: Random,
  ) {
    this.suspects = new Suspects<Tried>(bySimplicity((input) => scenario.partsOf(input)));
  }

  /** Examples are varied whatever they reach. */
  learn(trials: readonly Tried[], { areExamples = false } = {}): void {
    for (const trial of trials) {
      this.#isNew(trial.input);
      if (this.pool.offer(trial, areExamples)) this.scenario.onKept?.(trial);
      this.suspects.add(trial);
    }
  }

  /** None of its inputs is varied any more. */
  dropFamily(family: string): void {
    this.pool.dropFamily(family);
    this.scenario.onDropped?.(family);
  }

  /** Runs one batch of inputs that have not run before. False means that the budget or the inputs are used up. */
  async step(budget: Budget): Promise<boolean> {
    const batch: Tried["input"][] = [];
    while (budget.share < 1 && this.scenario.hasRoom(batch)) {
      const input = this.#newInput();
      if (input === undefined) break;
      batch.push(input);
      budget.spent++;
    }
    const trials = await this.scenario.run(batch);
    this.learn(trials);
    return batch.length > 0 || trials.length > 0;
  }

  /** Shrinks and confirms the suspects. */
  async conclude({ isNear, isPast }: Deadline = NO_DEADLINE): Promise<Conclusion<Tried>> {
    const findings: Tried[] = [];
    const taken: Trial[] = [];
    let unconfirmed = 0;
    const suspects = this.suspects.ordered();
    for (const group of this.scenario.shortlist?.(suspects) ?? suspects.map((suspect) => [suspect])) {
      // A large input goes many ways, so a path explains it only once it has been shrunk.
      const known = isNear() ? taken : findings;
      const open = group
        .map((suspect) => ({ ...suspect, symptoms: unexplained({ ...suspect, path: [] }, known) }))
        .filter(({ symptoms }) => symptoms.length > 0);
      taken.push(...open.map((suspect) => ({ ...suspect, path: [] })));
      const shrunk = await shrink(open, this.scenario, isPast);
      const pairs = shrunk
        .map((simplest, at) => ({ simplest, first: open[at] as Tried }))
        .filter(({ simplest }) => unexplained(simplest, findings).length > 0);
      const confirmed = await this.#confirmed(pairs);
      findings.push(...confirmed);
      unconfirmed += pairs.length - confirmed.length;
    }
    return { findings: this.#withoutExplained(findings), unconfirmed };
  }

  #newInput(): Tried["input"] | undefined {
    for (let tries = 0; tries < MOST_REPEATS && !this.pool.isEmpty; tries++) {
      const input = this.scenario.edit(this.pool.pick(this.random));
      if (input !== undefined && this.#isNew(input)) return input;
    }
    return undefined;
  }

  #isNew(input: Tried["input"]): boolean {
    return this.#recent.add(keyOf(this.scenario.partsOf(input)));
  }

  /** Noise can lead the shrinking astray, so the input as it was first found gets a chance too. */
  async #confirmed(pairs: readonly { simplest: Tried; first: Tried }[]): Promise<Tried[]> {
    const confirm = async (suspects: Tried[]): Promise<(Tried | undefined)[]> =>
      suspects.length > 0 ? this.scenario.confirm(suspects) : [];
    const answers = await confirm(pairs.map(({ simplest }) => simplest));
    const astray = pairs.filter(({ simplest, first }, at) => !answers[at] && simplest !== first);
    return [...answers, ...(await confirm(astray.map(({ first }) => first)))].filter((each) => each !== undefined);
  }

  #withoutExplained(findings: readonly Tried[]): Tried[] {
    const kept: Tried[] = [];
    for (const finding of findings.toSorted(this.suspects.bySimplicity))
      if (unexplained(finding, kept).length > 0) kept.push(finding);
    return kept;
  }
}

/** The searches take turns until the budget, or all of their inputs, are used up. */
export async function explore(
  searches: readonly { step(budget: Budget): Promise<boolean> }[],
  budget: Budget,
  stop?: AbortSignal,
): Promise<void> {
  const active = new Set(searches);
  // A search that is stopped still takes in the answers that it is owed.
  const spent = new Budget({ runs: 0 });
  while (active.size > 0)
    for (const search of active) if (!(await search.step(stop?.aborted ? spent : budget))) active.delete(search);
}
