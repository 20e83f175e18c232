import type { DiffRow, DiffSide, Pane } from "../page/data.js";
import { element } from "./dom.js";
import { drawImage } from "./image.js";
import { batchedList } from "./on-demand.js";

/** A line number and a text, for each side. */
const COLUMNS = 4;

/** `probe` says whose output this is, where a group has several. */
export function drawPane({ title, images, rows }: Pane, probe?: string): HTMLElement {
  const columns = Array.from({ length: COLUMNS }, () => element("col", {}));
  const table = element(
    "table",
    { className: "diff", ariaLabel: `${title}, before and after` },
    element("colgroup", {}, columns),
  );
  return element(
    "div",
    {},
    element("h2", {}, title, probe && element("span", {}, probe)),
    images && element("div", { className: "images" }, images.map(drawImage)),
    batchedList(rows, drawRow, { size: 1000, into: table }),
  );
}

function drawRow(row: DiffRow): HTMLElement {
  if (typeof row === "string") return element("tr", {}, element("td", { className: "gap", colSpan: COLUMNS }, row));
  const before = drawCells(row.before, row.same ? "" : "removed", "del");
  const after = drawCells(row.after, row.same ? "" : "added", "ins");
  return element("tr", { className: row.same ? "unchanged" : "" }, before, after);
}

function drawCells(side: DiffSide | undefined, className: string, mark: "del" | "ins"): HTMLElement[] {
  const look = side ? className : "absent";
  const spans = side?.spans.map(([text, marked]) => (marked ? element(mark, {}, text) : text));
  return [
    element("td", { className: `line ${look}` }, String(side?.line ?? "")),
    element("td", { className: `text ${look}` }, spans),
  ];
}
