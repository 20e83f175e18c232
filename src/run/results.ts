import type { Failure } from "../model/failure.js";
import type { Run } from "../model/run.js";
import type { Reading } from "../verdict/metrics.js";
import { byPrecedence } from "../verdict/precedence.js";
import type { Probe } from "./probe.js";

/** What has been declared and run so far. It decides nothing: that is the judge's work. */
export interface Results {
  readonly probes: ReadonlyMap<string, Probe>;
  readonly runs: ReadonlyMap<string, readonly Run[]>;
  readonly readings: ReadonlyMap<string, readonly Reading[]>;
  /** What went wrong around the runs, by probe id or failure key. */
  readonly faults: ReadonlyMap<string, Failure>;
  /** The names of the kinds whose search has given a result. */
  readonly searched: readonly string[];
  /** For the operator, on what could not be frozen. */
  readonly notes: readonly string[];
}

export interface Additions {
  probes?: Iterable<Probe> | undefined;
  runs?: Iterable<readonly [string, Run]> | undefined;
  readings?: Iterable<readonly [string, Reading]> | undefined;
  faults?: Iterable<readonly [string, Failure | undefined]> | undefined;
  searched?: readonly string[] | undefined;
  notes?: readonly string[] | undefined;
}

export const NO_RESULTS: Results = {
  probes: new Map(),
  runs: new Map(),
  readings: new Map(),
  faults: new Map(),
  searched: [],
  notes: [],
};

/** The only way for anything to enter results. A fault never displaces a graver one. */
export function extend(results: Results, more: Additions): Results {
  const faults = new Map(results.faults);
  for (const [key, failure] of more.faults ?? []) {
    const earlier = faults.get(key);
    if (failure && !(earlier && byPrecedence(earlier, failure) < 0)) faults.set(key, failure);
  }
  return {
    probes: more.probes ? withProbes(results.probes, more.probes) : results.probes,
    runs: more.runs ? withAppended(results.runs, more.runs) : results.runs,
    readings: more.readings ? withAppended(results.readings, more.readings) : results.readings,
    faults,
    searched: [...results.searched, ...(more.searched ?? [])],
    notes: [...results.notes, ...(more.notes ?? [])],
  };
}

export function withFault(results: Results, key: string, failure: Failure | undefined): Results {
  return extend(results, { faults: [[key, failure]] });
}

function withProbes(known: Results["probes"], more: Iterable<Probe>): Results["probes"] {
  const probes = new Map(known);
  for (const probe of more) probes.set(probe.id, probe);
  return probes;
}

function withAppended<Item>(
  lists: ReadonlyMap<string, readonly Item[]>,
  more: Iterable<readonly [string, Item]>,
): Map<string, readonly Item[]> {
  const longer = new Map(lists);
  for (const [id, item] of more) longer.set(id, [...(longer.get(id) ?? []), item]);
  return longer;
}
