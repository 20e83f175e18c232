import { COMMAND, type CommandProbe, expandProbes } from "../../manifest/expand.js";
import { artifactsOf } from "../../manifest/manifest.js";
import type { ProbeKind } from "../../run/probe-kind.js";
import { observeAll, observeAlone } from "./observe.js";

/** Shell commands, from vise.toml or from a test file. */
export const commandKind: ProbeKind<CommandProbe> = {
  name: COMMAND,

  declare: ({ project, manifest }, recorded) => expandProbes(project.root, manifest, recorded).values(),

  async run(probes, { checkout, plan, pass }) {
    // The guard knows only the manifest's artifacts so far.
    for (const path of artifactsOf(probes.map(({ spec }) => spec))) checkout.guard.artifacts.add(path);
    const options = { ...pass, onOutput: plan.onOutput };
    const runs = plan.coverage
      ? await (await import("./coverage.js")).observeWithCoverage(probes, checkout, options, plan.coverage)
      : await observeAll(probes, checkout, options);
    const started = probes.filter(({ id }) => runs.has(id));
    return {
      runs,
      replayables: started.map((probe) => ({ id: probe.id, replay: () => observeAlone(probe, checkout) })),
    };
  },

  explainFlakes: async (...args) => (await import("./interference.js")).explainInterference(...args),
};
