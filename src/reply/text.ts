import { NOT_RECORDED, RECORD_NEW } from "../model/failure.js";
import { inert } from "../text/inert.js";
import { clip, countOf, listOf } from "../text/phrases.js";
import { withMovesFolded } from "./moves.js";
import type { AnyOutcome, FailureReply } from "./outcome.js";

const MOST_IDS = 10;
const ID_CHARACTERS = 200;
const LINE_CHARACTERS = 400;

/** `GATE RED [behavior] — 6/7: totals` */
export function verdictLine(outcome: AnyOutcome, subject = "GATE"): string {
  const { verdict, classes, counts, failures } = withMovesFolded(outcome);
  if (verdict === "partial")
    return `${subject} PARTIAL — ${counts.pass}/${counts.pass} judged, ${counts.skipped} not run`;
  // Escapes lengthen an id, so they are counted.
  const ids = Object.keys(failures ?? {}).map((id) => clip(inert(id), ID_CHARACTERS));
  const head = `${subject} ${verdict.toUpperCase()}${classes ? ` [${classes.join(", ")}]` : ""}`;
  const lineWith = (most: number): string =>
    `${head} — ${counts.pass}/${counts.declared}${ids.length > 0 ? `: ${listOf(ids, most)}` : ""}`;
  let most = MOST_IDS;
  while (most > 1 && lineWith(most).length > LINE_CHARACTERS) most--;
  return lineWith(most);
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

export const SEE_WHOLE = "`vise verify --full` prints the whole diffs, and `vise show ID` the frozen output";

/** Whether a diff has a mark for something that `--full` would print. Output that reads like one has been escaped. */
export function isCut(diff = ""): boolean {
  return /^… and |^[-+] … \d|…\(\d/m.test(diff);
}
