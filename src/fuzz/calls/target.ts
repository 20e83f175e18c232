// Fuzzing the functions of one scope.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { parseCallsFile } from "../../calls/calls-file.js";
import { type Expression, isName, partsOf, printExpression } from "../../calls/expression.js";
import type { CallHost } from "../../calls/host.js";
import type { CallResult, CallScope, Tracing } from "../../calls/protocol.js";
import { placeOf, RAN } from "../../calls/trace/sites.js";
import { withCalls } from "../../calls/write-calls.js";
import type { CallsSpec } from "../../manifest/schema.js";
import { CURRENT_RULES } from "../../model/rules.js";
import { Scrubber } from "../../scrub/scrubber.js";
import { Canary } from "../../search/canary.js";
import { functionOf } from "../../search/contract.js";
import { Explorer } from "../../search/explorer.js";
import type { SearchTree } from "../../search/search-tree.js";
import { shrink, smallerCalls } from "../../search/shrink.js";
import { LONGEST_RESULT, STEPS_FOR_EXAMPLES, stepsAfter } from "../../search/steps.js";
import { decodeDocument } from "../../text/document-text.js";
import { countOf } from "../../text/phrases.js";
import { ifPresent, writeWithFolders } from "../../util/files.js";
import type { Finding, Sides, Target } from "../target.js";
import { aimAt } from "./aim.js";
import { type Cleaners, compareResults, textOf } from "./compare.js";
import { reachedLines } from "./reached-lines.js";
import { bySize, explains, type Suspect, Suspects, sizeOf } from "./suspects.js";

export interface CallsSubject {
  scope: CallScope;
  spec: CallsSpec | undefined;
  /** Calls that people wrote or that were captured, and calls that were made up from declarations. */
  examples: Expression[];
  guesses: Expression[];
  /** The names of the dependencies that the sides have in different versions, with their folders on each. */
  packages: { old: string[]; now: string[] };
}

type Pair<Item> = [old: Item, now: Item];

interface Answered {
  calls: Expression[];
  results: Pair<CallResult[]>;
  /** That of a side which the calls have poisoned. */
  canary?: Canary | undefined;
}

const SUSPECTS_PER_BATCH = 12;
const SHRINKING_TRIES = 1200;
const MOST_SHRUNK = 40;

export class CallsTarget implements Target {
  readonly name: string;
  readonly batchSize = 400;
  compared = 0;
  readonly #hosts: Pair<CallHost>;
  readonly #cleaners: Cleaners;
  readonly #explorer: Explorer;
  /** The functions that have an example. */
  readonly #exemplified: Set<string>;
  readonly #suspects = new Suspects();
  readonly #reached = new Set<number>();
  readonly #dropped = { "old-fails": 0, unsteady: 0 };
  /** The features of the new side's changed code. */
  #aimed = new Set<number>();
  #canaries: Canary[] = [];
  #steps = STEPS_FOR_EXAMPLES;
  /** The batch that the workers have. */
  #running: Promise<Answered> | undefined;
  /** They wait until the new side's worker is free. */
  #undescribed: Omit<Suspect, "features">[] = [];

  constructor(
    readonly sides: Sides,
    readonly subject: CallsSubject,
    seed: number,
  ) {
    const { scope, spec, packages, examples, guesses } = subject;
    this.name = scope.file;
    const traced = (side: "old" | "now"): CallHost =>
      sides[side].host(scope, spec, { trace: { packages: packages[side] } });
    this.#hosts = [traced("old"), traced("now")];
    this.#cleaners = [cleanerOf(sides.old, spec), cleanerOf(sides.now, spec)];
    this.#exemplified = new Set(examples.map(functionOf));
    this.#explorer = new Explorer([...examples, ...guesses], seed);
  }

  async start(remembered: readonly string[]): Promise<boolean> {
    const [old, now] = await Promise.all(this.#hosts.map((host) => host.load()));
    for (const feature of now?.features ?? []) this.#reached.add(feature);
    // What the old side does not export has nothing to be compared with.
    const unknown = new Set(old?.missing.map(({ local }) => local));
    const isComparable = (call: Expression): boolean =>
      !partsOf(call).some((part) => isName(part) && unknown.has(part.name));
    const examples = this.subject.examples.filter(isComparable);
    const results = await this.#both(examples, "new");
    this.#steps = stepsAfter(results[0]);
    this.#aim();
    this.#canaries = this.#hosts.map(
      (host, side) =>
        new Canary(
          host,
          examples.map((call, at) => [call, results[side]?.[at] as CallResult]),
          this.#steps,
        ),
    );
    this.#take({ calls: examples, results }, { keepsAll: true });

    const kept = remembered.flatMap((input) => this.#read(input));
    for (const calls of [kept, this.subject.guesses.filter(isComparable)]) {
      this.#send(calls);
      this.#take(await this.#received(), { isRemembered: calls === kept });
    }
    return !this.#explorer.isEmpty;
  }

  /** The workers run one batch while the one before it is read and the next is made. */
  async search(count: number): Promise<void> {
    const batch = this.#explorer.next(count);
    const last = await this.#received();
    this.#send(last?.canary ? this.#explorer.next(count) : batch);
    await nextTurn();
    this.#take(last);
  }

  async finish(isLate: () => boolean): ReturnType<Target["finish"]> {
    this.#take(await this.#received());
    await this.#received();
    for (const host of this.#hosts) host.restart();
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
      const finding = await this.#confirmed(suspect);
      if (finding) confirmed.push({ suspect, finding });
    }
    const { "old-fails": oldFails, unsteady } = this.#dropped;
    const notes = [
      ...(oldFails > 0 ? [`the old side hung or crashed on ${countOf(oldFails, "input")}`] : []),
      ...(unsteady > 0 ? [`${countOf(unsteady, "input")} differed once, but not again in fresh processes`] : []),
    ];
    const lines = reachedLines(this.sides.now.top, this.sides.changes, this.#hosts[1].traced.values(), this.#reached);
    return { findings: confirmed.map(({ finding }) => finding), lines, notes };
  }

  save(inputs: readonly string[], root: string): string[] {
    const { scope } = this.subject;
    const text = ifPresent(() => decodeDocument(readFileSync(join(root, scope.file))));
    const known = new Set(
      parseCallsFile(scope.file, text ?? "").calls.map(({ expression }) => printExpression(expression)),
    );
    const calls = inputs.filter((input) => !known.has(input)).flatMap((input) => this.#read(input));
    if (calls.length > 0) writeWithFolders(join(root, scope.file), withCalls(text, scope, [calls]));
    return [scope.file];
  }

  #read(input: string): Expression[] {
    return parseCallsFile(this.name, input).calls.map(({ expression }) => expression);
  }

  #both(calls: readonly Expression[], report: Tracing["report"]): Promise<Pair<CallResult[]>> {
    const run = (host: CallHost): Promise<CallResult[]> =>
      host.run(calls, { isHurried: true, tracing: { report, steps: this.#steps } });
    return Promise.all([run(this.#hosts[0]), run(this.#hosts[1])]);
  }

  /** Each side's known calls follow the batch, and show whether it has poisoned that side. */
  #send(calls: Expression[]): void {
    const tracing = { report: "new", steps: this.#steps } as const;
    const sides = this.#canaries.map((canary) =>
      canary.host.run([...calls, ...canary.calls], { isHurried: true, tracing }),
    );
    this.#running = Promise.all(sides).then((results) => ({
      calls,
      results: results as Pair<CallResult[]>,
      canary: this.#canaries.find((canary, side) => canary.showsPoison(results[side]?.slice(calls.length) ?? [])),
    }));
    // Its failure is met when it is waited for, unless the run has ended for another reason.
    this.#running.catch(() => {});
  }

  /** Waits for the workers, and does what needs them between two batches. */
  async #received(): Promise<Answered | undefined> {
    const answered = await this.#running;
    this.#running = undefined;
    if (answered?.canary) {
      await answered.canary.recover(answered.calls, this.#explorer);
      for (const host of this.#hosts) host.restart();
    }
    for (const suspect of await this.#described(this.#undescribed.splice(0))) this.#suspects.add(suspect);
    return answered;
  }

  #aim(): void {
    const [old, now] = [[...this.#hosts[0].traced.values()], [...this.#hosts[1].traced.values()]];
    const aimed = aimAt(now, old);
    for (const { file, isChangedAt } of [...aimed, ...aimAt(old, now)])
      this.#explorer.vocabulary.add(file.literals, isChangedAt);
    // How often a statement ran tells no two faults apart.
    const isTelling = ({ fileKey, site, outcome }: ReturnType<typeof placeOf>): boolean =>
      outcome === RAN || (outcome === 1 && this.#hosts[1].traced.get(fileKey)?.sites[site]?.[0] === "condition");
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
      const comparison = compareResults(old, now, this.#cleaners);
      if (comparison.verdict === "old-fails") this.#dropped["old-fails"]++;
      if (comparison.verdict === "same" || comparison.verdict === "differs") this.compared++;
      if (comparison.verdict === "differs")
        differing.push({ call, kind: comparison.kind, isInContract: explorer.contract.allows(call) });
      if (!old.features && !now.features && !keepsAll) continue;
      for (const feature of now.features ?? []) this.#reached.add(feature);
      // The sides number their sites alike, so the old one's features are set apart.
      const features = [...(now.features ?? []), ...(old.features ?? []).map((feature) => -feature)];
      const merged = {
        ...(now.problem ? now : old),
        features,
        operands: [...(now.operands ?? []), ...(old.operands ?? [])],
      };
      const isFavoured = features.some((feature) => this.#aimed.has(feature));
      // Guesses at a package's inner classes would otherwise crowd out the functions that people call.
      const isWorthVarying = isFavoured || this.#exemplified.size === 0 || this.#exemplified.has(functionOf(call));
      if (!keepsAll && (!isWorthVarying || (merged.text?.length ?? 0) > LONGEST_RESULT)) continue;
      if (!explorer.learn(call, merged, isFavoured) && keepsAll && !merged.problem) explorer.keep(call, merged);
    }

    const kinds = new Map<string, number>();
    const isAmongFirst = ({ kind, isInContract }: Omit<Suspect, "features">): boolean =>
      isRemembered ||
      (kinds.set(kind + isInContract, (kinds.get(kind + isInContract) ?? 0) + 1).get(kind + isInContract) ?? 0) <=
        SUSPECTS_PER_BATCH;
    this.#undescribed.push(...differing.sort((a, b) => sizeOf(a.call) - sizeOf(b.call)).filter(isAmongFirst));
  }

  async #described(suspects: readonly Omit<Suspect, "features">[]): Promise<Suspect[]> {
    const tracing = { report: [...this.#aimed], steps: this.#steps };
    const results = await this.#hosts[1].run(
      suspects.map(({ call }) => call),
      { isHurried: true, tracing },
    );
    return suspects.map((suspect, at) => ({ ...suspect, features: results[at]?.features ?? [] }));
  }

  async #shrunk(suspect: Suspect, isLate: () => boolean): Promise<Suspect> {
    const { contract } = this.#explorer;
    const holds = async (candidates: Expression[]): Promise<boolean[]> => {
      if (isLate()) return [];
      const [olds, nows] = await this.#both(candidates, []);
      return candidates.map((call, at) => {
        const comparison = compareResults(olds[at] as CallResult, nows[at] as CallResult, this.#cleaners);
        return (
          comparison.verdict === "differs" &&
          comparison.kind === suspect.kind &&
          (!suspect.isInContract || contract.allows(call))
        );
      });
    };
    const call = await shrink(suspect.call, smallerCalls, holds, SHRINKING_TRIES);
    return (await this.#described([{ ...suspect, call, isInContract: contract.allows(call) }]))[0] as Suspect;
  }

  /** Each side runs it twice, in fresh processes and without instruments. */
  async #confirmed({ call, isInContract }: Suspect): Promise<Finding | undefined> {
    const { scope, spec } = this.subject;
    const afresh = async (side: SearchTree): Promise<CallResult> => {
      const host = side.host(scope, spec);
      return (await host.run([call]).finally(() => host.close()))[0] as CallResult;
    };
    const { old: oldSide, now: nowSide } = this.sides;
    const [old, oldAgain, now, nowAgain] = await Promise.all([
      afresh(oldSide),
      afresh(oldSide),
      afresh(nowSide),
      afresh(nowSide),
    ]);
    const [cleanOld, cleanNow] = this.#cleaners;
    const [before, after] = [cleanOld(textOf(old)), cleanNow(textOf(now))];
    const isSteady = before === cleanOld(textOf(oldAgain)) && after === cleanNow(textOf(nowAgain));
    if (isSteady && compareResults(old, now, this.#cleaners).verdict === "differs") {
      return { probe: spec?.id, input: printExpression(call), old: before, new: after, isInContract };
    }
    this.#dropped.unsteady++;
    return undefined;
  }
}

function cleanerOf({ root, top, folder }: SearchTree, spec: CallsSpec | undefined): (text: string) => string {
  const own = { root, tmp: [join(folder, "calls/tmp")] };
  return (text) => {
    const scrubber = spec?.scrub.length
      ? new Scrubber({ scrub: spec.scrub, sort: false }, own, spec.timeout, CURRENT_RULES)
      : undefined;
    const scrubbed = scrubber?.apply(Buffer.from(text), "value").toString() ?? text;
    return scrubbed.replaceAll(folder, "<scratch>").replaceAll(top, "<checkout>");
  };
}
