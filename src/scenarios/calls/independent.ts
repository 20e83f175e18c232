// Finds the calls whose results are the same in any order, and on every run.

import { nameOfCall } from "../../languages/javascript/calls/calls-file.js";
import type { Expression } from "../../languages/javascript/calls/expression.js";
import type { CallHost } from "../../languages/javascript/calls/host.js";
import type { CallResult } from "../../languages/javascript/calls/protocol.js";
import { functionOf, isValue } from "../../languages/javascript/inputs/contract.js";
import { sortedEntries } from "../../text/order.js";
import { append, evenSample } from "../../util/lists.js";

export interface Sifted {
  /** In the order of their ids, without repeats. */
  kept: Map<Expression, CallResult>;
  /** How many differ between runs, or make others differ. */
  unsteady: number;
}

const MOST_KNOWN = 12;
const MOST_SEARCHES = 6;

/** It runs them as a recording will. A call with a problem is kept, with that as its result. */
export async function siftIndependent(host: CallHost, all: readonly Expression[]): Promise<Sifted> {
  const afresh = (calls: readonly Expression[]): Promise<CallResult[]> => {
    host.restart();
    return host.run(calls);
  };
  const lastText = async (calls: readonly Expression[]): Promise<string | undefined> =>
    (await afresh(calls)).at(-1)?.text;
  let calls = sortedEntries(new Map(all.map((call) => [nameOfCall(call), call]))).map(([, call]) => call);
  const failed = new Map<Expression, CallResult>();
  const { length } = calls;

  for (let round = 0; ; round++) {
    const first = await afresh(calls);
    const results = new Map(calls.map((call, at) => [call, first[at] as CallResult]));
    for (const [call, result] of results) if (result.problem) failed.set(call, result);
    calls = calls.filter((call) => !failed.has(call));
    const reversed = calls.toReversed();
    const second = await afresh(reversed);
    const differing = new Set(reversed.filter((call, at) => second[at]?.text !== results.get(call)?.text));
    const [victim] = differing;
    if (victim === undefined) {
      host.restart();
      return { kept: new Map([...failed, ...results]), unsteady: length - calls.length - failed.size };
    }

    const alone = await lastText([victim]);
    const order = results.get(victim)?.text === alone ? reversed : calls;
    const differsAfter = async (earlier: Expression[]): Promise<boolean> =>
      (await lastText([...earlier, victim])) !== alone;
    const isSearchable = round < MOST_SEARCHES && !(await differsAfter([]));
    const culprit = isSearchable ? await firstCulprit(order.slice(0, order.indexOf(victim)), differsAfter) : undefined;
    const interfering =
      culprit !== undefined && functionOf(culprit) !== functionOf(victim) ? functionOf(culprit) : undefined;
    const isUnsteady = (call: Expression): boolean =>
      differing.has(call) && (round >= MOST_SEARCHES || functionOf(call) === functionOf(victim));
    calls = calls.filter((call) => (interfering === undefined ? !isUnsteady(call) : functionOf(call) !== interfering));
  }
}

/** Leaves out the functions after whose calls the `known` ones give other results. It is quicker than sifting, and coarser. */
export async function withoutInterfering(
  host: CallHost,
  calls: readonly Expression[],
  known: readonly Expression[],
): Promise<Expression[]> {
  const groups = new Map<string, Expression[]>();
  for (const call of calls) append(groups, functionOf(call), call);
  const sample = evenSample(
    known.filter((call) => !isValue(call)),
    MOST_KNOWN,
  );
  const textsOf = async (before: Expression[]): Promise<string | undefined> => {
    const results = (await host.run([...before, ...sample], { isHurried: true })).slice(before.length);
    return results.some(({ problem }) => problem?.kind === "cut-off")
      ? undefined
      : JSON.stringify(results.map(({ text }) => text));
  };
  host.restart();
  const expected = await textsOf([]);
  const harmless: Expression[] = [];
  for (const group of sample.length > 0 ? groups.values() : [[...calls]]) {
    // What there is no time to check is kept, since the search watches for such functions too.
    const texts = sample.length > 0 ? await textsOf(group) : undefined;
    if (texts === undefined || texts === expected) harmless.push(...group);
    else host.restart();
  }
  return harmless;
}

/** Those of the exported values that these calls leave as they are. The others are state, and depend on the order of calls. */
export async function constantValues(
  host: CallHost,
  values: readonly Expression[],
  calls: readonly Expression[],
): Promise<Expression[]> {
  const textsAfter = async (before: readonly Expression[]): Promise<(string | undefined)[]> => {
    host.restart();
    return (await host.run([...before, ...values])).slice(before.length).map(({ text }) => text);
  };
  if (values.length === 0) return [];
  const first = await textsAfter([]);
  const later = [await textsAfter([...values, ...calls]), await textsAfter(calls.toReversed())];
  return values.filter((_, at) => later.every((texts) => texts[at] === first[at]));
}

/** The last call of the shortest beginning of `calls` that does the harm. All of them together must do it. */
async function firstCulprit(
  calls: Expression[],
  doesHarm: (beginning: Expression[]) => Promise<boolean>,
): Promise<Expression | undefined> {
  let [harmless, harmful] = [0, calls.length];
  while (harmful - harmless > 1) {
    const middle = (harmless + harmful) >> 1;
    if (await doesHarm(calls.slice(0, middle))) harmful = middle;
    else harmless = middle;
  }
  return calls[harmful - 1];
}
