import type { CommandProbe } from "../../manifest/expand.js";
import type { Failure } from "../../model/failure.js";
import type { Run } from "../../model/run.js";
import type { ProbeCheckout } from "../../run/probe-checkout.js";
import type { Results } from "../../run/results.js";
import { flakeOf, judgePasses } from "../../verdict/flake-rule.js";
import { observeAll } from "./observe.js";

const MOST_TRIED = 20;

/** Commands that disagreed side by side but agree alone are not noisy: they get in each other's way. */
export async function explainInterference(
  probes: readonly CommandProbe[],
  { runs, faults }: Results,
  checkout: ProbeCheckout,
): Promise<[string, Failure][]> {
  const flakeOfProbe = ({ id }: CommandProbe): Failure | undefined => flakeOf(runs.get(id) ?? []);
  const doubted = probes
    .filter((probe) => !probe.spec.serial && !probe.pin && !faults.has(probe.id) && flakeOfProbe(probe))
    .slice(0, MOST_TRIED);
  if (doubted.length === 0 || checkout.jobs === 1 || probes.length === 1) return [];

  const oneByOne = (): Promise<Map<string, Run>> => observeAll(doubted, { ...checkout, jobs: 1 }, { stage: "alone" });
  const alone = [await oneByOne(), await oneByOne()];
  return doubted.flatMap((probe): [string, Failure][] => {
    const flake = flakeOfProbe(probe);
    if (!flake || judgePasses(alone.flatMap((pass) => pass.get(probe.id) ?? [])) !== "pass") return [];
    const remedy = `it agrees with itself when run alone, so mark "${probe.spec.id}" with serial = true`;
    return [[probe.id, { ...flake, remedy }]];
  });
}
