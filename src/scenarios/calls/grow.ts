// Grows calls from examples, for `vise capture`.

import { isWordedByEngine } from "../../languages/javascript/calls/engine-errors.js";
import type { Expression } from "../../languages/javascript/calls/expression.js";
import type { CallHost } from "../../languages/javascript/calls/host.js";
import type { CallResult, Tracing } from "../../languages/javascript/calls/protocol.js";
import { branchesOf, JUST_ABOVE, JUST_BELOW, placeOf, RAN } from "../../languages/javascript/calls/trace/sites.js";
import { Contract } from "../../languages/javascript/inputs/contract.js";
import { Explorer } from "../../languages/javascript/inputs/explorer.js";
import { smallerCalls } from "../../languages/javascript/inputs/smaller-calls.js";
import type { Budget } from "../../search/budget.js";
import { type Candidate, shrink } from "../../search/shrink-inputs.js";
import { Canary } from "./canary.js";
import { LONGEST_RESULT, STEPS_FOR_EXAMPLES, stepsAfter } from "./step-limits.js";

/** A call, and the features for whose sake it is kept. */
interface Find {
  call: Expression;
  goals: number[];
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
const SHRINKING_ROUNDS = 20;

/** The calls to add, each as short as it can be. */
export async function growCalls({
  host,
  given,
  seeds,
  seed,
  budget: startBudget,
  onProgress,
}: Growth): Promise<Expression[]> {
  const examples = [...given, ...seeds];
  const explorer = new Explorer(new Contract(examples), seed);
  const reached = new Set<number>();
  const finds: Find[] = [];
  const read = new Set<number>();
  const take = (call: Expression, result: CallResult): Find => {
    for (const file of read.size < host.traced.size ? host.traced.values() : []) {
      if (!read.has(file.key) && read.add(file.key)) explorer.vocabulary.add(file.literals);
    }
    const goals = isWorthFreezing(result)
      ? (result.features ?? []).filter((feature) => !reached.has(feature) && isGoal(host, feature))
      : [];
    for (const goal of goals) reached.add(goal);
    return { call, goals };
  };

  const first = await host.run(examples, { tracing: { report: "new", inverts: true, steps: STEPS_FOR_EXAMPLES } });
  const known = examples.map((call, at) => [call, first[at] as CallResult] as const);
  for (const [at, [call, result]] of known.entries()) {
    if (!explorer.learn(call, result) && at < given.length && !result.problem) explorer.keep(call, result);
    const find = take(call, result);
    if (at >= given.length && find.goals.length > 0) finds.push(find);
  }

  const steps = stepsAfter(first);
  const canary = new Canary(host, known.slice(0, given.length || undefined), steps);
  const budget = startBudget();
  for (let count = budget.take(BATCH); count > 0 && !explorer.isEmpty; count = budget.take(BATCH)) {
    // A branch is better shown by an input that the examples allow, so those get their chance first.
    explorer.variator.otherTypeShare = budget.share < 0.25 ? 0 : 0.04;
    const batch = explorer.next(count);
    const results = await host.run(batch, { isHurried: true, tracing: { report: "new", inverts: true, steps } });
    if (await canary.isPoisoned()) await canary.recover(batch, explorer);
    else {
      for (const [at, result] of results.entries()) {
        if (!result.features) continue;
        explorer.learn(batch[at] as Expression, result);
        const find = take(batch[at] as Expression, result);
        if (find.goals.length > 0) finds.push(find);
      }
    }
    onProgress("searching", budget.share);
  }
  return fewestAndShortest(host, finds, { steps, allows: (call) => explorer.contract.allows(call), onProgress });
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

/** Later finds tend to do what earlier ones did, so they are taken first. */
async function fewestAndShortest(
  host: CallHost,
  finds: readonly Find[],
  { steps, allows, onProgress }: { steps: number; allows(call: Expression): boolean } & Pick<Growth, "onProgress">,
): Promise<Expression[]> {
  const open = new Set(finds.flatMap(({ goals }) => goals));
  const tracingOf = (report: number[]): Tracing => ({ report, inverts: true, steps });
  const kept: Expression[] = [];
  const ordered = finds.toReversed().sort((a, b) => Number(allows(b.call)) - Number(allows(a.call)));
  for (const [done, find] of ordered.entries()) {
    const goals = find.goals.filter((goal) => open.has(goal));
    if (goals.length === 0) continue;
    const wasAllowed = allows(find.call);
    const holds = async (smaller: Candidate<Expression>[]): Promise<boolean[]> => {
      const candidates = smaller.map(({ input }) => input);
      const results = await host.run(candidates, { isHurried: true, tracing: { ...tracingOf(goals), needsAll: true } });
      const isAsAllowed = (call: Expression): boolean => !wasAllowed || allows(call);
      return results.map(
        (result, at) =>
          isWorthFreezing(result) &&
          result.features?.length === goals.length &&
          isAsAllowed(candidates[at] as Expression),
      );
    };
    const [call = find.call] = await shrink([find.call], smallerCalls, { rounds: SHRINKING_ROUNDS }, holds);
    const [result] = await host.run([call], { tracing: tracingOf([...open]) });
    for (const goal of result?.features ?? []) open.delete(goal);
    if (result?.features) kept.push(call);
    onProgress("shrinking", done / finds.length);
  }
  return kept;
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
