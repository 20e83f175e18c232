import type { ChangeEntry, ChangesPageData, Member, MetricRow } from "../page/data.js";
import { type Child, drawPage, element, formatCount, notice } from "./dom.js";
import { type FilterResult, filterSection } from "./filter.js";
import { drawMember } from "./member.js";
import { batchedList, card } from "./on-demand.js";

/** An entry, with those of its members that the filter lets through, and the one to show. */
type MatchedEntry = ChangeEntry & { matches: Member[]; shown: Member };

drawPage(({ entries, metrics }: ChangesPageData) => [
  metrics.length > 0 && batchedList(metrics, drawMetric, { className: "metrics" }),
  entries.length > 0
    ? filterSection("Filter by id", (query) => search(entries, query))
    : notice("No output to review."),
]);

function search(entries: readonly ChangeEntry[], query: string): FilterResult {
  const exactFirst = (a: Member, b: Member): number =>
    Number(b.id.toLowerCase() === query) - Number(a.id.toLowerCase() === query);
  const found = entries.flatMap((entry): MatchedEntry[] => {
    const matches = entry.members.filter(({ id }) => id.toLowerCase().includes(query)).sort(exactFirst);
    return matches[0] ? [{ ...entry, matches, shown: matches[0] }] : [];
  });
  found.sort((a, b) => exactFirst(a.shown, b.shown));
  if (found.length === 0) return { status: "No id matches" };
  const ids = new Set(found.flatMap(({ matches }) => matches.map(({ id }) => id)));
  const status = `${formatCount(ids.size, "id")} in ${formatCount(found.length, "group")}`;
  return { status, list: batchedList(found, drawEntry) };
}

function drawEntry({ members, matches, shown, tags }: MatchedEntry, position: number): HTMLElement {
  const several = members.length > 1;
  const heading = [
    element("b", {}, several ? `${formatCount(members.length, "probe")} with the same edit` : shown.id),
    ...tags.map((tag) => element("span", { className: tag === "exit" ? "tag exit" : "tag" }, tag)),
  ];
  return card(heading, () => (several ? drawChoice(matches, shown) : [drawMember(shown, false)]), position);
}

/** The ids of a group, above the diff of the one that is chosen. */
function drawChoice(members: readonly Member[], first: Member): Child[] {
  let chosen = first;
  const diff = element("div", {}, drawMember(first, true));
  const drawId = (member: Member): HTMLElement => {
    const button = element("button", { ariaPressed: String(member === chosen) }, element("code", {}, member.id));
    button.onclick = (): void => {
      chosen = member;
      for (const other of ids.querySelectorAll("[aria-pressed=true]")) other.ariaPressed = "false";
      button.ariaPressed = "true";
      diff.replaceChildren(drawMember(member, true));
    };
    return button;
  };
  const ids = batchedList(members, drawId, { className: "ids" });
  return [ids, diff];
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
