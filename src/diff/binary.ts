import { NOT_MINIMAL } from "./contents.js";
import { diffLines, firstDifference } from "./pieces.js";

const ROW_BYTES = 16;

/** Where two byte strings first differ, in hex, and whether they differ after that too. */
export function hexDiff(label: string, before: Buffer, after: Buffer): string[] {
  const offset = firstDifference(before, after);
  const start = Math.max(0, offset - ROW_BYTES / 4);
  const end = start + ROW_BYTES;
  const rest = before.subarray(end).equals(after.subarray(end)) ? [] : ["… and the bytes after these differ too"];
  const sizes = before.length === after.length ? "" : `, ${before.length} to ${after.length} bytes`;
  return [heading(label, offset, sizes), row("-", before, start, end), row("+", after, start, end), ...rest];
}

/** Every stretch of bytes that differs. The two sides are aligned at their newline bytes. */
export function fullHexDiff(label: string, before: Buffer, after: Buffer): string[] {
  const { old, now, changes, minimal } = diffLines(before.toString("latin1"), after.toString("latin1"));
  const rows = changes.flatMap(({ oldStart, oldEnd, newStart, newEnd }) => {
    const [was, is] = [old.slice(oldStart, oldEnd), now.slice(newStart, newEnd)];
    const head = firstDifference(was, is);
    let tail = 0;
    while (head + tail < Math.min(was.length, is.length) && was.at(-1 - tail) === is.at(-1 - tail)) tail++;
    return [
      heading(label, old.offset(oldStart) + head),
      ...rowsOf("-", before, old.offset(oldStart) + head, old.offset(oldEnd) - tail),
      ...rowsOf("+", after, now.offset(newStart) + head, now.offset(newEnd) - tail),
    ];
  });
  return minimal ? rows : [...rows, `\\ ${NOT_MINIMAL}`];
}

function heading(label: string, offset: number, sizes = ""): string {
  return `@@ ${label}, binary, offset ${offset} (0x${offset.toString(16)})${sizes} @@`;
}

function* rowsOf(sign: string, bytes: Buffer, start: number, end: number): Generator<string> {
  for (let at = start; at < end; at += ROW_BYTES) yield row(sign, bytes, at, Math.min(end, at + ROW_BYTES));
}

function row(sign: string, bytes: Buffer, start: number, end: number): string {
  const hex = bytes.toString("hex", start, end).replace(/..(?!$)/g, "$& ");
  return `${sign} ${start.toString(16).padStart(8, "0")}  ${hex || "(nothing)"}`;
}
