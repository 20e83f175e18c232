// `vise record --new` asks for no review, so it may only add to a baseline.

import type { Baseline } from "../../model/baseline.js";
import { forOperator, Refusal } from "../../model/failure.js";
import { declare } from "../../run/engine.js";
import type { Results } from "../../run/results.js";
import type { Session } from "../../run/session.js";
import { listOf } from "../../text/phrases.js";

/** The ids that the baseline lacks. While a recorded probe is gone, one of them may be that probe under a new name. */
export function newIds(session: Session, baseline: Baseline, { probes }: Results): Set<string> {
  const missing = [...baseline.probes.keys()].filter((id) => !probes.has(id));
  // A recording finds cases by the current rules, and an entry of older rules may be one that those leave out.
  const replayable = missing.length > 0 ? declare(session, baseline.probes).probes : probes;
  const gone = missing.filter((id) => !replayable.has(id));
  if (gone.length === 0) return new Set([...probes.keys()].filter((id) => !baseline.probes.has(id)));
  const cause = `--new cannot record while a recorded probe is gone: ${listOf(gone)}`;
  const remedy = "restore it, or review the whole change with `vise record --preview`";
  throw new Refusal("operator-review", forOperator(cause, remedy));
}
