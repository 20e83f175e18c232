import type { ChangeEntry, ChangesPageData, MetricRow } from "../page/data.js";
import { drawPane } from "./diff-pane.js";
import { type Child, drawPage, element, formatCount } from "./dom.js";
import { type FilterResult, filterSection } from "./filter.js";
import { batchedList, card } from "./on-demand.js";

/** An entry, with those of its ids that the filter lets through. */
type MatchedEntry = ChangeEntry & { matches: string[] };

drawPage(({ entries, metrics, cut }: ChangesPageData) => [
  metrics.length > 0 && batchedList(metrics, drawMetric, { className: "metrics" }),
  cut > 0 && notice(`To keep this page small, the details of the last ${formatCount(cut, "group")} were cut.`),
  entries.length > 0
    ? filterSection("Filter by id", (query) => search(entries, query))
    : notice("No output to review."),
]);

function search(entries: readonly ChangeEntry[], query: string): FilterResult {
  const found = entries
    .map((entry) => ({ ...entry, matches: entry.ids.filter((id) => id.toLowerCase().includes(query)) }))
    .filter(({ matches }) => matches.length > 0);
  if (found.length === 0) return { status: "No id matches" };
  const ids = new Set(found.flatMap(({ matches }) => matches));
  const status = `${formatCount(ids.size, "id")} in ${formatCount(found.length, "group")}`;
  return { status, list: batchedList(found, drawEntry) };
}

function drawEntry({ ids, matches, tags, text, panes = [] }: MatchedEntry, position: number): HTMLElement {
  const several = ids.length > 1;
  const heading = [
    element("b", {}, several ? `${formatCount(ids.length, "probe")} with the same edit` : ids[0]),
    ...tags.map((tag) => element("span", { className: tag === "exit" ? "tag exit" : "tag" }, tag)),
  ];
  const body = (): Child[] => [
    several && batchedList(matches, (id) => element("code", {}, id), { className: "ids" }),
    text && element("pre", {}, text),
    ...panes.map((pane) => drawPane(pane, several ? ids[0] : undefined)),
  ];
  return card(heading, body, position);
}

function drawMetric({ id, base, now, change, trend }: MetricRow): HTMLElement {
  return element(
    "p",
    { className: "card metric" },
    element("code", {}, id),
    element("b", {}, `${base} → ${now}`),
    element("span", { className: trend }, `${change} ${trend}`),
  );
}

function notice(text: string): HTMLElement {
  return element("p", { className: "notice" }, text);
}
