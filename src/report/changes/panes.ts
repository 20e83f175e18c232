import { extname } from "node:path";
import { hexDiff } from "../../diff/binary.js";
import { textOf } from "../../diff/decoding.js";
import { type BytesOf, bytesOfContent } from "../../diff/edits.js";
import { foldFiles, nameOf } from "../../diff/observations.js";
import { type Content, type Difference, differences, formOf, type Observation } from "../../model/observation.js";
import { inert } from "../../text/inert.js";
import { countOf, listOf } from "../../text/phrases.js";
import type { DiffRow, Pane } from "../page/data.js";
import { factRow, sideBySide } from "./rows.js";

const MOST_PANES = 12;
const LARGEST_IMAGE = 1024 * 1024;
const IMAGE_TYPES: Readonly<Record<string, string>> = {
  ".avif": "image/avif",
  ".gif": "image/gif",
  ".jpeg": "image/jpeg",
  ".jpg": "image/jpeg",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".webp": "image/webp",
};

export function panesOf(before: Observation, after: Observation, bytesOf: BytesOf): Pane[] {
  const folded = foldFiles(differences(before, after), bytesOf);
  const panes = folded.slice(0, MOST_PANES).map(([first, ...alike]) => {
    const pane = paneOf(first, bytesOf);
    if (alike.length > 0) pane.rows.push(`The same edit in ${countOf(alike.length, "more file")}: ${namesOf(alike)}`);
    return pane;
  });
  const rest = folded.slice(MOST_PANES).flat();
  if (rest.length > 0) panes.push({ title: `Cut: ${countOf(rest.length, "more output")}`, rows: [namesOf(rest)] });
  return panes;
}

function namesOf(found: readonly Difference[]): string {
  return listOf(found.map(nameOf), 10);
}

function paneOf(difference: Difference, bytesOf: BytesOf): Pane {
  if (difference.channel === "exit")
    return { title: "exit code", rows: [factRow(difference.before, difference.after)] };
  const { label, before, after } = difference;
  const title = nameOf(difference);
  const kinds = before && after && formOf(before) !== formOf(after) ? [factRow(kindOf(before), kindOf(after))] : [];
  const [old, now] = [before, after].map((content) => (content ? bytesOfContent(content, bytesOf) : Buffer.alloc(0)));
  const hashes = factRow(before?.hash, after?.hash);
  if (before?.large || after?.large)
    return { title, rows: [...kinds, hashes, "Too large to show: raise [vise] keep to see a diff"] };
  if (!old || !now) return { title, rows: [...kinds, hashes, "Its blob is lost"] };

  const rows = [...kinds, ...contentRows(old, now)];
  const type = IMAGE_TYPES[extname(label).toLowerCase()];
  if (!type) return { title, rows };
  if (Math.max(old.length, now.length) > LARGEST_IMAGE) return { title, rows: [...rows, "Not drawn: over 1 MiB"] };
  const images = [old, now].map((bytes) => (bytes.length > 0 ? `data:${type};base64,${bytes.toString("base64")}` : ""));
  return { title, images, rows };
}

function kindOf({ form = "file" }: Content): string {
  return inert(`kind: ${form}`);
}

function contentRows(old: Buffer, now: Buffer): DiffRow[] {
  if (old.equals(now)) return [old.length === 0 ? "Empty" : "The bytes are the same"];
  const [before, after] = [textOf(old), textOf(now)];
  if (before !== undefined && after !== undefined) return sideBySide(before, after);
  const [where = "", was = "", is = "", ...rest] = hexDiff("First difference", old, now);
  return [where.replace(/^@@ | @@$/g, ""), factRow(was.slice("- ".length), is.slice("+ ".length)), ...rest];
}
