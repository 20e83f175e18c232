// Calls as a scenario of the search: each runs on both sides, and the goal is a difference.

import { setImmediate as nextTurn } from "node:timers/promises";
import { isWordedByEngine } from "../../languages/javascript/calls/engine-errors.js";
import { type Expression, isCall, isName, isSteps, partsOf } from "../../languages/javascript/calls/expression.js";
import type { CallHost } from "../../languages/javascript/calls/host.js";
import type { CallResult } from "../../languages/javascript/calls/protocol.js";
import { placeOf, RAN, TRUE } from "../../languages/javascript/calls/trace/sites.js";
import { CallEditor, type CallTrial, reachOfCall } from "../../languages/javascript/inputs/call-editor.js";
import { Contract, callsInChain, functionOf, isValue } from "../../languages/javascript/inputs/contract.js";
import { HistoryEditor } from "../../languages/javascript/inputs/history-editor.js";
import { sharedOffers } from "../../languages/javascript/inputs/result-kinds.js";
import { typesOfVariables } from "../../languages/javascript/inputs/step-results.js";
import { Divergences } from "../../search/divergences.js";
import { Random } from "../../search/random.js";
import { type Conclusion, type Deadline, Search, type Searchable } from "../../search/search.js";
import type { Candidate } from "../../search/shrink.js";
import type { Feature } from "../../search/trial.js";
import { ON_OBJECTS, PROMISE_OF_MISFIT } from "../../search/weights.js";
import type { Finding, Sides } from "../target.js";
import { aimAt, type TracedProgram } from "./aim.js";
import { cleanersOf } from "./cleaners.js";
import { type Cleaners, type Comparison, compareResults } from "./compare.js";
import { confirm } from "./confirm.js";
import { type Echoing, gravestFirst } from "./echoes.js";
import { Histories, type HistoryJudge, inputsOf } from "./histories.js";
import { ResultSizes } from "./result-sizes.js";
import { LONGEST_RESULT } from "./step-limits.js";
import type { CallsSubject } from "./subject.js";
import { CallTally } from "./tally.js";
import { type Answered, type Pair, Workers } from "./workers.js";

export interface ComparedTrial extends CallTrial, Echoing {
  /** A confirmed one has it. */
  finding?: Finding;
}

type FirstCalls = Record<"examples" | "remembered" | "guesses" | "interfering" | "alone", Expression[]>;

/** Batches start small and grow, so that what is costly shows before much of it has been sent. */
const BATCH = { first: 20, growth: 1.1, most: 400 };
/** Of each symptom. Learning a suspect's path costs another run. */
const SUSPECTS_PER_BATCH = 12;
const MOST_SHRUNK = 40;
/** Where all results are large, making calls and leaving them out would take all the time. */
const MOST_DECLINED = 8;
const SHRINKING = { rounds: 100, atOnce: 16 };

export class ComparedCalls extends CallEditor implements Searchable<ComparedTrial> {
  readonly search: Search<ComparedTrial> = new Search(this, this.random);
  readonly tally = new CallTally();
  readonly workers: Workers;
  readonly #cleaners: Cleaners;
  readonly #sizes = new ResultSizes();
  readonly #divergences = new Divergences();
  /** The functions with which an example starts. */
  readonly #exemplified: Set<string>;
  /** Of the turns that calls on objects would get, where they are not known to reach the change. */
  readonly #objectsShare: number;
  /** The features of the new side's changed code. */
  #aimed = new Set<number>();
  /** The calls with which the search began. */
  #first: Expression[] = [];
  /** The functions that have run changed code, and those that change what others return. */
  readonly #reaching = new Set<string>();
  readonly #interfering = new Set<string>();
  #batchSize = BATCH.first;
  /** How many calls in a row were made and then left out for their large results. */
  #declined = 0;
  /** The batch that the workers have. */
  #running: Promise<Answered> | undefined;

  constructor(
    readonly sides: Sides,
    readonly subject: CallsSubject,
    seed: number,
  ) {
    super(contractOf(subject), new Random(seed), subject.hints);
    const { scope, spec, packages, examples } = subject;
    this.workers = new Workers([
      sides.old.host(scope, spec, { trace: { packages: packages.old } }),
      sides.now.host(scope, spec, { trace: { packages: packages.now } }),
    ]);
    this.#cleaners = cleanersOf(sides, spec);
    const calls = examples.filter((call) => !isValue(call));
    this.#exemplified = new Set(calls.map(startOf));
    const onObjects = calls.length > 0 ? calls.filter(isOnObject).length / calls.length : 1;
    this.#objectsShare = Math.max(ON_OBJECTS.leastShare, onObjects / ON_OBJECTS.ofExamples);
  }

  async start(calls: FirstCalls): Promise<void> {
    const { search, workers } = this;
    this.#first = [...calls.examples, ...calls.guesses, ...calls.interfering];
    for (const call of calls.interfering) this.#interfering.add(functionOf(call));
    const examples = await workers.start(calls.examples);
    await this.#aim();
    search.learn(await this.#trialsOf(examples, { areExamples: true }), { areExamples: true });
    search.learn(await this.#trialsOf(await workers.search(calls.remembered), { mostSuspects: Infinity }));
    search.learn(await this.#trialsOf(await workers.search(calls.guesses, { isDispensable: true })));
    // A traced worker takes long to start, and each of these needs a fresh one.
    for (const call of calls.alone) {
      const results = await Promise.all(this.#plainHosts().map((host) => host.run([call]).finally(() => host.close())));
      search.learn(await this.#trialsOf({ calls: [call], results: results as Pair<CallResult[]> }));
    }
  }

  /** Goes on from what single calls have shown. A difference that did not come again may have rested on earlier calls. */
  async withHistories(
    { findings, unconfirmed }: Conclusion<ComparedTrial>,
    deadline: Deadline,
  ): Promise<Conclusion<ComparedTrial>> {
    const judge: HistoryJudge = {
      hosts: this.#plainHosts(),
      compare: (call, old, now) => this.#compare(call, old, now),
      allows: (call) => this.contract.allows(call),
      onSame: (call, results) => this.tally.count(call, { verdict: "same" }, results, true),
    };
    const calls = [...this.#first, ...this.tally.representatives].filter((call) => !this.#isLeftToCallers(call));
    const editor = new HistoryEditor(this.variator, calls, new Set([...this.#reaching, ...this.#interfering]));
    const histories = new Histories(judge, unconfirmed + this.#interfering.size > 0);
    const suspect = await histories.find(editor, deadline);
    for (const host of judge.hosts) host.restart();
    for (const input of suspect ? inputsOf(suspect) : []) {
      const [finding] = await this.confirm([{ input, symptoms: suspect?.symptoms ?? [] }]);
      if (finding) return { findings: [finding, ...findings], unconfirmed: 0 };
    }
    return { findings, unconfirmed };
  }

  override onKept(parent: ComparedTrial): void {
    super.onKept(parent);
    if (parent.reach?.changed.length) this.#reaching.add(functionOf(parent.input));
  }

  override onDropped(name: string): void {
    super.onDropped(name);
    this.#interfering.add(name);
  }

  override edit(parent: ComparedTrial): Expression | undefined {
    const isAside = isOnObject(parent.input) && !parent.reach?.changed.length;
    const call = !isAside || this.random.chance(this.#objectsShare) ? super.edit(parent) : undefined;
    if (call === undefined) return undefined;
    const isTaken = this.#declined === MOST_DECLINED || this.random.chance(this.#sizes.shareFor(call));
    this.#declined = isTaken ? 0 : this.#declined + 1;
    return isTaken ? call : undefined;
  }

  hasRoom({ length }: readonly Expression[]): boolean {
    return length < this.#batchSize;
  }

  /** The workers run this batch while the search reads the last one and makes the next. */
  async run(batch: readonly Expression[]): Promise<ComparedTrial[]> {
    this.#batchSize = Math.min(BATCH.most, BATCH.growth * this.#batchSize);
    const last = await this.#running;
    const trials = last ? await this.#trialsOf(last) : [];
    const calls = last?.disturbed ? batch.filter((call) => !this.search.pool.isDropped(functionOf(call))) : batch;
    this.#running = calls.length > 0 ? this.workers.search(calls, { isDispensable: true }) : undefined;
    // Its failure is met when it is waited for, unless the run has ended for another reason.
    this.#running?.catch(() => {});
    // The batch must be on its way before the search takes the thread.
    await nextTurn();
    return trials;
  }

  shortlist(suspects: ComparedTrial[]): ComparedTrial[][] {
    return gravestFirst(suspects)
      .slice(0, MOST_SHRUNK)
      .map((suspect) => [suspect]);
  }

  effortFor(): typeof SHRINKING {
    return SHRINKING;
  }

  async retry(candidates: readonly Candidate<ComparedTrial>[]): Promise<(ComparedTrial | undefined)[]> {
    const { calls, results } = await this.workers.compare(
      candidates.map(({ input }) => input),
      [...this.#aimed],
    );
    return calls.map((call, at) => {
      const [old, now] = [results[0][at] as CallResult, results[1][at] as CallResult];
      const suspects = this.#suspectsOf(call, old, this.#compare(call, old, now));
      const same = suspects.find(({ symptoms }) => symptoms[0] === candidates[at]?.suspect.symptoms[0]);
      return same && withPath(same, now.features ?? []);
    });
  }

  async confirm(suspects: readonly ComparedTrial[]): Promise<(ComparedTrial | undefined)[]> {
    const confirmed = [];
    for (const suspect of suspects) {
      const finding = await confirm(suspect, this.sides, this.subject, this.#cleaners);
      confirmed.push(finding && { ...suspect, finding });
    }
    return confirmed;
  }

  #plainHosts(): Pair<CallHost> {
    const { scope, spec } = this.subject;
    return [this.sides.old.host(scope, spec), this.sides.now.host(scope, spec)];
  }

  async #aim(): Promise<void> {
    const [oldHost, newHost] = this.workers.hosts;
    const programOf = async (host: CallHost): Promise<TracedProgram> => ({
      loading: (await host.load()).features,
      files: [...host.traced.values()],
    });
    const [old, now] = await Promise.all([programOf(oldHost), programOf(newHost)]);
    const aimed = aimAt(now, old);
    for (const { file, isChangedAt } of [...aimed, ...aimAt(old, now)]) this.vocabulary.add(file.literals, isChangedAt);
    // How often a statement ran tells no two faults apart.
    const isTelling = ({ fileKey, site, outcome }: ReturnType<typeof placeOf>): boolean =>
      outcome === RAN || (outcome === TRUE && newHost.traced.get(fileKey)?.sites[site]?.[0] === "condition");
    this.#aimed = new Set(aimed.flatMap(({ features }) => features).filter((feature) => isTelling(placeOf(feature))));
  }

  /** The workers must be free. */
  async #trialsOf(
    { calls, results: [olds, nows], disturbed }: Answered,
    { areExamples = false, mostSuspects = SUSPECTS_PER_BATCH } = {},
  ): Promise<ComparedTrial[]> {
    const [parents, suspects]: [ComparedTrial[], ComparedTrial[]] = [[], []];
    for (const [at, call] of calls.entries()) {
      const [old, now] = [olds[at] as CallResult, nows[at] as CallResult];
      this.#sizes.note(call, old.text?.length ?? 0);
      const comparison = this.#compare(call, old, now);
      if (comparison.verdict === "cut-off") continue;
      const isNew = areExamples || Boolean(old.features ?? now.features);
      const isAgreed = comparison.verdict === "same" && !isWordedByEngine(old.text ?? "");
      const divergence = isAgreed ? this.#divergences.featureOf(old.path ?? 0, now.path ?? 0, isNew) : undefined;
      const isTelling = isNew || divergence !== undefined;
      this.tally.count(call, comparison, [old, now], isTelling);
      if (comparison.verdict === "differs") suspects.push(...this.#suspectsOf(call, old, comparison));
      if (isTelling) parents.push(this.#parentOf(call, [old, now], areExamples, divergence));
    }
    const chosen = this.search.suspects.simplestOf(suspects, mostSuspects);
    const paths = await this.workers.featuresOf(
      chosen.map(({ input }) => input),
      [...this.#aimed],
    );
    for (const name of disturbed ? await this.workers.culpritsIn(calls, disturbed) : []) this.search.dropFamily(name);
    return [...parents, ...chosen.map((suspect, at) => withPath(suspect, paths[at] ?? []))];
  }

  /** A guess on which the old code fails in the engine's words was of the wrong type, and is as good as not made. */
  #compare(call: Expression, old: CallResult, now: CallResult): Comparison {
    const isWrongGuess = isWordedByEngine(old.text ?? "") && this.contract.isGuessed(call);
    const comparison: Comparison = isWrongGuess ? { verdict: "cut-off" } : compareResults(old, now, this.#cleaners);
    return comparison.verdict === "differs" && this.#isLeftToCallers(call) ? { verdict: "cut-off" } : comparison;
  }

  #isLeftToCallers(call: Expression): boolean {
    return this.subject.withCallers.includes(partsOf(call).find(isName)?.name ?? "");
  }

  /** One for each symptom, since each is shrunk on its own. */
  #suspectsOf(input: Expression, old: CallResult, comparison: Comparison): ComparedTrial[] {
    if (comparison.verdict !== "differs") return [];
    const isOutOfContract = !this.contract.allows(input, typesOfVariables(input, old.text ?? ""));
    const { kinds } = comparison;
    return kinds.map((kind) => ({ input, symptoms: [kind], isOutOfContract, hasOtherSymptoms: kinds.length > 1 }));
  }

  #parentOf(input: Expression, [old, now]: Pair<CallResult>, isExample: boolean, divergence?: Feature): ComparedTrial {
    // The sides number their sites alike, so the old one's features are set apart.
    const features = [...(now.features ?? []), ...(old.features ?? []).map((feature) => -feature)];
    const result = {
      ...(now.problem || (old.text && now.text.length > old.text.length + LONGEST_RESULT) ? now : old),
      features,
      methods: sharedOffers(old.methods, now.methods),
      operands: [...(now.operands ?? []), ...(old.operands ?? [])],
    };
    const changed = divergence === undefined ? features.filter((feature) => this.#aimed.has(feature)) : [divergence];
    // Guesses at a package's inner classes would otherwise crowd out the functions that people call.
    const isCalled = changed.length > 0 || this.#exemplified.size === 0 || this.#exemplified.has(startOf(input));
    const isWorthVarying = isExample || (isCalled && (result.text?.length ?? 0) <= LONGEST_RESULT);
    const reach = isWorthVarying ? reachOfCall(input, result, { changed, isExample }) : undefined;
    if (reach && isWordedByEngine(old.text ?? "")) reach.promise *= PROMISE_OF_MISFIT;
    return { input, symptoms: [], result, reach };
  }
}

function isOnObject(call: Expression): boolean {
  return isSteps(call) || callsInChain(call).length > 1 || (isCall(call) && call.isNew === true);
}

function startOf(call: Expression): string {
  return functionOf(callsInChain(call).at(-1) ?? call);
}

function contractOf(subject: CallsSubject): Contract {
  const { examples, alone, untried, untyped, signatures } = subject;
  const guesses = [...subject.guesses, ...subject.interfering];
  const isTyped = (call: Expression): boolean => !untyped.includes(functionOf(call));
  return new Contract(
    [...examples, ...alone, ...[...guesses, ...untried].filter(isTyped)],
    guesses.filter((call) => !isTyped(call)),
    signatures,
  );
}

/** `features` are those of the changed code. Where a call ran none of it, its function stands for its way. */
function withPath(suspect: ComparedTrial, features: readonly number[]): ComparedTrial {
  // Where a call was stopped says little, and each hang takes seconds to confirm.
  if (suspect.symptoms.includes("hangs")) return suspect;
  return { ...suspect, path: features.length > 0 ? features : [functionOf(suspect.input)] };
}
