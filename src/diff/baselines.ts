import { inert } from "../text/inert.js";
import { changedKeys, everyKey } from "../text/order.js";
import { listOf } from "../text/phrases.js";
import type { Baseline, FrozenMetric, FrozenProbe } from "../verdict/baseline.js";
import { fingerprintChanges, protectedChanges } from "../verdict/drift.js";
import { alike, NOTHING_OBSERVED, type Observation } from "../verdict/observation.js";
import { whatChanged } from "../verdict/runs.js";
import { type BytesOf, diffObservations } from "./observations.js";

/** One difference between two baselines. */
export interface BaselineChange {
  id: string;
  summary: string;
  observations?: { before: Observation; after: Observation };
}

const MOST_DIFFS = 20;

export function compareBaselines(before: Baseline | undefined, after: Baseline): BaselineChange[] {
  const changes: BaselineChange[] = [];
  if (before) {
    const [was, now] = [before.fingerprint, after.fingerprint];
    const summaries = fingerprintChanges(was, now);
    if (was.os !== now.os || was.arch !== now.arch) {
      summaries.push(`the platform was ${was.os}/${was.arch}, is ${now.os}/${now.arch}`);
    }
    changes.push(...summaries.map((summary) => ({ id: "fingerprint", summary })));
    if (was.setupHash !== now.setupHash) changes.push({ id: "@setup", summary: "definition changed" });
    if (was.vitestHash !== now.vitestHash) changes.push({ id: "@vitest", summary: "definition changed" });
  }
  const guarded = protectedChanges(before?.protected ?? new Map(), after.protected);
  changes.push(...guarded.map((summary) => ({ id: "@protect", summary })));
  for (const id of everyKey(before?.probes, after.probes)) {
    const change = probeChange(before?.probes.get(id), after.probes.get(id));
    if (change) changes.push({ id, ...change });
  }
  for (const id of everyKey(before?.metrics, after.metrics)) {
    const summary = metricChange(before?.metrics.get(id), after.metrics.get(id));
    if (summary) changes.push({ id, summary });
  }
  return changes;
}

/** Every change on a line of its own, the first ones with their diff. */
export function describeChanges(changes: readonly BaselineChange[], bytesOf: BytesOf): string {
  let diffs = 0;
  return changes
    .flatMap(({ id, summary, observations }) => {
      const heading = inert(`${id}: ${summary}`);
      if (!observations || diffs++ >= MOST_DIFFS) return [heading];
      return [heading, diffObservations(observations.before, observations.after, bytesOf)];
    })
    .join("\n");
}

function probeChange(was?: FrozenProbe, now?: FrozenProbe): Omit<BaselineChange, "id"> | undefined {
  if (!now) return { summary: "removed" };
  if (!was) return { summary: "added", observations: { before: NOTHING_OBSERVED, after: now.observation } };
  const inputs = changedKeys(was.deps, now.deps);
  const same = alike(was.observation, now.observation);
  const parts = [
    ...(was.runHash === now.runHash ? [] : ["definition changed"]),
    ...(inputs.length === 0 ? [] : [`input changed (${listOf(inputs)})`]),
    ...(now.pin && was.pin?.accepted !== now.pin.accepted
      ? [now.pin.accepted ? "pin accepted" : "pin not accepted"]
      : []),
    ...(same ? [] : [whatChanged(was.observation, now.observation)]),
  ];
  if (parts.length === 0) return undefined;
  return {
    summary: parts.join("; "),
    ...(!same && { observations: { before: was.observation, after: now.observation } }),
  };
}

function metricChange(was?: FrozenMetric, now?: FrozenMetric): string {
  if (!now) return "metric removed";
  if (!was) return `metric added at ${now.value}`;
  return [
    ...(was.runHash === now.runHash ? [] : ["definition changed"]),
    ...(was.toolVersion === now.toolVersion ? [] : [`tool version was "${was.toolVersion}", is "${now.toolVersion}"`]),
    ...(was.value === now.value ? [] : [`value was ${was.value}, is ${now.value}`]),
  ].join("; ");
}
