/** Draws the result of `dataOf`. It runs in the browser, after the kit. */
export const CLIENT = `
const BATCH = 40;
const OPEN_AT_FIRST = 5;

function cells(side, kind, mark) {
  const look = side ? kind : "absent";
  const spans = side?.spans.map(([text, marked]) => (marked ? element(mark, {}, text) : text));
  return [
    element("td", { className: "line " + look }, String(side?.line ?? "")),
    element("td", { className: "text " + look }, spans),
  ];
}

function drawRow(row) {
  if (typeof row === "string") return element("tr", {}, element("td", { className: "gap", colSpan: 4 }, row));
  const [left, right] = row.same ? ["", ""] : ["removed", "added"];
  return element("tr", {}, cells(row.before, left, "del"), cells(row.after, right, "ins"));
}

function drawImage(src, at) {
  const alt = ["Before", "After"][at];
  return element("figure", {}, element("figcaption", {}, alt), src ? element("img", { src, alt }) : "No image");
}

function drawPane({ title, images, rows }, source) {
  const columns = element("colgroup", {}, Array.from({ length: 4 }, () => element("col", {})));
  return element("div", {},
    element("h2", {}, title, source && element("span", {}, "as in " + source)),
    images && element("div", { className: "images" }, images.map(drawImage)),
    element("table", { className: "diff", ariaLabel: title + ", before and after" }, columns, rows.map(drawRow)),
  );
}

function drawEntry({ ids, found, tags, text, panes = [] }, at) {
  const several = ids.length > 1;
  const heading = [
    element("b", {}, several ? countOf(ids.length, "probe") + " with the same edit" : ids[0]),
    ...tags.map((tag) => element("span", { className: tag === "exit" ? "tag exit" : "tag" }, tag)),
  ];
  const body = () => [
    several && batched("ids", found, BATCH, (id) => element("code", {}, id)),
    text && element("pre", {}, text),
    ...panes.map((pane) => drawPane(pane, several && ids[0])),
  ];
  return card(heading, body, at < OPEN_AT_FIRST);
}

function drawMetric({ id, base, now, change, trend }) {
  return element("p", { className: "card metric" },
    element("code", {}, id),
    element("b", {}, base + " → " + now),
    element("span", { className: trend }, change + " " + trend),
  );
}

function search(query) {
  const entries = data.entries
    .map((entry) => ({ ...entry, found: entry.ids.filter((id) => id.toLowerCase().includes(query)) }))
    .filter(({ found }) => found.length > 0);
  if (entries.length === 0) return ["No id matches", ""];
  const ids = new Set(entries.flatMap(({ found }) => found));
  return [countOf(ids.size, "id") + " in " + countOf(entries.length, "group"), batched("", entries, BATCH, drawEntry)];
}

const notice = (text) => element("p", { className: "notice" }, text);
if (data.metrics.length > 0) main.append(batched("metrics", data.metrics, BATCH, drawMetric));
if (data.cut > 0) main.append(notice("To keep this page small, the details of the last " + countOf(data.cut, "group") + " were cut."));
main.append(data.entries.length > 0 ? filtered("Filter by id", search) : notice("No output to review."));
`;
