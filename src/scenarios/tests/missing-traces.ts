// A file whose imports fail leaves no trace, and neither does a test that is no longer declared. Each is given one.

import type { Both } from "../../compare/side.js";
import type { Trace } from "../../compare/trace.js";
import { unfinished } from "./read-logs.js";
import type { Run } from "./runner.js";
import { causeIn } from "./troubles.js";

export function withMissingTraces(runs: Both<Run>): Both<Run> {
  // A test that only the new side has is about something that was added.
  const old = completed(runs.old, runs.new, ({ scenario }) => scenario.role === "loading");
  return { old, new: completed(runs.new, runs.old, ({ scenario }) => scenario.role !== "hook") };
}

function completed(run: Run, other: Run, isExpected: (trace: Trace) => boolean): Run {
  const failed = ({ scenario }: Trace, message: string): Trace => ({
    ...unfinished(scenario),
    outcome: "fails",
    failure: { message, step: { line: scenario.line, code: "" } },
  });
  const traces = new Map(run.traces);
  const failures = [...traces.values()].filter(({ outcome }) => outcome !== "passes");
  for (const trace of failures.filter(({ scenario }) => scenario.role === "loading"))
    traces.set(trace.scenario.id, {
      ...failed(trace, causeIn(run.output)),
      digest: trace.digest,
      observations: trace.observations,
    });

  // After a failure that is a difference already, the runner may just have given up.
  const failsAlone = ({ scenario }: Trace): boolean =>
    scenario.role !== "loading" && other.traces.get(scenario.id)?.outcome === "passes";
  if (run.stalledSeconds !== undefined || run.wasStopped || failures.some(failsAlone)) return { ...run, traces };
  for (const [id, trace] of other.traces) {
    const { role, file } = trace.scenario;
    if (traces.has(id) || trace.outcome !== "passes" || !isExpected(trace)) continue;
    if (role === "loading") traces.set(id, failed(trace, causeIn(run.output)));
    else if (run.traces.get(file)?.outcome === "passes" && failures.length === 0)
      traces.set(id, failed(trace, "it did not run"));
  }
  return { ...run, traces };
}
