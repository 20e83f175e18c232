// CLEAR is earned: every place of the change is compared, needs no comparing, or is accepted. It is pure.

import { listOf } from "../text/phrases.js";
import { digestOf } from "../util/hash.js";
import { append } from "../util/lists.js";
import type { Place, Witness } from "./change/place.js";

export interface Evidence {
  places: readonly Place[];
  /** What the scenarios reported that were compared on both sides. */
  witnessed: ReadonlySet<Witness>;
  /** The ids that a person has accepted. */
  accepted: ReadonlySet<string>;
  /** How many differences count. */
  differences: number;
  /** False where the run was interrupted, or a difference could be neither confirmed nor shown to be noise. */
  isComplete: boolean;
}

/** The places of one group that nothing compared. */
export interface Uncompared {
  /** The same for every seed and machine. */
  id: string;
  file: string;
  /** Empty for a file as a whole. */
  lines: number[];
  why: string;
}

export interface Verdict {
  verdict: "clear" | "red" | "indeterminate";
  notCompared: Uncompared[];
  accepted: Uncompared[];
  /** The id of every group, compared or not. */
  ids: Set<string>;
  /** The style sheets, fonts and images that no scenario read. */
  assets: string[];
  /** `unreached` has them as FILE:LINE. */
  lines: { changed: number; reached: number; unreached: string[] };
}

export const ID_LENGTH = 10;

export function verdictOf({ places, witnessed, accepted, differences, isComplete }: Evidence): Verdict {
  const isOpen = ({ witnesses }: Place): boolean => !witnesses.some((witness) => witnessed.has(witness));
  const code = places.filter(({ kind }) => kind === "code");
  const groups = new Map<string, Place[]>();
  for (const place of code) append(groups, `${place.path}\n${place.group}`, place);
  const all = [...groups].map(([key, members]) => ({
    id: digestOf([key, members.map(({ text }) => text)]).slice(0, ID_LENGTH),
    open: members.filter(isOpen),
  }));
  const uncompared = all.flatMap(({ id, open }) => (open[0] ? uncomparedOf(id, open[0].path, open) : []));
  const notCompared = uncompared.filter(({ id }) => !accepted.has(id));

  const linesOf = (some: readonly Place[]): Set<string> =>
    new Set(some.toSorted(byPlace).map(({ path, line }) => `${path}:${line ?? 1}`));
  const [changed, unreached] = [linesOf(code).size, [...linesOf(code.filter(isOpen))]];
  return {
    verdict: differences > 0 ? "red" : isComplete && notCompared.length === 0 ? "clear" : "indeterminate",
    notCompared,
    accepted: uncompared.filter(({ id }) => accepted.has(id)),
    ids: new Set(all.map(({ id }) => id)),
    assets: places.filter((place) => place.kind === "asset" && isOpen(place)).map(({ path }) => path),
    lines: { changed, reached: changed - unreached.length, unreached },
  };
}

function uncomparedOf(id: string, file: string, open: readonly Place[]): Uncompared {
  const lines = [...new Set(open.flatMap(({ line }) => line ?? []))].sort((a, b) => a - b);
  const parts = [...new Set(open.flatMap(({ part }) => part ?? []))];
  return { id, file, lines, why: (open[0]?.why ?? "") + (parts.length > 0 ? ` (${listOf(parts)})` : "") };
}

function byPlace(a: Place, b: Place): number {
  return Number(a.path > b.path) - Number(a.path < b.path) || (a.line ?? 0) - (b.line ?? 0);
}
