// Fuzzing the functions of one scope.

import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Witness, witnessOf } from "../../compare/change/place.js";
import type { SideName } from "../../compare/side.js";
import { parseCallsFile, readCallsText } from "../../languages/javascript/calls/calls-file.js";
import { isWordedByEngine } from "../../languages/javascript/calls/engine-errors.js";
import {
  type Expression,
  isGet,
  isName,
  partsOf,
  printExpression,
} from "../../languages/javascript/calls/expression.js";
import type { CallHost } from "../../languages/javascript/calls/host.js";
import type { CallResult, CallScope, Loaded } from "../../languages/javascript/calls/protocol.js";
import { placeOf, RAN, TRUE } from "../../languages/javascript/calls/trace/sites.js";
import { appendCalls } from "../../languages/javascript/calls/write-calls.js";
import { WitnessLog } from "../../languages/javascript/change/witness-log.js";
import { Contract, functionOf, isValue } from "../../languages/javascript/inputs/contract.js";
import { Explorer } from "../../languages/javascript/inputs/explorer.js";
import { smallerCalls } from "../../languages/javascript/inputs/smaller-calls.js";
import type { WatchedFile } from "../../languages/javascript/protocol.js";
import type { CallsSpec } from "../../manifest/schema.js";
import { CURRENT_RULES } from "../../model/rules.js";
import { Scrubber } from "../../scrub/scrubber.js";
import { type Candidate, shrink } from "../../search/shrink-inputs.js";
import { countOf } from "../../text/phrases.js";
import { digestOf } from "../../util/hash.js";
import type { SearchTree } from "../search-tree.js";
import type { Finding, Sides, Target } from "../target.js";
import { aimAt } from "./aim.js";
import { type Cleaners, type Comparison, compareResults } from "./compare.js";
import { confirm } from "./confirm.js";
import { withoutFileIdentity } from "./file-stats.js";
import { LONGEST_RESULT } from "./step-limits.js";
import { bySize, explains, type Suspect, Suspects, sizeOf } from "./suspects.js";
import { type Answered, Workers } from "./workers.js";

export interface CallsSubject {
  scope: CallScope;
  spec: CallsSpec | undefined;
  /** Calls that people wrote or that were captured, and calls that were made up from declarations. */
  examples: Expression[];
  guesses: Expression[];
  alone: Expression[];
  /** The imports that may have changed along with their callers, by their local names. */
  withCallers: string[];
  /** The functions whose declarations have no types. */
  untyped: string[];
  /** On each side, the folders of the dependencies whose versions differ. */
  packages: { old: string[]; now: string[] };
}

const SUSPECTS_PER_BATCH = 12;
const SHRINKING_ROUNDS = 100;
const MOST_SHRUNK = 40;
/** Of the compared calls, so many are repeated to learn what they have met. */
const [MOST_TELLING, MOST_OTHERS] = [5000, 1000];

export class CallsTarget implements Target {
  readonly name: string;
  readonly batchSize = 400;
  compared = 0;
  readonly #workers: Workers;
  readonly #cleaners: Cleaners;
  readonly #explorer: Explorer;
  /** The functions that have an example. */
  readonly #exemplified: Set<string>;
  readonly #suspects = new Suspects();
  /** Compared calls: the examples and those that ran something new, and others, which may have read a table's entry. */
  readonly #telling: Expression[] = [];
  readonly #others: Expression[] = [];
  readonly #dropped = { "old-fails": 0, unknown: 0, unsteady: 0 };
  /** The features of the new side's changed code. */
  #aimed = new Set<number>();
  /** The batch that the workers have. */
  #running: Promise<Answered> | undefined;
  /** They wait until the new side's worker is free. */
  #undescribed: Omit<Suspect, "features">[] = [];

  constructor(
    readonly sides: Sides,
    readonly subject: CallsSubject,
    seed: number,
  ) {
    const { scope, spec, packages, examples, guesses, untyped } = subject;
    this.name = scope.file;
    const traced = (side: "old" | "now"): CallHost =>
      sides[side].host(scope, spec, { trace: { packages: packages[side] } });
    this.#workers = new Workers([traced("old"), traced("now")]);
    this.#cleaners = [cleanerOf(sides.old, spec), cleanerOf(sides.now, spec)];
    this.#exemplified = new Set(examples.filter((call) => !isValue(call)).map(functionOf));
    const isTyped = (call: Expression): boolean => !untyped.includes(functionOf(call));
    const contract = new Contract(
      [...examples, ...subject.alone, ...guesses.filter(isTyped)],
      guesses.filter((call) => !isTyped(call)),
    );
    this.#explorer = new Explorer(contract, seed);
  }

  load(): Promise<Loaded[]> {
    return Promise.all(this.#workers.hosts.map((host) => host.load()));
  }

  async start(remembered: readonly string[]): Promise<boolean> {
    const [old] = await this.load();
    // What the old side does not export has nothing to be compared with.
    const unknown = new Set(old?.missing.map(({ local }) => local));
    const isComparable = (call: Expression): boolean =>
      !partsOf(call).some((part) => isName(part) && unknown.has(part.name));
    const examples = this.subject.examples.filter(isComparable);
    const answered = await this.#workers.start(examples);
    this.#aim();
    this.#take(answered, { keepsAll: true });

    const kept = remembered.flatMap((input) => this.#read(input));
    for (const calls of [kept, this.subject.guesses.filter(isComparable)]) {
      this.#running = this.#workers.search(calls, { isDispensable: calls !== kept });
      this.#take(await this.#received(), { isRemembered: calls === kept });
    }
    for (const call of this.subject.alone.filter(isComparable)) {
      const alone = await this.#workers.compare([call]);
      this.#workers.restart();
      this.#take(alone);
    }
    return !this.#explorer.isEmpty || this.compared > 0;
  }

  /** The workers run one batch while the one before it is read and the next is made. */
  async search(count: number): Promise<void> {
    const batch = this.#explorer.next(count);
    const last = await this.#received();
    this.#running = this.#workers.search(last?.canary ? this.#explorer.next(count) : batch, { isDispensable: true });
    // Its failure is met when it is waited for, unless the run has ended for another reason.
    this.#running.catch(() => {});
    await nextTurn();
    this.#take(last);
  }

  async pause(): Promise<void> {
    this.#take(await this.#running);
    this.#running = undefined;
  }

  async finish(isLate: () => boolean): ReturnType<Target["finish"]> {
    this.#workers.restart();
    await this.#received();
    const shrunk: Suspect[] = [];
    for (const suspect of this.#suspects.ordered().slice(0, MOST_SHRUNK)) {
      if (isLate() && shrunk.some(({ kind }) => kind === suspect.kind)) continue;
      shrunk.push(await this.#shrunk(suspect, isLate));
    }
    const confirmed: { suspect: Suspect; finding: Finding }[] = [];
    const tried = new Set<string>();
    for (const suspect of bySize(shrunk)) {
      if (confirmed.some((each) => explains(each.suspect, suspect)) || (isLate() && tried.has(suspect.kind))) continue;
      tried.add(suspect.kind);
      const finding = await confirm(suspect, this.sides, this.subject, this.#cleaners);
      if (finding) confirmed.push({ suspect, finding });
      else this.#dropped.unsteady++;
    }
    const { "old-fails": oldFails, unknown, unsteady } = this.#dropped;
    const notes = [
      ...(oldFails > 0 ? [`the old side hung, crashed or was too slow on ${countOf(oldFails, "input")}`] : []),
      ...(unknown > 0
        ? [
            `${countOf(unknown, "input")} could not be compared: a side tried what a call may not do, or gave a value that vise cannot see`,
          ]
        : []),
      ...(unsteady > 0 ? [`${countOf(unsteady, "input")} differed once, but not again in fresh processes`] : []),
    ];
    return { findings: confirmed.map(({ finding }) => finding), notes };
  }

  async witness(side: SideName, watched: readonly WatchedFile[]): Promise<Witness[]> {
    const tree = side === "old" ? this.sides.old : this.sides.now;
    const { scope, spec } = this.subject;
    const calls = [...this.#telling, ...this.#others];
    if (calls.length === 0) return [];
    const log = new WitnessLog(tree.side, watched, join(tree.folder, "calls", `witnesses-${digestOf(this.name)}`));
    const env = { ...tree.environment, ...spec?.env };
    const host = tree.host(scope, spec, { env: { ...env, ...log.variables(env) } });
    try {
      await host.load();
      // Whatever copies a table as it loads reads every entry.
      const loaded = log.read();
      await host.run(calls, { isHurried: true });
      const values = calls.flatMap((call) => (isName(call) ? call.name : isGet(call) ? call.get : []));
      const exported = values.map((local) => scope.bindings.find((each) => each.local === local)?.imported ?? local);
      return [
        ...loaded.filter((witness) => !witness.startsWith("entry:")),
        ...log.read().slice(loaded.length),
        ...exported.map(witnessOf.export),
      ];
    } finally {
      host.close();
    }
  }

  save(inputs: readonly string[], root: string): string[] {
    const { scope } = this.subject;
    const text = readCallsText(root, scope.file);
    const known = new Set(
      parseCallsFile(scope.file, text ?? "").calls.map(({ expression }) => printExpression(expression)),
    );
    const calls = inputs.filter((input) => !known.has(input)).flatMap((input) => this.#read(input));
    if (calls.length > 0) appendCalls(root, scope, [calls]);
    return [scope.file];
  }

  #read(input: string): Expression[] {
    return parseCallsFile(this.name, input).calls.map(({ expression }) => expression);
  }

  /** Waits for the workers, and does what needs them between two batches. */
  async #received(): Promise<Answered | undefined> {
    const answered = await this.#running;
    this.#running = undefined;
    if (answered) await this.#workers.recover(answered, this.#explorer);
    for (const suspect of await this.#described(this.#undescribed.splice(0))) this.#suspects.add(suspect);
    return answered;
  }

  /** A guess on which the old code fails in the engine's words was of the wrong type, and is as good as not made. */
  #compare(call: Expression, old: CallResult, now: CallResult): Comparison {
    const isWrongGuess = isWordedByEngine(old.text ?? "") && this.#explorer.contract.isGuessed(call);
    const comparison: Comparison = isWrongGuess ? { verdict: "cut-off" } : compareResults(old, now, this.#cleaners);
    const isLeftToCallers =
      comparison.verdict === "differs" && this.subject.withCallers.includes(partsOf(call).find(isName)?.name ?? "");
    return isLeftToCallers ? { verdict: "cut-off" } : comparison;
  }

  #aim(): void {
    const [old, now] = [[...this.#workers.hosts[0].traced.values()], [...this.#workers.hosts[1].traced.values()]];
    const aimed = aimAt(now, old);
    for (const { file, isChangedAt } of [...aimed, ...aimAt(old, now)])
      this.#explorer.vocabulary.add(file.literals, isChangedAt);
    // How often a statement ran tells no two faults apart.
    const isTelling = ({ fileKey, site, outcome }: ReturnType<typeof placeOf>): boolean =>
      outcome === RAN ||
      (outcome === TRUE && this.#workers.hosts[1].traced.get(fileKey)?.sites[site]?.[0] === "condition");
    this.#aimed = new Set(aimed.flatMap(({ features }) => features).filter((feature) => isTelling(placeOf(feature))));
  }

  #take(answered: Answered | undefined, { keepsAll = false, isRemembered = false } = {}): void {
    if (!answered) return;
    const {
      calls,
      results: [olds, nows],
    } = answered;
    const explorer = this.#explorer;
    const differing: Omit<Suspect, "features">[] = [];
    for (const [at, call] of calls.entries()) {
      const [old, now] = [olds[at] as CallResult, nows[at] as CallResult];
      const comparison = this.#compare(call, old, now);
      if (comparison.verdict === "cut-off") continue;
      if (comparison.verdict === "same" || comparison.verdict === "differs") this.compared++;
      else this.#dropped[comparison.verdict]++;
      if (comparison.verdict === "differs")
        differing.push({ call, kind: comparison.kind, isInContract: explorer.contract.allows(call) });
      const isTelling = keepsAll || Boolean(old.features ?? now.features);
      const [kept, most] = isTelling ? [this.#telling, MOST_TELLING] : [this.#others, MOST_OTHERS];
      // Two sides that fail alike, as for want of `window`, have compared nothing.
      const counts =
        comparison.verdict === "same" ? !isWordedByEngine(old.text ?? "") : comparison.verdict === "differs";
      if (counts && !now.problem && kept.length < most) kept.push(call);
      if (!isTelling) continue;
      // The sides number their sites alike, so the old one's features are set apart.
      const features = [...(now.features ?? []), ...(old.features ?? []).map((feature) => -feature)];
      const merged = {
        ...(now.problem ? now : old),
        features,
        // A method that has gone, or has other parameters now, may have changed along with its callers.
        methods: (old.methods ?? []).filter(({ name, parameters }) =>
          now.methods?.some((other) => other.name === name && other.parameters.length === parameters.length),
        ),
        operands: [...(now.operands ?? []), ...(old.operands ?? [])],
      };
      const isFavoured = features.some((feature) => this.#aimed.has(feature));
      // Guesses at a package's inner classes would otherwise crowd out the functions that people call.
      const isWorthVarying = isFavoured || this.#exemplified.size === 0 || this.#exemplified.has(functionOf(call));
      if (!keepsAll && (!isWorthVarying || (merged.text?.length ?? 0) > LONGEST_RESULT)) continue;
      if (!explorer.learn(call, merged, isFavoured) && keepsAll && !merged.problem) explorer.keep(call, merged);
    }

    const counts = new Map<string, number>();
    const isAmongFirst = ({ kind, isInContract }: Omit<Suspect, "features">): boolean => {
      const group = `${isInContract} ${kind}`;
      const count = (counts.get(group) ?? 0) + 1;
      counts.set(group, count);
      return isRemembered || count <= SUSPECTS_PER_BATCH;
    };
    this.#undescribed.push(...differing.sort((a, b) => sizeOf(a.call) - sizeOf(b.call)).filter(isAmongFirst));
  }

  async #described(suspects: readonly Omit<Suspect, "features">[]): Promise<Suspect[]> {
    const features = await this.#workers.featuresOf(
      suspects.map(({ call }) => call),
      [...this.#aimed],
    );
    return suspects.map((suspect, at) => ({ ...suspect, features: features[at] ?? [] }));
  }

  async #shrunk(suspect: Suspect, isLate: () => boolean): Promise<Suspect> {
    const { contract } = this.#explorer;
    const holds = async (candidates: Candidate<Expression>[]): Promise<boolean[]> => {
      if (isLate()) return [];
      const {
        calls,
        results: [olds, nows],
      } = await this.#workers.compare(candidates.map(({ input }) => input));
      return calls.map((call, at) => {
        const comparison = this.#compare(call, olds[at] as CallResult, nows[at] as CallResult);
        return (
          comparison.verdict === "differs" &&
          comparison.kind === suspect.kind &&
          (!suspect.isInContract || contract.allows(call))
        );
      });
    };
    const [call = suspect.call] = await shrink([suspect.call], smallerCalls, { rounds: SHRINKING_ROUNDS }, holds);
    return (await this.#described([{ ...suspect, call, isInContract: contract.allows(call) }]))[0] as Suspect;
  }
}

function cleanerOf({ root, top, folder }: SearchTree, spec: CallsSpec | undefined): (text: string) => string {
  const own = { root, tmp: [join(folder, "calls/tmp")] };
  return (text) => {
    const scrubber = spec?.scrub.length
      ? new Scrubber({ scrub: spec.scrub, sort: false }, own, spec.timeout, CURRENT_RULES)
      : undefined;
    const scrubbed = scrubber?.apply(Buffer.from(text), "value").toString() ?? text;
    return withoutFileIdentity(scrubbed).replaceAll(folder, "<scratch>").replaceAll(top, "<checkout>");
  };
}
