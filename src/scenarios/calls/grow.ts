// The search of `vise capture`: calls run on one side, and the goal is whatever no kept call shows yet.

import { isWordedByEngine } from "../../languages/javascript/calls/engine-errors.js";
import type { Expression } from "../../languages/javascript/calls/expression.js";
import type { CallHost } from "../../languages/javascript/calls/host.js";
import type { CallResult, Tracing } from "../../languages/javascript/calls/protocol.js";
import { branchesOf, JUST_ABOVE, JUST_BELOW, placeOf, RAN } from "../../languages/javascript/calls/trace/sites.js";
import { CallEditor, type CallTrial, reachOfCall } from "../../languages/javascript/inputs/call-editor.js";
import { Contract } from "../../languages/javascript/inputs/contract.js";
import type { Budget } from "../../search/budget.js";
import { Random } from "../../search/random.js";
import { explore, Search, type Searchable } from "../../search/search.js";
import type { Candidate } from "../../search/shrink.js";
import { SHARES } from "../../search/weights.js";
import { Controls } from "./controls.js";
import { LONGEST_RESULT, STEPS_FOR_EXAMPLES, stepsAfter } from "./step-limits.js";

/** Its symptoms are the features for whose sake it is kept. */
interface Find extends CallTrial {
  /** How many goals had been reached before it. */
  order?: number;
}

export interface Growth {
  /** A traced one. */
  host: CallHost;
  /** These stay as they are, and what they show needs no other call. */
  given: readonly Expression[];
  /** These are varied too, but kept only for what they add. */
  seeds: readonly Expression[];
  seed: number;
  budget: () => Budget;
  onProgress(stage: string, share: number): void;
}

const BATCH = 150;
const SHRINKING = { rounds: 20, atOnce: 16 };
/** The share of the budget in which every value keeps its type. */
const IN_CONTRACT_ONLY = 0.25;

/** The calls to add, each as short as it can be. */
export async function growCalls(growth: Growth): Promise<Expression[]> {
  const examples = [...growth.given, ...growth.seeds];
  const tracing: Tracing = { report: "new", inverts: true, steps: STEPS_FOR_EXAMPLES };
  const calls = new GrownCalls(growth, examples, await growth.host.run(examples, { tracing }));
  await explore([calls.search], calls.budget);
  return (await calls.search.conclude()).findings.map(({ input }) => input);
}

/** How many of the traced files' branches these calls take. */
export async function branchesReached(
  host: CallHost,
  calls: readonly Expression[],
): Promise<{ reached: number; total: number }> {
  host.restart();
  const results = await host.run(calls, { isHurried: true, tracing: { report: "new", steps: STEPS_FOR_EXAMPLES } });
  const features = new Set([...(await host.load()).features, ...results.flatMap((result) => result.features ?? [])]);
  const branches = [...host.traced.values()].flatMap(branchesOf);
  return { reached: branches.filter((branch) => features.has(branch)).length, total: branches.length };
}

class GrownCalls extends CallEditor implements Searchable<Find> {
  readonly search: Search<Find> = new Search(this, this.random);
  readonly budget: Budget;
  readonly #steps: number;
  readonly #controls: Controls;
  readonly #reached = new Set<number>();
  /** The goals that the search has reached, and that no confirmed call shows yet. */
  readonly #open = new Set<number>();
  /** The files whose literals are in the vocabulary. */
  readonly #read = new Set<number>();

  constructor(
    readonly growth: Growth,
    examples: readonly Expression[],
    results: readonly CallResult[],
  ) {
    super(new Contract(examples), new Random(growth.seed));
    const { host, given } = growth;
    this.variator.otherTypeShare = 0;
    this.#steps = stepsAfter(results);
    this.#controls = new Controls(host, given.length > 0 ? given : examples, results, {
      report: [],
      steps: this.#steps,
    });
    const finds = examples.map((call, at) => this.#findOf(call, results[at] as CallResult, at < given.length));
    this.search.learn(finds.slice(0, given.length), { areExamples: true });
    this.search.learn(finds.slice(given.length));
    this.budget = growth.budget();
  }

  hasRoom({ length }: readonly Expression[]): boolean {
    return length < BATCH;
  }

  async run(batch: readonly Expression[]): Promise<Find[]> {
    if (batch.length === 0) return [];
    const { host, onProgress } = this.growth;
    const controls = this.#controls;
    const results = await host.run(batch, { isHurried: true, tracing: this.#tracing("new") });
    const victim = controls.victimIn(await host.run(controls.calls, { isHurried: true, tracing: controls.tracing }));
    onProgress("searching", this.budget.share);
    if (this.budget.share >= IN_CONTRACT_ONLY) this.variator.otherTypeShare = SHARES.otherTypeInCapture;
    if (victim === undefined)
      return results.flatMap((result, at) => (result.features ? this.#findOf(batch[at] as Expression, result) : []));
    for (const name of await controls.culpritsIn(batch)) this.search.dropFamily(name);
    return [];
  }

  /** Later finds tend to do what earlier ones did, so they are taken first. */
  shortlist(finds: Find[]): Find[][] {
    return finds
      .sort((a, b) => Number(a.isOutOfContract) - Number(b.isOutOfContract) || (b.order ?? 0) - (a.order ?? 0))
      .map((find) => [find]);
  }

  effortFor(): typeof SHRINKING {
    return SHRINKING;
  }

  /** All are of one find. */
  retry(candidates: readonly Candidate<Find>[]): Promise<Find[]> {
    const goals = candidates[0]?.suspect.symptoms.map(Number) ?? [];
    const calls = candidates.map(({ input }) => input);
    return this.#showing(calls, { ...this.#tracing(goals), needsAll: true });
  }

  /** A call may show the goals of other finds too, which are then not needed. */
  async confirm(finds: readonly Find[]): Promise<(Find | undefined)[]> {
    const calls = finds.map(({ input }) => input);
    const shown = await this.#showing(calls, this.#tracing([...this.#open]));
    for (const goal of shown.flatMap(({ symptoms }) => symptoms)) this.#open.delete(Number(goal));
    this.growth.onProgress("shrinking", 1 - this.#open.size / this.#reached.size);
    return shown.map((find) => (find.symptoms.length > 0 ? find : undefined));
  }

  #tracing(report: Tracing["report"]): Tracing {
    return { report, inverts: true, steps: this.#steps };
  }

  async #showing(calls: readonly Expression[], tracing: Tracing): Promise<Find[]> {
    const results = await this.growth.host.run(calls, { isHurried: true, tracing });
    return results.map((result, at) => {
      const input = calls[at] as Expression;
      const goals = isWorthFreezing(result) ? (result.features ?? []) : [];
      return { input, symptoms: goals.map(String), isOutOfContract: !this.contract.allows(input) };
    });
  }

  /** What a given call shows needs no other. */
  #findOf(input: Expression, result: CallResult, isGiven = false): Find {
    const { host } = this.growth;
    for (const file of this.#read.size < host.traced.size ? host.traced.values() : [])
      if (!this.#read.has(file.key) && this.#read.add(file.key)) this.vocabulary.add(file.literals);
    const order = this.#reached.size;
    const features = isWorthFreezing(result) ? (result.features ?? []) : [];
    const goals = features.filter((feature) => !this.#reached.has(feature) && isGoal(host, feature));
    for (const goal of goals) this.#reached.add(goal);
    const wanted = isGiven ? [] : goals;
    for (const goal of wanted) this.#open.add(goal);
    const reach = reachOfCall(input, result, { isExample: isGiven });
    return { input, result, reach, order, symptoms: wanted.map(String), isOutOfContract: !this.contract.allows(input) };
  }
}

function isWorthFreezing({ text }: CallResult): boolean {
  return text !== undefined && text.length <= 5 * LONGEST_RESULT && !isWordedByEngine(text);
}

/** How often a statement ran, and a comparison's near misses, only guide the search. */
function isGoal({ traced }: CallHost, feature: number): boolean {
  const { fileKey, site, outcome } = placeOf(feature);
  if (feature < 0) return true;
  return traced.get(fileKey)?.sites[site]?.[0] === "condition"
    ? outcome !== JUST_BELOW && outcome !== JUST_ABOVE
    : outcome === RAN;
}
