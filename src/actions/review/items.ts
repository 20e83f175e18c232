import type { Changeset } from "../../diff/changeset.js";
import { IN_FULL } from "../../diff/contents.js";
import type { BytesOf } from "../../diff/edits.js";
import { diffOfGroup } from "../../diff/groups.js";
import { diffObservations } from "../../diff/observations.js";
import { inert } from "../../text/inert.js";
import { routesOf } from "../../verdict/moves.js";

/** One thing to decide. Its texts are safe to print. */
export interface ReviewItem {
  /** No probe can be accepted without the environment that it ran in. */
  scope: "environment" | "entries";
  ids: string[];
  /** The old ids of those that moved. They are decided along with the new ones. */
  formerIds?: string[];
  summary: string;
  /** A screenful. */
  brief(): string;
  /** Every probe of it, uncut. */
  whole(): string;
}

export type Decision = "accepted" | "rejected" | "skipped";

/** Has a person decide each item. Undefined means that they quit. */
export type Decide = (items: readonly ReviewItem[]) => Promise<Decision[] | undefined>;

export function itemsOf({ general, groups, remarks, moved, moves }: Changeset, bytesOf: BytesOf): ReviewItem[] {
  const listed = (scope: ReviewItem["scope"], ids: string[], summary: string, lines: string[]): ReviewItem[] => {
    const text = (): string => lines.map(inert).join("\n");
    return lines.length > 0
      ? [{ scope, ids: [...new Set(ids)], summary: inert(summary), brief: text, whole: text }]
      : [];
  };
  const generalItem = (scope: ReviewItem["scope"], summary: string, changes: Changeset["general"]): ReviewItem[] =>
    listed(
      scope,
      changes.map(({ id }) => id),
      summary,
      changes.map(({ id, summary }) => `${id}: ${summary}`),
    );
  const formerIds = new Map(moves.map(({ from, to }) => [to, from]));
  const items = [
    ...generalItem(
      "environment",
      "the environment changed",
      general.filter(({ id }) => id !== "@protect"),
    ),
    ...generalItem(
      "entries",
      "protected files changed",
      general.filter(({ id }) => id === "@protect"),
    ),
    ...groups.map(
      (group): ReviewItem => ({
        scope: "entries",
        ids: group.members.map(({ id }) => id),
        summary: inert(group.label),
        brief: () => diffOfGroup(group, bytesOf),
        whole: () =>
          group.members
            .map(({ id, before, after }) => `${inert(id)}\n${diffObservations(before, after, bytesOf, IN_FULL)}\n`)
            .join("\n"),
      }),
    ),
    ...remarks.flatMap(({ ids, summary }) => listed("entries", ids, summary, ids)),
    ...moved.flatMap(({ moves, summary }) =>
      listed(
        "entries",
        moves.map(({ to }) => to),
        `moved (${routesOf(moves, 1)}): ${summary}`,
        moves.map(({ from, to }) => `${from} → ${to}`),
      ),
    ),
  ];
  return items.map((item) => ({ ...item, formerIds: item.ids.flatMap((id) => formerIds.get(id) ?? []) }));
}
