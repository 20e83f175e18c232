import type { Decision, ReviewItem } from "../../src/actions/review/items.js";
import { inert } from "../../src/text/inert.js";
import { countOf, listOf } from "../../src/text/phrases.js";
import { diffLines } from "../render/outcome.js";
import { bold, dim, green, red, yellow } from "../render/paint.js";

export interface View {
  item: ReviewItem;
  index: number;
  decisions: readonly (Decision | undefined)[];
  /** The lines of the diff, and the first one on the screen. */
  body: readonly string[];
  top: number;
  whole: boolean;
}

export interface Size {
  columns: number;
  rows: number;
}

const MARKS = { accepted: green("●"), rejected: red("●"), skipped: yellow("●") };
const CHROME_ROWS = 7;

export function bodyHeight({ rows }: Size): number {
  return Math.max(3, rows - CHROME_ROWS);
}

/** Long lines wrap rather than clip: their end may be the very change that is being accepted. */
export function bodyOf(text: string, { columns }: Size): string[] {
  return text.split("\n").flatMap((line) => {
    // The arrow tells one line that wraps from two lines.
    const sign = `${/^[-+] /.test(line) ? line.charAt(0) : " "}↪`;
    const characters = [...line];
    const rows = [characters.slice(0, columns).join("")];
    const width = Math.max(1, columns - 2);
    for (let at = columns; at < characters.length; at += width)
      rows.push(sign + characters.slice(at, at + width).join(""));
    return rows;
  });
}

export function screenLines({ item, index, decisions, body, top, whole }: View, size: Size): string[] {
  const fit = (text: string): string =>
    [...text].length > size.columns ? `${[...text].slice(0, size.columns - 1).join("")}…` : text;
  const shown = body.slice(top, top + bodyHeight(size));
  const below = body.length - top - shown.length;
  const dots =
    decisions.length > 30
      ? ""
      : decisions.map((decision, at) => (at === index ? bold("◆") : decision ? MARKS[decision] : dim("○"))).join("");
  const rule = (note: string): string => dim(note.padStart(note.length + 2, "─").padEnd(size.columns, "─"));
  const key = (letter: string, meaning: string, paint = bold): string => `${paint(letter)} ${meaning}`;
  return [
    `${bold(`Reviewing ${index + 1} of ${decisions.length}`)}  ${dots}`,
    fit(item.ids.length > 1 ? `${item.summary}, the same in ${countOf(item.ids.length, "probe")}` : item.summary),
    dim(fit(inert(listOf(item.ids, 4)))),
    rule(top > 0 ? ` ${top} above ` : ""),
    ...diffLines(shown.join("\n")),
    rule(below > 0 ? ` ${below} more below: ↓ or space ` : ""),
    [
      key("a", "accept", green),
      key("r", "reject", red),
      key("s", "skip", yellow),
      key("v", whole ? "see less" : "see all"),
      key("b", "back"),
      key("q", "quit"),
    ].join("   "),
    dim(fit("Nothing is written before the last decision. Quitting writes nothing.")),
  ];
}
