import { isUtf8 } from "node:buffer";
import { inert, spelledOut } from "../text/inert.js";
import { diffWithoutLimit } from "./sequences.js";

const CONTEXT = 2;
const LEAD_IN = 40;
const HEX_ROW_BYTES = 16;
const NO_NEWLINE = "\\ no newline at the end";

export interface Extent {
  /** Diffing is quadratic in unlike lines, so only this many are compared, from the first difference on. */
  window: number;
  rows: number;
  /** The most removed or added lines shown in a row. */
  run: number;
  width: number;
}

export const A_SCREENFUL: Extent = { window: 120, rows: 20, run: 6, width: 120 };
export const IN_FULL: Extent = { window: 3000, rows: Infinity, run: Infinity, width: 20_000 };

interface Block {
  kept: string[];
  removed: string[];
  added: string[];
}

/** A bounded diff of two unequal texts, from their first differing line. */
export function textDiff(label: string, before: string, after: string, extent: Extent): string[] {
  const start = lineStart(before, firstDifference(before, after));
  const lineNumber = countLines(before, start) + 1;
  const [old, now] = [windowOf(before, start, extent.window), windowOf(after, start, extent.window)];

  const rows = [`@@ ${inert(label)}, line ${lineNumber} @@`];
  for (const line of linesBefore(before, start)) rows.push(...row(" ", line, extent));
  const blocks = blocksOf(old.lines, now.lines);
  let cut = before.slice(old.end) !== after.slice(now.end);
  // Lines gained or lost shift one window against the other, so that its last lines only seem changed.
  const last = blocks.at(-1);
  if (cut && last && blocks.length > 1 && last.kept.length === 0) {
    blocks.pop();
    cut = last.removed.join("") + before.slice(old.end) !== last.added.join("") + after.slice(now.end);
  }
  for (const [index, { removed, added, kept }] of blocks.entries()) {
    if (rows.length >= extent.rows) {
      cut = true;
      break;
    }
    rows.push(...run("-", removed, added, old.whole, extent), ...run("+", added, removed, now.whole, extent));
    const bridged = index < blocks.length - 1 && kept.length <= 2 * CONTEXT;
    for (const line of bridged ? kept : kept.slice(0, CONTEXT)) rows.push(...row(" ", line, extent));
    if (!bridged && index < blocks.length - 1) rows.push("  …");
  }
  // Where neither side ends in a newline, as with most values, that is not what changed.
  const shown = before.endsWith("\n") || after.endsWith("\n") ? rows : rows.filter((row) => row !== NO_NEWLINE);
  return cut ? [...shown, "… and more differences below"] : shown;
}

export function firstDifference(a: ArrayLike<unknown>, b: ArrayLike<unknown>): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return index;
}

function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

function countLines(text: string, end: number): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

function linesBefore(text: string, end: number): string[] {
  let start = end;
  for (let count = 0; count < CONTEXT && start > 0; count++) start = lineStart(text, start - 1);
  return windowOf(text.slice(start, end), 0, CONTEXT).lines;
}

/** Lines keep their newline, so that a missing final one is a difference like any other. */
function windowOf(text: string, start: number, most: number): { lines: string[]; end: number; whole: boolean } {
  const lines: string[] = [];
  let end = start;
  while (end < text.length && lines.length < most) {
    const next = text.indexOf("\n", end) + 1 || text.length;
    lines.push(text.slice(end, next));
    end = next;
  }
  return { lines, end, whole: end === text.length };
}

/** Each block is a change, and the unchanged lines after it. */
function blocksOf(before: string[], after: string[]): Block[] {
  const blocks: Block[] = [];
  for (const segment of diffWithoutLimit(before, after)) {
    const last = blocks.at(-1);
    if ("removed" in segment) blocks.push({ ...segment, kept: [] });
    else if (last) last.kept = segment.same;
    else blocks.push({ removed: [], added: [], kept: segment.same });
  }
  return blocks;
}

function run(
  sign: "-" | "+",
  lines: readonly string[],
  opposite: readonly string[],
  counted: boolean,
  extent: Extent,
): string[] {
  const shown = lines.length > extent.run + 1 ? lines.slice(0, extent.run) : lines;
  const rows = shown.flatMap((line, index) => row(sign, line, extent, opposite[index]));
  const hidden = lines.length - shown.length;
  return hidden > 0 ? [...rows, `${sign} … ${counted ? "" : "at least "}${hidden} more lines`] : rows;
}

function row(sign: string, line: string, { width }: Extent, opposite?: string): string[] {
  const text = line.endsWith("\n") ? line.slice(0, -1) : line;
  const column = opposite === undefined ? 0 : firstDifference(line, opposite);
  const from = text.length > width && column > width - LEAD_IN ? column - LEAD_IN : 0;
  let shown = inert(text.slice(from, from + width));
  // Two spellings of one accented letter look the same.
  if (opposite !== undefined && line.normalize() === opposite.normalize()) shown = spelledOut(shown);
  if (from + width < text.length) shown += "…";
  else if (sign !== " ") shown = shown.replace(/ +$/, (spaces) => "·".repeat(spaces.length));
  const rows = [`${sign} ${from > 0 ? "…" : ""}${shown}`.trimEnd()];
  return line.endsWith("\n") || sign === " " ? rows : [...rows, NO_NEWLINE];
}

export function isText(bytes: Buffer): boolean {
  return isUtf8(bytes) && !bytes.includes(0);
}

/** Where two byte strings first differ, in hex. */
export function hexDiff(label: string, before: Buffer, after: Buffer): string[] {
  const offset = firstDifference(before, after);
  const start = Math.max(0, offset - HEX_ROW_BYTES / 4);
  const row = (sign: string, bytes: Buffer): string => {
    const hex = bytes.toString("hex", start, start + HEX_ROW_BYTES).replace(/..(?!$)/g, "$& ");
    return `${sign} ${start.toString(16).padStart(8, "0")}  ${hex || "(nothing)"}`;
  };
  const sizes = before.length === after.length ? "" : `, ${before.length} to ${after.length} bytes`;
  return [
    `@@ ${inert(label)}, binary, offset ${offset} (0x${offset.toString(16)})${sizes} @@`,
    row("-", before),
    row("+", after),
  ];
}
