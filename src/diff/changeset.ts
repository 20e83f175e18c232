import { inert } from "../text/inert.js";
import { countOf, listOf } from "../text/phrases.js";
import { append } from "../util/lists.js";
import { type Move, routesOf } from "../verdict/moves.js";
import type { BaselineChange } from "./baselines.js";
import type { BytesOf } from "./edits.js";
import { countedGroups, type Group, groupChanges, groupReplies, idsOfGroup, MOST_GROUPS } from "./groups.js";

/** The differences between two baselines, gathered so that each is read, and decided, once. */
export interface Changeset {
  /** What concerns every probe: the fingerprint, setup and the like. */
  general: BaselineChange[];
  groups: Group[];
  /** Changes with no diff of output, such as a removal. */
  remarks: { ids: string[]; summary: string }[];
  /** Moves that kept their result. The others are in the groups, under their new ids. */
  moved: { moves: Move[]; summary: string }[];
  /** Every move. */
  moves: Move[];
}

export function changesetOf(changes: readonly BaselineChange[], bytesOf: BytesOf): Changeset {
  const remarks = new Map<string, string[]>();
  const moved = new Map<string, Move[]>();
  for (const { id, summary, general, observations, move } of changes) {
    if (general || observations) continue;
    if (!move) append(remarks, summary, id);
    else if (id === move.to) append(moved, summary, move);
  }
  const withOutput = changes.flatMap(({ id, summary, observations }) =>
    observations ? { id, label: summary, ...observations } : [],
  );
  return {
    general: changes.filter(({ general }) => general),
    groups: groupChanges(withOutput, bytesOf),
    remarks: [...remarks].map(([summary, ids]) => ({ ids, summary })),
    moved: [...moved].map(([summary, moves]) => ({ moves, summary })),
    moves: changes.flatMap(({ id, move }) => (move?.to === id ? move : [])),
  };
}

/** Empty where nothing changed. Every line is safe to print. */
export function describeChangeset(
  { general, groups, remarks, moved }: Changeset,
  bytesOf: BytesOf,
  all = false,
): string {
  const replies = groupReplies(groups, bytesOf, all);
  const shown = all ? replies : replies.slice(0, MOST_GROUPS);
  return [
    ...general.map(({ id, summary }) => inert(`${id}: ${summary}`)),
    ...shown.map(({ ids, diff }, index) => `${idsOfGroup(ids, all)}: ${inert(groups[index]?.label ?? "")}\n${diff}\n`),
    ...countedGroups(replies.slice(shown.length)),
    ...remarks.map(({ ids, summary }) => inert(`${listOf(ids, all ? Infinity : 10)}: ${summary}`)),
    ...moved.map(({ moves, summary }) =>
      inert(`${countOf(moves.length, "probe")} moved (${routesOf(moves, all ? Infinity : 10)}): ${summary}`),
    ),
  ]
    .join("\n")
    .trimEnd();
}
