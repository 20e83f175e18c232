import type { DiffRow, DiffSide, Pane } from "../page/data.js";
import { element } from "./dom.js";

/** A line number and a text, for each side. */
const COLUMNS = 4;

/** `example` is the probe whose output stands for a whole group. */
export function drawPane({ title, images, rows }: Pane, example?: string): HTMLElement {
  const columns = Array.from({ length: COLUMNS }, () => element("col", {}));
  const table = element(
    "table",
    { className: "diff", ariaLabel: `${title}, before and after` },
    element("colgroup", {}, columns),
    rows.map(drawRow),
  );
  return element(
    "div",
    {},
    element("h2", {}, title, example && element("span", {}, `as in ${example}`)),
    images && element("div", { className: "images" }, images.map(drawImage)),
    table,
  );
}

function drawImage(src: string, position: number): HTMLElement {
  const alt = position === 0 ? "Before" : "After";
  return element("figure", {}, element("figcaption", {}, alt), src ? element("img", { src, alt }) : "No image");
}

function drawRow(row: DiffRow): HTMLElement {
  if (typeof row === "string") return element("tr", {}, element("td", { className: "gap", colSpan: COLUMNS }, row));
  const before = drawCells(row.before, row.same ? "" : "removed", "del");
  const after = drawCells(row.after, row.same ? "" : "added", "ins");
  return element("tr", {}, before, after);
}

function drawCells(side: DiffSide | undefined, className: string, mark: "del" | "ins"): HTMLElement[] {
  const look = side ? className : "absent";
  const spans = side?.spans.map(([text, marked]) => (marked ? element(mark, {}, text) : text));
  return [
    element("td", { className: `line ${look}` }, String(side?.line ?? "")),
    element("td", { className: `text ${look}` }, spans),
  ];
}
