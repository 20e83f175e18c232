import { isUtf8 } from "node:buffer";
import { inert } from "../text/inert.js";
import { firstDifference } from "./lines.js";

const ROW = 16;

export function isText(bytes: Buffer): boolean {
  return isUtf8(bytes) && !bytes.includes(0);
}

/** Where two byte strings first differ, in hex. */
export function hexDiff(label: string, before: Buffer, after: Buffer): string[] {
  const offset = firstDifference(before, after);
  const start = Math.max(0, offset - ROW / 4);
  const row = (sign: string, bytes: Buffer): string => {
    const hex = bytes.toString("hex", start, start + ROW).replace(/..(?!$)/g, "$& ");
    return `${sign} ${start.toString(16).padStart(8, "0")}  ${hex || "(nothing)"}`;
  };
  const sizes = before.length === after.length ? "" : `, ${before.length} to ${after.length} bytes`;
  return [
    `@@ ${inert(label)}, binary, offset ${offset} (0x${offset.toString(16)})${sizes} @@`,
    row("-", before),
    row("+", after),
  ];
}
