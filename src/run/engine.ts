import type { Metric } from "../manifest/expand.js";
import { notingGenerated } from "../manifest/generated.js";
import { refuseTooManyProbes } from "../manifest/manifest.js";
import type { Run } from "../model/run.js";
import type { Reading } from "../verdict/metrics.js";
import type { Checkout } from "./checkout.js";
import type { Pass, Plan } from "./plan.js";
import type { Probe } from "./probe.js";
import type { PassResults, ProbeKind } from "./probe-kind.js";
import { extend, NO_RESULTS, type Results, withFault } from "./results.js";
import { measure, runSetup } from "./support-commands.js";

/** Builds, declares and runs. After an earlier fault or a failed build, the probes are only declared. */
export async function run(checkout: Checkout, plan: Plan, earlier = NO_RESULTS): Promise<Results> {
  const replayed = plan.purpose === "record" ? new Map() : plan.recorded;
  const declared = declare(
    checkout,
    replayed,
    await setUp(checkout, earlier, { coverage: plan.coverage !== undefined }),
  );
  return declared.faults.size > 0 ? declared : runProbes(checkout, plan, declared);
}

// The steps of `run`, for a caller that must act between them: Vitest runs its own tests after the build.

/** Setup is guarded like a probe: if it edited the source, what gets judged would not be what was written. */
export async function setUp(
  { manifest, runner, guard, emit }: Checkout,
  results: Results,
  { coverage = false } = {},
): Promise<Results> {
  if (!manifest.setup || results.faults.size > 0) return results;
  emit({ type: "progress", stage: "setup", done: 0, total: 1 });
  const built = withFault(results, "@setup", await notingGenerated(runner.root, () => runSetup(runner, { coverage })));
  const written = await guard.look();
  return written.length > 0 ? withFault(built, "@setup", guard.strayWrite(written, "setup")) : built;
}

/** Replaces any earlier declarations, since a build may have made or changed inputs. */
export function declare(
  checkout: Pick<Checkout, "project" | "manifest" | "kinds">,
  recorded: Plan["recorded"],
  results = NO_RESULTS,
): Results {
  const probes = checkout.kinds.flatMap((kind) => [...kind.declare(checkout, recorded)]);
  refuseTooManyProbes(probes.length);
  return extend({ ...results, probes: NO_RESULTS.probes }, { probes });
}

export async function runProbes(checkout: Checkout, plan: Plan, declared: Results): Promise<Results> {
  let results = declared;
  for (const kind of checkout.kinds) {
    results = await search(kind, checkout, plan, results);
    const probes = selectedOf(kind, plan, results);
    results = extend(results, { faults: probes.map(({ id, problem }) => [id, problem]) });
    const runnable = probes.filter(({ problem }) => !problem);

    for (const pass of plan.passes) {
      const picked = pass.pick(runnable, results);
      if (picked.length === 0) continue;
      const ran = await kind.run(picked, { checkout, plan, pass, results });
      results = await admit(checkout, plan, results, pass.stopAfter ? upToFirstStop(ran, picked, pass) : ran);
    }
  }
  return results;
}

/** Has each kind say what it knows of why two passes disagreed. */
export async function explainFlakes(checkout: Checkout, plan: Plan, earlier: Results): Promise<Results> {
  let results = earlier;
  for (const kind of checkout.kinds) {
    results = extend(results, {
      faults: await kind.explainFlakes?.(selectedOf(kind, plan, results), results, checkout),
    });
  }
  return results;
}

/** Measures each metric once, in this order. */
export async function runMetrics(checkout: Checkout, metrics: readonly Metric[], results: Results): Promise<Results> {
  if (metrics.length === 0) return results;
  const { runner, guard, emit } = checkout;
  const readings: [string, Reading][] = [];
  for (const metric of metrics) {
    emit({ type: "progress", stage: "metrics", done: readings.length, total: metrics.length });
    readings.push([metric.id, await measure(metric, runner)]);
  }
  const replayables = [...new Set(metrics)].map((metric) => ({ id: metric.id, replay: () => measure(metric, runner) }));
  return extend(results, { readings, faults: await guard.inspect(replayables) });
}

async function search(kind: ProbeKind, checkout: Checkout, plan: Plan, results: Results): Promise<Results> {
  if (!kind.search || results.searched.includes(kind.name)) return results;
  const sources = plan.sources?.(results.probes);
  if (sources?.length === 0) return results;
  return admit(checkout, plan, results, await kind.search(sources, { checkout, plan, pass: plan.passes[0], results }));
}

function selectedOf({ name }: ProbeKind, { selects }: Plan, { probes }: Results): Probe[] {
  return [...probes.values()].filter((probe) => probe.kind === name && (selects?.(probe) ?? true));
}

/** Adds a pass to the results, with whatever it did to the working tree. */
async function admit({ guard }: Checkout, plan: Plan, results: Results, pass: PassResults): Promise<Results> {
  const { replayables, bystanders = false } = pass;
  const declared = extend(results, { probes: pass.probes });
  const runs = [...(pass.runs ?? [])].filter(([id]) => {
    const probe = declared.probes.get(id);
    return !plan.selects || (probe !== undefined && plan.selects(probe));
  });
  const added = extend(declared, { ...pass, probes: undefined, runs });
  // The one probe that a person asked to see needs no second run to be blamed.
  const shown = plan.purpose === "show" && !bystanders ? replayables[0] : undefined;
  if (!shown) return extend(added, { faults: await guard.inspect(replayables, { bystanders }) });
  const written = await guard.look();
  return written.length > 0 ? withFault(added, shown.id, guard.strayWrite(written, shown.name)) : added;
}

/** Probes start in order, so those up to the first stop have always run, whatever the scheduling was. */
function upToFirstStop(ran: PassResults, probes: readonly Probe[], { stopAfter }: Pass): PassResults {
  const byId = new Map(ran.runs);
  const runs: [string, Run][] = [];
  for (const probe of probes) {
    const run = byId.get(probe.id);
    if (run) runs.push([probe.id, run]);
    if (!run || stopAfter?.(probe, run)) break;
  }
  return { ...ran, runs };
}
