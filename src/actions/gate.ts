import { replying } from "../reply/errors.js";
import type { Outcome } from "../reply/outcome.js";
import type { RunOptions } from "../run/options.js";
import { type Session, withSession } from "../run/session.js";
import { GateRun } from "./gate-run.js";

export interface GateOptions extends RunOptions {
  /** Judge only these probes, and no metric. The id of an `each` probe selects all its cases. */
  probes?: readonly string[] | undefined;
  /** Stop at the first confirmed failure, trying recently failed probes first. */
  bail?: boolean | undefined;
  /** Refuse unless the manifest, lockfile and blobs are those of this git ref. */
  against?: string | undefined;
}

/** Replays the probes and judges them against the baseline. */
export function gate(options: GateOptions = {}): Promise<Outcome> {
  return replying("gate", () =>
    withSession("gate", options, async (session) => (await runGate(session, options)).conclude()),
  );
}

/** Runs all that a judgment needs. */
export async function runGate(session: Session, { probes, bail, against }: GateOptions): Promise<GateRun> {
  const gateRun = new GateRun(session, probes);
  const moved = against === undefined ? undefined : await (await import("./against.js")).movedSince(against, session);
  if (await gateRun.prepare()) {
    await gateRun.runProbes({ bail });
    await gateRun.runMetrics();
  }
  // Only now, since a fault stops the probes: a branch that has recorded one change may also have broken something else.
  gateRun.add({ faults: [["@against", moved]] });
  return gateRun;
}
