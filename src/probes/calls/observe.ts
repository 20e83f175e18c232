import { isUtf8 } from "node:buffer";
import { CallHost, type HostOptions, LoadFailure } from "../../languages/javascript/calls/host.js";
import type { Binding, CallResult } from "../../languages/javascript/calls/protocol.js";
import { repairable } from "../../model/failure.js";
import { type Content, callForm, NOTHING_OBSERVED } from "../../model/observation.js";
import type { Fallible, Run } from "../../model/run.js";
import { Capture } from "../../process/capture.js";
import { captureLimit, OutputScrubber } from "../../run/output-scrubber.js";
import type { CoverageRequest } from "../../run/plan.js";
import type { ProbeCheckout } from "../../run/probe-checkout.js";
import type { OwnValues } from "../../scrub/rules.js";
import type { CallProbe, CallsProbe } from "./declare.js";

/** So many results are held whole at a time. */
const CALLS_AT_ONCE = 250;
/** A short timeout is meant for the calls, and should not fail a slow import. */
const LEAST_LOAD_SECONDS = 10;

export interface Observed {
  runs: Map<string, Run>;
  /** The imports that their module lacks. */
  missing: Binding[];
}

interface Watched {
  stage?: string;
  coverage?: CoverageRequest | undefined;
}

/**
 * Runs some of a file's calls in this order, in a fresh worker for each version of the rules. It fails as a whole only if
 * the imports do not load.
 */
export async function observeCalls(
  file: CallsProbe,
  calls: readonly CallProbe[],
  checkout: ProbeCheckout,
  watched: Watched = {},
): Promise<Fallible<Observed>> {
  const whole: Observed = { runs: new Map(), missing: [] };
  for (const rules of new Set(calls.map((call) => call.rules))) {
    const part = calls.filter((call) => call.rules === rules);
    const { seen, failure } = await observeInWorker(file, part, checkout, { ...watched, rules });
    if (!seen) return { failure };
    whole.missing = seen.missing;
    for (const [id, run] of seen.runs) whole.runs.set(id, run);
  }
  return { seen: whole };
}

async function observeInWorker(
  file: CallsProbe,
  calls: readonly CallProbe[],
  checkout: ProbeCheckout,
  { stage, coverage, rules }: Watched & Pick<CallProbe, "rules">,
): Promise<Fallible<Observed>> {
  const credits = coverage && new (await import("./coverage.js")).CallCredits(coverage.collector, calls);
  const atOnce = credits ? 1 : CALLS_AT_ONCE;
  const host = hostFor(file, checkout, { rules, onCounted: credits?.add });
  const own = { root: checkout.project.root, tmp: [host.tmp] };
  const runs = new Map<string, Run>();
  try {
    const { missing } = await host.load();
    for (let done = 0; done < calls.length; done += atOnce) {
      if (stage) checkout.emit({ type: "progress", stage, done, total: calls.length });
      const batch = calls.slice(done, done + atOnce);
      if (credits) credits.running = batch;
      // After a crash in a hurry some calls run again, which only confined ones can do without harm.
      const results = await host.run(
        batch.map(({ expression }) => expression),
        { isHurried: file.spec.sandbox },
      );
      for (const [index, call] of batch.entries()) {
        runs.set(call.id, runOf(call, results[index] as CallResult, own, checkout));
      }
    }
    return { seen: { runs, missing } };
  } catch (error) {
    if (!(error instanceof LoadFailure)) throw error;
    const hasLoaded = error.reason === "broken" && calls.some(({ isRecorded }) => isRecorded);
    return { failure: hasLoaded ? { ...error.failure, kind: "behavior" } : error.failure };
  } finally {
    host.close();
  }
}

export function hostFor(
  { spec, scope }: Pick<CallsProbe, "spec" | "scope">,
  { project, manifest, runner }: ProbeCheckout,
  { onCounted, ...more }: Pick<HostOptions, "onCounted" | "rules"> = {},
): CallHost {
  return new CallHost({
    root: project.root,
    top: project.top,
    scope,
    folder: runner.scratch.freshFolder(),
    env: { ...runner.environment, ...spec.env },
    isConfined: spec.sandbox,
    values: { sortKeys: spec.sortKeys, scrub: spec.scrub, serializers: manifest.values.serializers },
    timeout: spec.timeout,
    loadTimeout: Math.max(spec.timeout, LEAST_LOAD_SECONDS),
    ...more,
    onCounted,
    // It stands in for the permission model.
    bubblewrap: onCounted !== undefined,
    mounts: runner.mounts,
    signal: runner.signal,
  });
}

function runOf(
  { file, rules }: CallProbe,
  result: CallResult,
  own: OwnValues,
  { manifest, outputs }: ProbeCheckout,
): Run {
  if (result.problem) return { failure: repairable(result.problem.cause, result.problem.remedy) };
  const { keep } = manifest.vise;
  const noise = { scrub: file.spec.scrub, sort: false, timeout: file.spec.timeout, rules };
  const store = (capture: Capture): Content => {
    if (capture.truncated) return outputs.take(capture);
    const { bytes } = capture;
    // A result is stored as text, and a pattern may have cut a character in two.
    if (!isUtf8(bytes)) return store(Capture.of(bytes.toString(), keep));
    return { ...outputs.take(capture), text: bytes.toString() };
  };
  const scrubber = new OutputScrubber(noise, own, keep, store);
  const content = scrubber.take(Capture.of(result.text, captureLimit(noise, keep)), "value");
  const failure = scrubber.finish();
  if (failure) return { failure };
  return {
    seen: { ...NOTHING_OBSERVED, value: { ...content, form: callForm(rules), blindSpots: result.blindSpots } },
    own,
  };
}
