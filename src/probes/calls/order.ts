// Calls share a worker, so one can leave state behind that another sees.

import type { Failure } from "../../model/failure.js";
import type { Run } from "../../model/run.js";
import type { ProbeCheckout } from "../../run/probe-checkout.js";
import { sortedEntries } from "../../text/order.js";
import { flakeOf, judgePasses } from "../../verdict/flake-rule.js";
import type { CallProbe, CallsProbe } from "./declare.js";
import { observeCalls } from "./observe.js";

const CAUSE = "its result depends on which calls ran before it";
const REMEDY = "remove the call that leaves state behind, or move it to a calls file of its own";

/** The order in which calls run. Moving a line of the file changes nothing. */
export function byId(calls: readonly CallProbe[]): CallProbe[] {
  return sortedEntries(calls.map((call) => [call.id, call] as const)).map(([, call]) => call);
}

/** Faults for the calls that give one result forwards and another backwards, each time. */
export async function orderDependent(file: CallsProbe, checkout: ProbeCheckout): Promise<[string, Failure][]> {
  const calls = byId(file.calls);
  const bothWays = async (): Promise<(id: string) => Run[]> => {
    const forwards = await observeCalls(file, calls, checkout);
    const backwards = await observeCalls(file, calls.toReversed(), checkout);
    return (id) => [forwards, backwards].flatMap(({ seen }) => seen?.runs.get(id) ?? []);
  };
  const first = await bothWays();
  const doubted = calls.filter(({ id }) => flakeOf(first(id)));
  if (doubted.length === 0) return [];
  const second = await bothWays();
  return doubted.flatMap(({ id }): [string, Failure][] => {
    const flake = flakeOf(first(id));
    const isSteady = first(id).every((run, way) => judgePasses([run, ...second(id).slice(way, way + 1)]) === "pass");
    return flake && isSteady ? [[id, { ...flake, cause: CAUSE, remedy: REMEDY }]] : [];
  });
}
