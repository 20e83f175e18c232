import { nameOf, STATES } from "../../coverage/line-states.js";
import type { CoveragePageData, ListedLine, Listing, Reach } from "../page/data.js";
import { type Child, drawPage, element, formatCount, notice } from "./dom.js";
import { type FilterResult, filterSection } from "./filter.js";
import { batchedList, card } from "./on-demand.js";

drawPage((page: CoveragePageData) => [
  page.notes.length > 0 && drawNotes(page.notes),
  page.listings.length > 0 && filterSection("Filter by path", (query) => search(page, query)),
]);

function drawNotes(notes: readonly string[]): HTMLElement {
  const items = notes.map((note) => element("li", {}, note));
  return element("ul", { className: "card notes" }, items);
}

function search(page: CoveragePageData, query: string): FilterResult {
  const found = page.listings.filter(({ path }) => path.toLowerCase().includes(query));
  if (found.length === 0) return { status: "No path matches" };
  return {
    status: formatCount(found.length, "file"),
    list: batchedList(found, (listing, at) => drawListing(page, listing, at)),
  };
}

function drawListing(page: CoveragePageData, { path, counts, runs }: Listing, position: number): HTMLElement {
  const tags = STATES.toReversed()
    .filter((state) => counts[state] > 0)
    .map((state) => element("span", { className: `tag ${state}` }, `${counts[state]} ${nameOf(state)}`));
  const body = (): Child[] => {
    const rows = runs.flatMap((run) => run.map((line, at) => ({ line, startsRun: at === 0 })));
    return [
      batchedList(rows, ({ line, startsRun }) => drawLine(page, path, line, startsRun), {
        className: "listing",
        size: 500,
      }),
    ];
  };
  return card([element("b", {}, path), ...tags], body, position);
}

function drawLine(
  page: CoveragePageData,
  path: string,
  [line, text, state, reachAt = -1]: ListedLine,
  startsRun: boolean,
): HTMLElement {
  const reach = page.reaches[reachAt];
  const label = state && nameOf(state);
  return element(
    "div",
    { className: ["row", state, startsRun && "first"].filter(Boolean).join(" ") },
    element("span", { className: "line" }, String(line)),
    element("span", {}, text),
    reach
      ? disclosure(`${label} · ${formatCount(reach.count, "probe")}`, () =>
          drawReach(page.probes, reach, `${path}:${line}`),
        )
      : element("span", { className: "state" }, label),
  );
}

function disclosure(label: string, draw: () => HTMLElement): HTMLElement {
  const button = element("button", { className: "state", ariaExpanded: "false" }, label);
  button.onclick = (): void => {
    const wasOpen = button.ariaExpanded === "true";
    if (wasOpen) button.nextElementSibling?.remove();
    else button.after(draw());
    button.ariaExpanded = String(!wasOpen);
  };
  return button;
}

function drawReach(probes: readonly string[], { count, named }: Reach, place: string): HTMLElement {
  const rest = count - named.length;
  return element(
    "div",
    { className: "reach" },
    batchedList(named, (at) => element("code", {}, probes[at]), { className: "ids" }),
    rest > 0 && notice(`vise coverage --line ${place} --json also names the other ${formatCount(rest, "probe")}.`),
  );
}
