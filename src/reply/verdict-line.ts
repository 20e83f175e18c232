import { inert } from "../text/inert.js";
import { clip, listOf } from "../text/phrases.js";
import type { AnyOutcome } from "./outcome.js";

/** `GATE RED [behavior] — 6/7: totals` */
export function verdictLine({ verdict, classes, counts, failures }: AnyOutcome, subject = "GATE"): string {
  if (verdict === "partial")
    return `${subject} PARTIAL — ${counts.pass}/${counts.pass} judged, ${counts.skipped} not run`;
  const ids = Object.keys(failures ?? {}).map((id) => clip(id, 200));
  const head = `${subject} ${verdict.toUpperCase()}${classes ? ` [${classes.join(", ")}]` : ""}`;
  return inert(`${head} — ${counts.pass}/${counts.declared}${ids.length > 0 ? `: ${listOf(ids, 10)}` : ""}`);
}
