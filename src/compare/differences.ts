// How the runs of one scenario differ between the sides. It is pure.

import { append } from "../util/lists.js";
import { type ChangedPart, ValueComparer } from "./changed-parts.js";
import { isSteady, mapSamples, type Samples } from "./noisy-text.js";
import type { Boundary, Observation, Scenario, Step, Trace } from "./trace.js";

export interface Difference {
  scenario: Scenario;
  /** An `outcome` is whether the scenario itself passes. */
  boundary: Boundary | "outcome";
  name: string;
  step: Step;
  parts: ChangedPart[];
  /** How the scenario was varied, if it was. */
  variation?: string;
}

export interface Compared {
  /** In the order in which they were observed, so that a cause comes before its effects. */
  differences: Difference[];
  /** How many parts were noise. */
  masked: number;
}

export interface CompareOptions {
  /** Each side ran its own text, so an observation that only one of them makes is no difference. */
  isOwnText?: boolean;
}

type Named = Map<string, Observation[]>;

/** Each side has at least one trace. */
export function compareTraces(traces: Samples<Trace>, { isOwnText = false }: CompareOptions = {}): Compared {
  const all = [...traces.old, ...traces.new];
  const { scenario } = all[0] as Trace;
  const outcome = outcomeDifference(traces);
  if (isSteady(all.map(({ digest }) => digest))) return { differences: outcome, masked: 0 };

  // A scenario that stops early on one side makes none of its later observations there.
  const isPartial = isOwnText || !isSteady(all.map(({ outcome, failure }) => `${outcome} ${failure?.step.line}`));
  const comparer = new ValueComparer();
  const observed = mapSamples(traces, (trace) => trace.observations());
  const positions = new Map([...observed.old, ...observed.new].flatMap((run) => run.map((each, at) => [each, at])));
  const found: [position: number, difference: Difference][] = [];
  for (const lists of linedUp(mapSamples(observed, byName))) {
    for (const { items } of comparer.pairItems(lists, ({ value }) => JSON.stringify(value))) {
      const present = [...items.old, ...items.new].filter((item) => item !== undefined);
      const [first] = present;
      const isAbsent = present.length < items.old.length + items.new.length;
      if (!first || (isAbsent && (isPartial || first.isOptional))) continue;
      const parts = comparer.changedParts(mapSamples(items, (item) => item?.value));
      found.push([
        positions.get(first) ?? 0,
        { scenario, boundary: first.boundary, name: first.name, step: first.step, parts },
      ]);
    }
  }
  comparer.matchIds();
  const changed = found.sort(([a], [b]) => a - b).flatMap(([, each]) => (each.parts.length > 0 ? each : []));
  // Whatever is added or dropped changes the order too, and a changed value is why a test fails.
  const telling = changed.filter(({ boundary }) => boundary !== "order");
  const reordered = isPartial ? [] : changed;
  return { differences: [telling, outcome, reordered].find(({ length }) => length > 0) ?? [], masked: comparer.masked };
}

function outcomeDifference(traces: Samples<Trace>): Difference[] {
  const outcomes = mapSamples(traces, ({ outcome }) => outcome);
  if (!isSteady(outcomes.old) || !isSteady(outcomes.new) || outcomes.old[0] === outcomes.new[0]) return [];
  const [old, now] = [traces.old[0] as Trace, traces.new[0] as Trace];
  const told = ({ outcome, failure }: Trace) => ({ literal: failure ? `${outcome}: ${failure.message}` : outcome });
  const { scenario } = old;
  const step = (now.failure ?? old.failure)?.step ?? { line: scenario.line, code: "" };
  return [{ scenario, boundary: "outcome", name: "", step, parts: [{ path: "", old: told(old), new: told(now) }] }];
}

function byName(observations: readonly Observation[]): Named {
  const named: Named = new Map();
  for (const observation of observations) append(named, `${observation.boundary} ${observation.name}`, observation);
  return named;
}

/** The lists to compare. Where a boundary has lost as many names as it has gained, each has taken another's place. */
function linedUp(runs: Samples<Named>): Samples<Observation[]>[] {
  const namesOf = (side: readonly Named[]): Set<string> => new Set(side.flatMap((named) => [...named.keys()]));
  const [oldNames, newNames] = [namesOf(runs.old), namesOf(runs.new)];
  const [lost, gained] = [new Map<string, string[]>(), new Map<string, string[]>()];
  const boundaryOf = (name: string): string => name.slice(0, name.indexOf(" "));
  for (const name of oldNames) if (!newNames.has(name)) append(lost, boundaryOf(name), name);
  for (const name of newNames) if (!oldNames.has(name)) append(gained, boundaryOf(name), name);

  const successors = new Map<string, string>();
  for (const [boundary, names] of lost) {
    const others = gained.get(boundary) ?? [];
    // Pages are named by their steps, which are the same on both sides.
    if (others.length !== names.length || boundary === "page") continue;
    for (const [at, name] of names.entries()) successors.set(name, others[at] as string);
  }
  const taken = new Set(successors.values());
  return [...new Set([...oldNames, ...newNames])]
    .filter((name) => !taken.has(name))
    .map((name) => ({
      old: runs.old.map((named) => named.get(name) ?? []),
      new: runs.new.map((named) => named.get(successors.get(name) ?? name) ?? []),
    }));
}
