import { type Channel, differences, gravity, type Observation } from "../model/observation.js";
import { inert } from "../text/inert.js";
import { countOf, listOf } from "../text/phrases.js";
import { type BytesOf, editOf } from "./edits.js";
import { diffObservations } from "./observations.js";

/** One probe's change of output. */
export interface OutputChange {
  id: string;
  /** Only changes with the same label share a group, such as a failure's class. */
  label: string;
  before: Observation;
  after: Observation;
}

/** Probes with the same edits, in outputs of the same names. */
export interface Group {
  label: string;
  changed: Channel[];
  members: [OutputChange, ...OutputChange[]];
}

export interface GroupReply {
  changed: Channel[];
  ids: string[];
  /** The first probe's. */
  diff?: string;
}

export const MOST_GROUPS = 20;
const CHANNELS: readonly Channel[] = ["exit", "stdout", "stderr", "files", "value"];

/** The gravest first, and among equals the rarest, since that is the one that gets buried. */
export function groupChanges(changes: readonly OutputChange[], bytesOf: BytesOf): Group[] {
  const groups = new Map<string, Group>();
  for (const change of changes) {
    const found = differences(change.before, change.after);
    const edits = changes.length > 1 ? found.map((each) => [each.label, editOf(each, bytesOf)]) : [];
    const key = JSON.stringify([change.label, edits]);
    const changed = CHANNELS.filter((channel) => found.some((difference) => difference.channel === channel));
    const group = groups.get(key);
    if (group) group.members.push(change);
    else groups.set(key, { label: change.label, changed, members: [change] });
  }
  return [...groups.values()].sort(
    (a, b) => gravity(a.changed) - gravity(b.changed) || a.members.length - b.members.length,
  );
}

export function diffOfGroup({ members: [{ before, after }] }: Group, bytesOf: BytesOf): string {
  return diffObservations(before, after, bytesOf);
}

export function groupReplies(groups: readonly Group[], bytesOf: BytesOf, all = false): GroupReply[] {
  return groups.map((group, index) => ({
    changed: group.changed,
    ids: group.members.map(({ id }) => id),
    ...((all || index < MOST_GROUPS) && { diff: diffOfGroup(group, bytesOf) }),
  }));
}

export function idsOfGroup(ids: readonly string[], all = false): string {
  return inert(
    ids.length === 1 ? ids.join() : `${ids.length} probes with the same edit (${listOf(ids, all ? Infinity : 5)})`,
  );
}

/** "… and 12 more groups: 30 probes in stdout, 2 in stderr" */
export function countedGroups(groups: readonly GroupReply[]): string[] {
  const byKind = new Map<string, number>();
  for (const { changed, ids } of groups)
    byKind.set(changed.join("+"), (byKind.get(changed.join("+")) ?? 0) + ids.length);
  const kinds = [...byKind].map(([kind, count]) => `${countOf(count, "probe")} in ${kind}`).join(", ");
  return groups.length === 0 ? [] : [`… and ${countOf(groups.length, "more group")}: ${kinds}; --all prints every one`];
}
