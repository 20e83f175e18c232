// What a kind of probe implements. Nothing else needs to know the kind: see src/probes/kinds.ts.

import type { Replayable } from "../git/guard.js";
import type { StatedPin } from "../manifest/pin.js";
import type { Baseline, Declaration } from "../model/baseline.js";
import type { Failure } from "../model/failure.js";
import type { Noise } from "../scrub/rules.js";
import type { Checkout } from "./checkout.js";
import type { Pass, Plan } from "./plan.js";
import type { Additions, Results } from "./results.js";

export interface Probe extends Declaration {
  id: string;
  /** The name of the kind that runs it. */
  kind: string;
  pin?: StatedPin | undefined;
  /** Why it cannot run, such as a missing input. */
  problem?: Failure | undefined;
  /** Its scrub and sort rules. The cases of one definition share this object. */
  noise?: Noise | undefined;
}

export interface ProbeKind<Own extends Probe = Probe> {
  name: string;
  /** The probes that are known without running anything. Each follows the rules of its entry in `recorded`. */
  declare(checkout: Pick<Checkout, "project" | "manifest">, recorded: Baseline["probes"]): Iterable<Own>;
  /**
   * For probes that are found only by running the files that hold them, which is also their first run. Without
   * `sources`, it looks everywhere. What it finds may be of a kind that comes after it.
   */
  search?(sources: readonly string[] | undefined, context: PassContext): Promise<PassResults>;
  /** Runs each probe once. Where the plan asks for coverage, it tells the collector what each ran. */
  run(probes: readonly Own[], context: PassContext): Promise<PassResults>;
  /** After a recording whose passes disagreed: faults that name a cause which only this kind can know. */
  explainFlakes?(probes: readonly Own[], results: Results, checkout: Checkout): Promise<[string, Failure][]>;
}

export interface PassContext {
  checkout: Checkout;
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
