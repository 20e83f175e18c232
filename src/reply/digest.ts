import { inert } from "../text/inert.js";
import { clip } from "../text/phrases.js";
import type { Outcome } from "./outcome.js";

const MOST_FAILURES = 5;

/** What an agent needs of a gate that is not green: the gravest failures with their diffs, and the next action. */
export function failureDigest({ failures = {}, next }: Outcome): string {
  const gravest = Object.entries(failures)
    .slice(0, MOST_FAILURES)
    .map(([id, { detail, diff, output }]) => clip(`${inert(`${id}: ${detail}`)}\n${diff ?? output ?? ""}`, 1600));
  return [...gravest, clip(`next: ${next.action} — ${inert(next.detail)}`, 600)].join("\n\n");
}
