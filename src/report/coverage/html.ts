import { visible } from "../../text/inert.js";
import script from "../browser/coverage-page.ts?script";
import { pageOf } from "../page/document.js";
import { type CoverageReport, listingsOf, toneOf } from "./model.js";
import { reachTables } from "./reaches.js";

/** Notes, and listings of source. */
const STYLES = `
.notes { margin: 12px 0 0; padding: 10px 16px 10px 34px; color: var(--muted); }
.listing { border-top: 1px solid var(--rule); }
.listing .more { margin: 8px 16px; }
.row { display: grid; grid-template-columns: 56px 1fr auto; gap: 0 14px; padding-right: 16px;
  border-left: 3px solid var(--tone, transparent); font: 12.5px/1.65 var(--mono); white-space: pre-wrap; }
.row.first { border-top: 1px dashed var(--rule); }
.row:first-child { border-top: 0; }
.line { color: var(--muted); text-align: right; user-select: none; }
.state { color: var(--tone); font: 11px/1.9 system-ui, sans-serif; user-select: none; }
.executed { --tone: var(--green); } .load_only { --tone: var(--amber); } .not_executed { --tone: var(--red); }
.row.executed { background: var(--green-wash); }
.row.load_only { background: color-mix(in srgb, var(--amber) 12%, transparent); }
.row.not_executed { background: var(--red-wash); }
summary .tag { border-color: var(--tone); color: var(--tone); }
button.state { align-self: start; padding: 0; border: 0; background: none; text-decoration: underline dotted; }
.reach { grid-column: 2 / -1; padding: 4px 0 8px; }
.reach p { margin: 4px 0 0; }
@media (max-width: 720px) {
  .row { grid-template-columns: 32px 1fr; gap: 0 8px; padding-right: 8px; }
  .state { grid-column: 2; justify-self: end; }
}
`;

export function coverageHtml(report: CoverageReport): string {
  const { headline, next, notes } = report;
  const { reachOf, probes, reaches } = reachTables(report.reach);
  const listings = listingsOf(report, reachOf);
  const banner = { command: "vise coverage", headline, next, tone: toneOf(listings, report) };
  return pageOf({ banner, styles: STYLES, script, data: { notes: notes.map(visible), listings, probes, reaches } });
}
