import type { CommandProbe } from "../../manifest/expand.js";
import { flakeOf, judgePasses } from "../../verdict/runs.js";
import type { Passes } from "../passes.js";

const MOST_TRIED = 20;

/** Probes that disagreed side by side but agree alone are not noisy: they get in each other's way. */
export async function diagnoseInterference(passes: Passes, probes: readonly CommandProbe[]): Promise<void> {
  const doubted = probes
    .filter((probe) => !probe.spec.serial && flakeOf(passes.runs.get(probe.id) ?? []))
    .slice(0, MOST_TRIED);
  if (doubted.length === 0) return;
  const alone = [
    await passes.observe("alone", doubted, { jobs: 1 }),
    await passes.observe("alone", doubted, { jobs: 1 }),
  ];
  for (const probe of doubted) {
    const failure = flakeOf(passes.runs.get(probe.id) ?? []);
    if (!failure || judgePasses(alone.flatMap((runs) => runs.get(probe.id) ?? [])) !== "pass") continue;
    const remedy = `it agrees with itself when run alone, so mark "${probe.spec.id}" with serial = true`;
    passes.faults.set(probe.id, { ...failure, remedy });
  }
}
