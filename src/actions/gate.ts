import { replying } from "../reply/errors.js";
import type { Outcome } from "../reply/outcome.js";
import type { RunOptions } from "./options.js";
import { withSession } from "./session.js";
import { Trial } from "./trial.js";

export interface GateOptions extends RunOptions {
  /** Judge only these probes, and no metric. The id of an `each` probe selects all its cases. */
  probes?: readonly string[] | undefined;
  /** Stop at the first confirmed failure, trying recently failed probes first. */
  bail?: boolean | undefined;
}

/** Replays the probes and judges them against the baseline. */
export function gate(options: GateOptions = {}): Promise<Outcome> {
  return judgeAs("gate", options);
}

export function verify(options: GateOptions): Promise<Outcome> {
  return judgeAs("verify", options);
}

function judgeAs(command: string, options: GateOptions): Promise<Outcome> {
  return replying(command, () =>
    withSession(command, options, async (session) => {
      const trial = new Trial(session, options.probes);
      if (await trial.prepare()) {
        await trial.runTestFiles();
        await trial.confirmTestFiles();
        await trial.runCommands({ bail: options.bail });
        await trial.runMetrics();
      }
      return trial.conclude();
    }),
  );
}
