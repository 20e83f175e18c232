import { loadBaseline } from "../../baseline/load.js";
import { type Failure, forOperator } from "../../model/failure.js";
import type { Observation } from "../../model/observation.js";
import { canonical } from "../../model/paths.js";
import type { Checkout } from "../../run/checkout.js";
import { run } from "../../run/engine.js";
import { type CoverageRequest, singlePass } from "../../run/plan.js";
import { extend, type Results, withFault } from "../../run/results.js";
import { conclude, type Judgment } from "../../verdict/judgment.js";

/** What a run with coverage shows, besides what the collector was told. */
export interface Trace {
  /** Whatever failed to run. */
  failed?: Judgment | undefined;
  /** What the probes read, and the test files that declare them. */
  inputs: ReadonlySet<string>;
  /** The probes that ended otherwise than recorded: with another exit code, or by throwing. */
  derailed: readonly string[];
  /** The unmet pins that timed out or have no program yet, each with that cause. */
  unfinished: readonly string[];
}

export const NO_TRACE: Trace = { inputs: new Set(), derailed: [], unfinished: [] };

/** Runs every probe once, with coverage on. It compares no output. */
export async function trace(checkout: Checkout, coverage: CoverageRequest): Promise<Trace> {
  const stored = loadBaseline(checkout.project.root, checkout.manifest.document.text);
  const recorded = stored?.baseline.probes ?? new Map();
  checkout.outputs.stored = stored?.blobs ?? new Set();
  const ran = await run(checkout, { purpose: "replay", recorded, passes: [singlePass("probes")], coverage });
  if (ran.faults.size > 0) return { ...NO_TRACE, failed: failuresIn(ran) };

  const failures: [string, Failure][] = [];
  const derailed: string[] = [];
  const unfinished: string[] = [];
  for (const [id, [first]] of ran.runs) {
    const { pin, observation } = stored?.baseline.probes.get(id) ?? {};
    // A pin's program may not exist yet.
    const isOpenPin = pin?.accepted === false;
    if (isOpenPin && first?.failure?.unbuilt) unfinished.push(`${id} (${first.failure.cause})`);
    else if (first?.failure) failures.push([id, first.failure]);
    if (first?.seen && observation && !isOpenPin && endingOf(first.seen) !== endingOf(observation)) derailed.push(id);
  }
  const none = ran.runs.size === 0 ? forOperator("there are no probes", "declare one in vise.toml") : undefined;
  const inputs = new Set(checkout.manifest.calls.map(({ calls }) => canonical(calls)));
  for (const { deps, source, pin } of ran.probes.values()) {
    for (const path of [...deps.keys(), ...(pin?.specs.keys() ?? []), source?.file ?? ""]) inputs.add(path);
  }
  return {
    failed: failuresIn(withFault(extend(ran, { faults: failures }), "@probes", none)),
    inputs,
    derailed,
    unfinished,
  };
}

function failuresIn({ probes, faults }: Results): Judgment | undefined {
  const ids = [...faults.keys()].filter((key) => probes.has(key));
  return faults.size > 0 ? conclude(new Map(ids.map((id) => [id, "skipped"])), faults) : undefined;
}

function endingOf({ exit, value }: Observation): number | boolean {
  return exit ?? (value?.form?.startsWith("thrown") || value?.text?.startsWith("throws ")) ?? false;
}
