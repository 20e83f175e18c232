// What the steps of a run may use of its wiring.

import type { DisposableCheckout } from "../git/checkouts/disposable.js";
import type { LinkedCheckout } from "../git/checkouts/linked.js";
import type { Checks } from "./checks/checks.js";
import type { LoopOptions } from "./options.js";
import type { LoopEnvironment } from "./shell/environment.js";
import type { Runner } from "./shell/runner.js";
import type { InitialTree, LoopRun } from "./state/schema.js";
import type { Store } from "./state/store.js";
import type { Work } from "./work/agent-changes.js";

export interface Resources {
  /** git's top level in the user's checkout. */
  checkout: string;
  store: Store;
  runner: Runner;
  signal: AbortSignal;
}

export interface WiringParts {
  readonly run: LoopRun;
  readonly options: LoopOptions;
  readonly resources: Resources;
  readonly worktree: LinkedCheckout;
  readonly runner: Runner;
  environmentOf(checkout: DisposableCheckout): LoopEnvironment;
  checks(checkout: DisposableCheckout, ground: InitialTree, work: Work): Checks;
}
