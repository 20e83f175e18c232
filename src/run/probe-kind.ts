// What a kind of probe implements. Nothing else needs to know the kind: see src/probes/kinds.ts.

import type { Replayable } from "../git/guard.js";
import type { Baseline } from "../model/baseline.js";
import type { Failure } from "../model/failure.js";
import type { Pass, Plan } from "./plan.js";
import type { Probe } from "./probe.js";
import type { ProbeCheckout } from "./probe-checkout.js";
import type { Additions, Results } from "./results.js";

export interface ProbeKind<Own extends Probe = Probe> {
  name: string;
  /** The probes that are known without running anything. Each follows the rules of its entry in `recorded`. */
  declare(checkout: Pick<ProbeCheckout, "project" | "manifest">, recorded: Baseline["probes"]): Iterable<Own>;
  /**
   * For probes that are found only by running the files that hold them, which is also their first run. Without
   * `sources`, it looks everywhere. What it finds may be of a kind that comes after it.
   */
  search?(sources: readonly string[] | undefined, context: PassContext): Promise<PassResults>;
  /** Runs each probe once. Where the plan asks for coverage, it tells the collector what each ran. */
  run(probes: readonly Own[], context: PassContext): Promise<PassResults>;
  /** After a recording whose passes disagreed: faults that name a cause which only this kind can know. */
  explainFlakes?(probes: readonly Own[], results: Results, checkout: ProbeCheckout): Promise<[string, Failure][]>;
}

export interface PassContext {
  checkout: ProbeCheckout;
  plan: Plan;
  pass: Pass;
  /** What came before this pass. */
  results: Results;
}

export interface PassResults extends Additions {
  /** What ran. If the working tree has changed, the guard runs these again to find the cause. */
  replayables: readonly Replayable[];
  /** Code that is no probe ran too, such as ordinary tests, and it may write where it likes. */
  bystanders?: boolean;
}
