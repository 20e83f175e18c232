import { inert } from "../../text/inert.js";
import script from "../browser/coverage-page.ts?script";
import { pageOf } from "../page/document.js";
import { type CoverageReport, listingsOf, toneOf } from "./model.js";
import { COVERAGE_STYLES } from "./styles.js";

export function coverageHtml(report: CoverageReport): string {
  const { headline, next, notes } = report;
  const listings = listingsOf(report);
  const banner = { command: "vise coverage", headline, next, tone: toneOf(listings, report) };
  return pageOf({ banner, styles: COVERAGE_STYLES, script, data: { notes: notes.map(inert), listings } });
}
