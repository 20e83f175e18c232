// Steps through the causes that the last run of `vise fuzz` found.

import { IN_FULL, textDiff } from "../../diff/contents.js";
import { byCause, titleOf } from "../../reply/fuzz.js";
import { inert } from "../../text/inert.js";
import { listOf } from "../../text/phrases.js";
import { acceptInReview, type KeptDifference, keepCauses, keptCauses } from "../fuzz/kept-causes.js";
import type { Decide, Decision, ReviewItem } from "./items.js";

export interface ReviewedCauses extends Record<Decision, string[]> {
  /** What is left to do. */
  detail: string;
}

/** Undefined where that run found none. */
export async function reviewCauses(root: string, decide: Decide): Promise<ReviewedCauses | undefined> {
  const causes = byCause(keptCauses(root));
  if (causes.length === 0) return undefined;
  const decisions = await decide(causes.map(itemOf));
  const thatWere = (decision: Decision): typeof causes =>
    causes.filter((_, at) => (decisions?.[at] ?? "skipped") === decision);
  const idsThatWere = (decision: Decision): string[] => thatWere(decision).map(([{ id }]) => id);
  const [accepted, rejected, skipped] = [idsThatWere("accepted"), idsThatWere("rejected"), idsThatWere("skipped")];
  if (accepted.length > 0) acceptInReview(root, accepted);
  keepCauses(root, { differences: thatWere("skipped").flat() });
  const trailers = accepted.map((id) => `--trailer "Vise-Accept: ${id}"`).join(" ");
  const steps = [
    rejected.length > 0 &&
      `undo the edits at ${listOf(
        thatWere("rejected").map(([{ at }]) => at[0] ?? ""),
        10,
      )}`,
    accepted.length > 0 && `for CI to accept the same, commit with ${trailers}`,
    "run `vise fuzz` again",
  ];
  return { accepted, rejected, skipped, detail: steps.filter(Boolean).join("; ") };
}

function itemOf(differences: [KeptDifference, ...KeptDifference[]]): ReviewItem {
  const [{ id, at, edit }] = differences;
  const textOf = (shown: readonly KeptDifference[], diffOf: (difference: KeptDifference) => string): string => {
    const parts = shown.map((each) =>
      [...`${titleOf(each)}${each.observed ? `\nin ${each.observed}` : ""}`.split("\n").map(inert), diffOf(each)].join(
        "\n",
      ),
    );
    return [edit, ...parts].join("\n\n");
  };
  return {
    ...{ scope: "entries", ids: [id], summary: inert(`the edit at ${listOf(at)}`) },
    brief: () => textOf(differences.slice(0, 1), ({ diff }) => diff),
    whole: () => textOf(differences, (each) => textDiff("result", each.old, each.new, IN_FULL).join("\n")),
  };
}
