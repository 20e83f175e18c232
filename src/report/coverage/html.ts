import { inert } from "../../text/inert.js";
import { pageOf } from "../page/document.js";
import { type CoverageReport, listingsOf, toneOf } from "./model.js";

const STYLES = `
.notes { margin: 12px 0 0; padding: 10px 16px 10px 34px; color: var(--muted); }
.listing { border-top: 1px solid var(--rule); }
.listing .more { margin: 8px 16px; }
.row { display: grid; grid-template-columns: 56px 1fr auto; gap: 14px; padding-right: 16px;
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
`;

/** It runs in the browser, after the kit. */
const CLIENT = `
const NAMES = { not_executed: "not executed", load_only: "load-only", executed: "executed" };

function drawRow({ row: [line, text, state], first }) {
  return element("div", { className: ["row", state, first && "first"].filter(Boolean).join(" ") },
    element("span", { className: "line" }, String(line)),
    element("span", {}, text),
    element("span", { className: "state" }, NAMES[state]),
  );
}

function drawListing({ path, counts, runs }, at) {
  const tags = Object.entries(NAMES).map(([state, name]) =>
    counts[state] > 0 && element("span", { className: "tag " + state }, counts[state] + " " + name));
  const rows = () => runs.flatMap((run) => run.map((row, at) => ({ row, first: at === 0 })));
  return card([element("b", {}, path), ...tags], () => batched("listing", rows(), 500, drawRow), at < 5);
}

function search(query) {
  const found = data.listings.filter(({ path }) => path.toLowerCase().includes(query));
  return found.length > 0 ? [countOf(found.length, "file"), batched("", found, 40, drawListing)] : ["No path matches", ""];
}

if (data.notes.length > 0) main.append(element("ul", { className: "card notes" }, data.notes.map((note) => element("li", {}, note))));
if (data.listings.length > 0) main.append(filtered("Filter by path", search));
`;

export function coverageHtml(report: CoverageReport): string {
  const { headline, next, notes } = report;
  const listings = listingsOf(report);
  const banner = { command: "vise coverage", headline, next, tone: toneOf(listings, report) };
  return pageOf({ banner, styles: STYLES, script: CLIENT, data: { notes: notes.map(inert), listings } });
}
