import { type Baseline, DISPUTED, type FrozenMetric, type FrozenProbe } from "../model/baseline.js";
import { differences, NOTHING_OBSERVED, type Observation } from "../model/observation.js";
import { changedKeys, everyKey } from "../text/order.js";
import { listOf } from "../text/phrases.js";
import { append } from "../util/lists.js";
import { fingerprintChanges, isCodeEdited, protectedChanges } from "../verdict/drift.js";
import { findMoves, type Move, routesOf } from "../verdict/moves.js";

/** One difference between two baselines. */
export interface BaselineChange {
  id: string;
  summary: string;
  /** It concerns no single probe or metric. */
  general?: boolean;
  /** A move is two changes, one for each id. That of the new id says what else differs. */
  move?: Move;
  observations?: { before: Observation; after: Observation };
}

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
  for (const change of changes) change.general = true;
  const moved = moveChanges(before?.probes ?? new Map(), after.probes);
  for (const id of everyKey(before?.probes, after.probes)) {
    const change = moved.get(id) ?? probeChange(id, before?.probes.get(id), after.probes.get(id));
    if (change) changes.push({ id, ...change });
  }
  for (const id of everyKey(before?.metrics, after.metrics)) {
    const summary = metricChange(before?.metrics.get(id), after.metrics.get(id));
    if (summary) changes.push({ id, summary });
  }
  return changes;
}

function moveChanges(before: Baseline["probes"], after: Baseline["probes"]): Map<string, Omit<BaselineChange, "id">> {
  const changes = new Map<string, Omit<BaselineChange, "id">>();
  for (const move of findMoves(before, after)) {
    const [was, now] = [before.get(move.from), after.get(move.to)];
    if (!was || !now) continue;
    const rest = probeChange(move.to, { ...was, deps: relocated(was.deps, now.deps) }, now);
    const lead = rest?.observations ? `moved (${routesOf([move])})` : "the same result";
    changes.set(move.from, { move, summary: "moved" });
    changes.set(move.to, { ...rest, move, summary: rest ? `${lead}; ${rest.summary}` : lead });
  }
  return changes;
}

/** The old inputs, with each that moved unchanged under its new path. */
function relocated(was: FrozenProbe["deps"], now: FrozenProbe["deps"]): FrozenProbe["deps"] {
  const newPaths = new Map<string, string[]>();
  for (const [path, hash] of now) if (!was.has(path)) append(newPaths, hash, path);
  return new Map([...was].map(([path, hash]) => [now.has(path) ? path : (newPaths.get(hash)?.pop() ?? path), hash]));
}

function probeChange(id: string, was?: FrozenProbe, now?: FrozenProbe): Omit<BaselineChange, "id"> | undefined {
  if (!now) return { summary: "removed" };
  if (!was) return { summary: "added", observations: { before: NOTHING_OBSERVED, after: now.observation } };
  // Probes with the same summary are shown together, so it does not name what is particular to one.
  const inputs = changedKeys(was.deps, now.deps).map((path) => (id.endsWith(path) ? "its case" : path));
  const specs = changedKeys(was.pin?.specs ?? new Map(), now.pin?.specs ?? new Map());
  const channels = new Set(differences(was.observation, now.observation).map(({ channel }) => channel));
  const parts = [
    ...definitionChange(was, now),
    ...(isCodeEdited(was, now) ? ["code changed"] : []),
    ...(inputs.length === 0 ? [] : [`input changed (${listOf(inputs)})`]),
    ...(specs.length === 0 ? [] : [`spec changed (${listOf(specs)})`]),
    ...(now.pin && was.pin?.accepted !== now.pin.accepted ? [`pin ${now.pin.accepted ? "" : "not "}accepted`] : []),
    ...(channels.size === 0 ? [] : [`${[...channels].join(", ")} changed`]),
    ...(was.rules === now.rules ? [] : [`recorded under ${was.rules < now.rules ? "newer" : "older"} rules`]),
  ];
  if (parts.length === 0) return undefined;
  return {
    summary: parts.join("; "),
    ...(channels.size > 0 && { observations: { before: was.observation, after: now.observation } }),
  };
}

function metricChange(was?: FrozenMetric, now?: FrozenMetric): string {
  if (!now) return "metric removed";
  if (!was) return `metric added at ${now.value}`;
  return [
    ...definitionChange(was, now),
    ...(was.toolVersion === now.toolVersion ? [] : [`tool version was "${was.toolVersion}", is "${now.toolVersion}"`]),
    ...(was.value === now.value ? [] : [`value was ${was.value}, is ${now.value}`]),
  ].join("; ");
}

function definitionChange(was: { runHash: string }, now: { runHash: string }): string[] {
  if (was.runHash === now.runHash) return [];
  if (was.runHash === DISPUTED)
    return ["both sides of a merge changed it, and this replaces both (compared with the result before them)"];
  return [now.runHash === DISPUTED ? "both sides of a merge changed it, so it needs a review" : "definition changed"];
}
