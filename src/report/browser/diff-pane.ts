import type { DiffRow, DiffSide, Pane } from "../page/data.js";
import { type Child, element } from "./dom.js";
import { drawImages } from "./image.js";
import { batchedList } from "./on-demand.js";

/** A line number and a text, for each side. */
const COLUMNS = 4;
const RIGHT_TO_LEFT = /([\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc][\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200c]*)/;

/** `probe` says whose output this is, where a group has several. */
export function drawPane({ title, input, headings, images, rows }: Pane, probe?: string): HTMLElement {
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
    input && element("pre", { className: "input" }, input),
    images && drawImages(images),
    headings &&
      element(
        "div",
        { className: "sides" },
        headings.map((heading) => element("b", {}, heading)),
      ),
    batchedList(rows, drawRow, { size: 1000, into: table }),
  );
}

function drawRow(row: DiffRow): HTMLElement {
  if (typeof row === "string") return element("tr", {}, element("td", { className: "gap", colSpan: COLUMNS }, row));
  const inOrder = hasSameCharacters(row.before, row.after) && !row.same;
  const before = drawCells(row.before, row.same ? "" : "removed", "del", inOrder);
  const after = drawCells(row.after, row.same ? "" : "added", "ins", inOrder);
  return element("tr", { className: row.same ? "unchanged" : "" }, before, after);
}

/** Right-to-left words are reordered as they are drawn, which can make two such lines look alike. */
function hasSameCharacters(...sides: (DiffSide | undefined)[]): boolean {
  const [before, after] = sides.map((side) => [...(side?.spans ?? []).map(([text]) => text).join("")].sort().join(""));
  return before === after;
}

/** `inOrder` draws the words from left to right, in the order in which they are written. */
function drawCells(
  side: DiffSide | undefined,
  className: string,
  mark: "del" | "ins",
  inOrder: boolean,
): HTMLElement[] {
  const look = side ? className : "absent";
  const drawText = (text: string): Child[] =>
    inOrder ? text.split(RIGHT_TO_LEFT).map((part, at) => (at % 2 === 1 ? element("bdi", {}, part) : part)) : [text];
  const spans = side?.spans.flatMap(([text, marked]) => (marked ? element(mark, {}, drawText(text)) : drawText(text)));
  return [
    element("td", { className: `line ${look}` }, String(side?.line ?? "")),
    element("td", { className: `text ${look}` }, spans),
  ];
}
