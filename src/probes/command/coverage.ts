import { instrumented } from "../../coverage/instrument.js";
import type { CommandProbe } from "../../manifest/expand.js";
import type { ServiceSpec } from "../../manifest/schema.js";
import type { Run } from "../../model/run.js";
import { outlivingStop } from "../../process/services.js";
import type { CoverageRequest } from "../../run/plan.js";
import type { ProbeCheckout } from "../../run/probe-checkout.js";
import { type ObserveOptions, observeAll } from "./observe.js";

/** Each command writes its coverage into a folder of its own. A service's counts for every probe that used it. */
export async function observeWithCoverage(
  probes: readonly CommandProbe[],
  checkout: ProbeCheckout,
  options: ObserveOptions,
  { collector }: CoverageRequest,
): Promise<Map<string, Run>> {
  const { scratch } = checkout.runner;
  const serviceFolders = new Map(checkout.manifest.service.map(({ id }) => [id, scratch.freshFolder()]));
  const traced = (service: ServiceSpec): ServiceSpec => ({
    ...service,
    run: instrumented(outlivingStop(service.run), serviceFolders.get(service.id) ?? ""),
  });

  const runs = await observeAll(probes, checkout, {
    ...options,
    around: async (probe, observe) => {
      const folder = scratch.freshFolder();
      const spec = { ...probe.spec, run: instrumented(probe.spec.run, folder) };
      const run = await observe({ ...probe, spec, service: probe.service && traced(probe.service) });
      collector.addFolder(folder, { probes: [probe.id], depth: "executed" });
      scratch.discard(folder);
      return run;
    },
  });
  for (const [id, folder] of serviceFolders) {
    const served = probes.filter(({ service }) => service?.id === id).map(({ id }) => id);
    collector.addFolder(folder, { probes: served, depth: "executed" });
  }
  return runs;
}
