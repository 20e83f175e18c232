import { inert } from "../text/inert.js";
import { clip, listOf } from "../text/phrases.js";
import type { AnyOutcome, Outcome } from "./outcome.js";

/** `GATE RED [behavior] — 6/7: totals` */
export function verdictLine({ verdict, classes, counts, failures }: AnyOutcome, subject = "GATE"): string {
  if (verdict === "partial")
    return `${subject} PARTIAL — ${counts.pass}/${counts.pass} judged, ${counts.skipped} not run`;
  const ids = Object.keys(failures ?? {}).map((id) => clip(id, 200));
  const head = `${subject} ${verdict.toUpperCase()}${classes ? ` [${classes.join(", ")}]` : ""}`;
  return inert(`${head} — ${counts.pass}/${counts.declared}${ids.length > 0 ? `: ${listOf(ids, 10)}` : ""}`);
}

const MOST_FAILURES = 5;
const MOST_CHARACTERS = 1600;

/** What an agent needs of a gate that is not green: the gravest failures with their diffs, and the next action. */
export function failureDigest({ failures = {}, next }: Outcome): string {
  const gravest = Object.entries(failures)
    .slice(0, MOST_FAILURES)
    .map(([id, { detail, diff, output }]) => shortened(`${inert(`${id}: ${detail}`)}\n${diff ?? output ?? ""}`));
  return [...gravest, clip(`next: ${next.action} — ${inert(next.detail)}`, 600)].join("\n\n");
}

function shortened(failure: string): string {
  if (failure.length <= MOST_CHARACTERS) return failure;
  return `${clip(failure, MOST_CHARACTERS)}\n(cut here, and the rest may differ too; \`vise verify\` prints it)`;
}
