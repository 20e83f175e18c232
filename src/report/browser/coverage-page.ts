import { nameOf, STATES } from "../../coverage/line-states.js";
import type { CoveragePageData, ListedLine, Listing } from "../page/data.js";
import { type Child, drawPage, element, formatCount } from "./dom.js";
import { type FilterResult, filterSection } from "./filter.js";
import { batchedList, card } from "./on-demand.js";

drawPage(({ notes, listings }: CoveragePageData) => [
  notes.length > 0 && drawNotes(notes),
  listings.length > 0 && filterSection("Filter by path", (query) => search(listings, query)),
]);

function drawNotes(notes: readonly string[]): HTMLElement {
  const items = notes.map((note) => element("li", {}, note));
  return element("ul", { className: "card notes" }, items);
}

function search(listings: readonly Listing[], query: string): FilterResult {
  const found = listings.filter(({ path }) => path.toLowerCase().includes(query));
  if (found.length === 0) return { status: "No path matches" };
  return { status: formatCount(found.length, "file"), list: batchedList(found, drawListing) };
}

function drawListing({ path, counts, runs }: Listing, position: number): HTMLElement {
  const tags = STATES.toReversed()
    .filter((state) => counts[state] > 0)
    .map((state) => element("span", { className: `tag ${state}` }, `${counts[state]} ${nameOf(state)}`));
  const body = (): Child[] => {
    const rows = runs.flatMap((run) => run.map((line, at) => ({ line, startsRun: at === 0 })));
    return [batchedList(rows, ({ line, startsRun }) => drawLine(line, startsRun), { className: "listing", size: 500 })];
  };
  return card([element("b", {}, path), ...tags], body, position);
}

function drawLine([line, text, state]: ListedLine, startsRun: boolean): HTMLElement {
  return element(
    "div",
    { className: ["row", state, startsRun && "first"].filter(Boolean).join(" ") },
    element("span", { className: "line" }, String(line)),
    element("span", {}, text),
    element("span", { className: "state" }, state && nameOf(state)),
  );
}
