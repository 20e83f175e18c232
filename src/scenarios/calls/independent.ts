// Finds the calls whose results are the same in any order, and on every run.

import { nameOfCall } from "../../languages/javascript/calls/calls-file.js";
import type { Expression } from "../../languages/javascript/calls/expression.js";
import type { CallHost } from "../../languages/javascript/calls/host.js";
import type { CallResult } from "../../languages/javascript/calls/protocol.js";
import { functionOf } from "../../languages/javascript/inputs/contract.js";
import { sortedEntries } from "../../text/order.js";
import { Controls } from "./controls.js";

export interface Sifted {
  /** In the order of their ids, without repeats. */
  kept: Map<Expression, CallResult>;
  /** How many differ between runs, or make others differ. */
  unsteady: number;
}

const MOST_SEARCHES = 6;

/** It runs them as a recording will, beside those that are `settled`. A call with a problem is kept, with that as its result. */
export async function siftIndependent(
  host: CallHost,
  candidates: readonly Expression[],
  settled: readonly Expression[],
): Promise<Sifted> {
  const all = [...candidates, ...settled];
  const staying = new Set(settled);
  const afresh = (calls: readonly Expression[]): Promise<CallResult[]> => {
    host.restart();
    return host.run(calls);
  };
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

    const controls = await Controls.from(host, round < MOST_SEARCHES ? [victim] : []);
    const order = controls.victimIn([results.get(victim) as CallResult]) === undefined ? reversed : calls;
    const [found] = await controls.interferenceIn(order.slice(0, order.indexOf(victim)));
    const culprits =
      found?.culprit === found?.victim ? [] : calls.filter((call) => functionOf(call) === found?.culprit);
    // Settled calls are recorded whatever is left out here, so a new call that they disturb has to go itself.
    const isVictimDropped = !staying.has(victim) && culprits.some((call) => staying.has(call));
    const blamed = new Set(isVictimDropped ? [] : culprits.filter((call) => !staying.has(call)));
    const isUnsteady = (call: Expression): boolean =>
      differing.has(call) && (round >= MOST_SEARCHES || functionOf(call) === functionOf(victim));
    calls = calls.filter((call) => (blamed.size > 0 ? !blamed.has(call) : !isUnsteady(call)));
  }
}

/** Leaves out the functions after whose calls the `known` ones give other results. It is quicker than sifting, and coarser. */
export async function withoutInterfering(
  host: CallHost,
  calls: readonly Expression[],
  known: readonly Expression[],
): Promise<Expression[]> {
  const controls = await Controls.from(host, known);
  // What there is no time to check is kept, since the search watches for such functions too.
  const culprits = new Set((await controls.interferenceIn(calls)).map(({ culprit }) => culprit));
  return calls.filter((call) => !culprits.has(functionOf(call)));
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
