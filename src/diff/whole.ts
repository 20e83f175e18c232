import { inert } from "../text/inert.js";
import { type Changeset, describeChangeset } from "./changeset.js";
import { IN_FULL } from "./contents.js";
import type { BytesOf } from "./edits.js";
import { diffObservations } from "./observations.js";

/** What `--full` prints of a changeset: each probe with its own diff, and nothing cut. */
export function describeInFull(changeset: Changeset, bytesOf: BytesOf): string {
  const diffs = changeset.groups
    .flatMap(({ members }) => members)
    .map(
      ({ id, label, before, after }) =>
        `${inert(`${id}: ${label}`)}\n${diffObservations(before, after, bytesOf, IN_FULL)}`,
    );
  return [...diffs, describeChangeset({ ...changeset, groups: [] }, bytesOf, true)].filter(Boolean).join("\n\n");
}
