import type { Collector } from "../coverage/collector.js";
import type { Baseline } from "../model/baseline.js";
import type { Run } from "../model/run.js";
import type { Stream } from "../process/launcher.js";
import type { Probe } from "./probe.js";
import type { Results } from "./results.js";

/** Which probes to run, how often, and with what around each. */
export interface Plan {
  /** What the runs are for: comparing with `recorded`, freezing anew, or only showing to a person. */
  purpose: "replay" | "record" | "show";
  recorded: Baseline["probes"];
  /** The default is every probe. */
  selects?: ((probe: Probe) => boolean) | undefined;
  /** The files to search for more probes than those declared. Undefined is all, and an empty list is no search. */
  sources?: ((declared: Results["probes"]) => readonly string[] | undefined) | undefined;
  /** Each kind of probe goes through all of them before the next kind begins. */
  passes: readonly [Pass, ...Pass[]];
  coverage?: CoverageRequest | undefined;
  onOutput?: ((stream: Stream, bytes: Buffer) => void) | undefined;
}

export interface Pass {
  /** Its name in progress events. */
  stage: string;
  /** Of one kind's selected probes, those that run in this pass, in their order. */
  pick(probes: readonly Probe[], results: Results): readonly Probe[];
  /** No further probe starts once this says so of a run. */
  stopAfter?: ((probe: Probe, run: Run) => boolean) | undefined;
}

export interface CoverageRequest {
  collector: Pick<Collector, "addFolder" | "addScripts">;
  /** Whether the map of probes to lines must be exact. Otherwise neighbours may share the credit, which is quicker. */
  exact: boolean;
}

/** The first run of each probe that a search has not run already, as long as nothing has gone wrong. */
export function singlePass(stage: string): Pass {
  return { stage, pick: (probes, results) => (results.faults.size > 0 ? [] : notYetRun(probes, results)) };
}

export function notYetRun(probes: readonly Probe[], { runs }: Results): Probe[] {
  return probes.filter(({ id }) => !runs.has(id));
}
