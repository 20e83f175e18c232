import type { CommandProbe } from "../../manifest/expand.js";
import { canonical } from "../../model/paths.js";
import type { Run } from "../../model/run.js";
import { type Job, runJobs } from "../../process/pool.js";
import { Services } from "../../process/services.js";
import type { Pass, Plan } from "../../run/plan.js";
import type { ProbeCheckout } from "../../run/probe-checkout.js";
import { type CommandContext, execute } from "./execute.js";

export interface ObserveOptions extends Pick<Pass, "stage" | "stopAfter">, Pick<Plan, "onOutput"> {
  /** Takes the place of each run, which it starts with `observe`. */
  around?(probe: CommandProbe, observe: (probe: CommandProbe) => Promise<Run>): Promise<Run>;
}

/** Runs commands side by side, with the services that they need. */
export async function observeAll(
  probes: readonly CommandProbe[],
  checkout: ProbeCheckout,
  { stage, stopAfter, onOutput, around }: ObserveOptions,
): Promise<Map<string, Run>> {
  const runs = new Map<string, Run>();
  const services = new Services(checkout.runner);
  const observe = (probe: CommandProbe): Promise<Run> => execute(probe, checkout, services, onOutput);
  const jobFor = (probe: CommandProbe): Job => ({
    alone: probe.spec.serial,
    resources: probe.spec.files.map(canonical),
    run: async () => {
      const run = await (around?.(probe, observe) ?? observe(probe));
      runs.set(probe.id, run);
      checkout.emit({ type: "progress", stage, done: runs.size, total: probes.length });
      return !stopAfter?.(probe, run);
    },
  });
  try {
    await runJobs(probes.map(jobFor), checkout.jobs);
  } finally {
    // A service that died with its last request may have died unnoticed.
    for (const [id, failure] of await services.stop()) {
      const last = probes.findLast((probe) => probe.service?.id === id && runs.has(probe.id));
      if (last) runs.set(last.id, { failure });
    }
  }
  return runs;
}

/** Runs one command outside a pass, with a service of its own if it needs one. */
export function observeAlone(probe: CommandProbe, context: CommandContext): Promise<Run> {
  const services = new Services(context.runner);
  return execute(probe, context, services).finally(() => services.stop());
}
