import { NOT_RECORDED, RECORD_NEW } from "../model/failure.js";
import { inert } from "../text/inert.js";
import { clip, countOf, listOf } from "../text/phrases.js";
import type { AnyOutcome, FailureReply, Outcome } from "./outcome.js";

/** `GATE RED [behavior] — 6/7: totals` */
export function verdictLine({ verdict, classes, counts, failures }: AnyOutcome, subject = "GATE"): string {
  if (verdict === "partial")
    return `${subject} PARTIAL — ${counts.pass}/${counts.pass} judged, ${counts.skipped} not run`;
  const ids = Object.keys(failures ?? {}).map((id) => clip(id, 200));
  const head = `${subject} ${verdict.toUpperCase()}${classes ? ` [${classes.join(", ")}]` : ""}`;
  return inert(`${head} — ${counts.pass}/${counts.declared}${ids.length > 0 ? `: ${listOf(ids, 10)}` : ""}`);
}

/** A probe that `vise record --new` would freeze. All of them share one remedy, which is told once. */
export function isNew({ detail }: FailureReply): boolean {
  return detail === `${NOT_RECORDED}; ${RECORD_NEW}`;
}

/** A failure's detail, less the remedy that `adviceOnNew` or the next action gives. */
export function ownDetail(failure: FailureReply): string {
  return isNew(failure) ? NOT_RECORDED : failure.detail;
}

/** The one line for all new probes, unless the next action says the same. */
export function adviceOnNew({ failures = {}, next }: AnyOutcome): string[] {
  const count = Object.values(failures).filter(isNew).length;
  if (count === 0 || next.detail.endsWith(RECORD_NEW)) return [];
  return [`${countOf(count, "probe")} not in the baseline; ${RECORD_NEW}`];
}

const MOST_FAILURES = 5;
const MOST_CHARACTERS = 1600;

/** What an agent needs of a gate that is not green: the gravest failures with their diffs, and the next action. */
export function failureDigest({ failures = {}, next }: Outcome): string {
  const gravest = Object.entries(failures)
    .slice(0, MOST_FAILURES)
    .map(([id, failure]) =>
      shortened(`${inert(`${id}: ${ownDetail(failure)}`)}\n${failure.diff ?? failure.output ?? ""}`),
    );
  return [...gravest, clip(`next: ${next.action} — ${inert(next.detail)}`, 600)].join("\n\n");
}

function shortened(failure: string): string {
  if (failure.length <= MOST_CHARACTERS) return failure;
  return `${clip(failure, MOST_CHARACTERS)}\n(cut here, and the rest may differ too; \`vise verify\` prints it)`;
}
