// An edited test runs in both of its texts. One that no longer fits, because a name or a signature has changed, says
// nothing about behavior.

import { type Both, otherOf, type SideName } from "../../compare/side.js";
import type { Trace, Traces } from "../../compare/trace.js";
import type { Suite } from "./suite.js";

/**
 * The ids of the scenarios of one text that do not fit the other side. `runs` has that text's traces on both sides, and
 * `own` those of the other side's own text.
 */
export function misfitsOf(
  suite: Pick<Suite, "mayMisfit">,
  text: SideName,
  runs: Both<Traces>,
  own: Traces,
): Set<string> {
  const away = runs[otherOf(text)];
  const misfits = new Set<string>();
  /** The files in which something other than a test does not fit, and so takes tests with it. */
  const broken = new Set<string>();
  for (const [id, { outcome }] of runs[text]) {
    const failed = away.get(id);
    if (!failed || failed.outcome === "passes") continue;
    const { role, file } = failed.scenario;
    // A file that fails at home may still have run its tests there.
    if (outcome !== "passes" && role !== "loading") continue;
    // A new test may import what the old side lacks, and any file may have moved to another runner.
    const isForeign = role === "loading" && (text === "new" || own.get(id)?.outcome === "passes");
    if (!isForeign && !suite.mayMisfit(text, failed, own.get(id))) continue;
    misfits.add(id);
    if (role !== "test") broken.add(file);
  }
  const isLost = ({ scenario }: Trace): boolean =>
    broken.has(scenario.file) && away.get(scenario.id)?.outcome !== "passes";
  for (const trace of runs[text].values()) if (isLost(trace)) misfits.add(trace.scenario.id);
  return misfits;
}
