import { extname } from "node:path";
import { hexDiff } from "../../diff/binary.js";
import { textOf } from "../../diff/decoding.js";
import { type BytesOf, bytesOfContent } from "../../diff/edits.js";
import { foldFiles, nameOf } from "../../diff/observations.js";
import { type Content, type Difference, differences, formOf, type Observation } from "../../model/observation.js";
import { visible } from "../../text/inert.js";
import { countOf, listOf } from "../../text/phrases.js";
import type { Pane } from "../page/data.js";
import { factRow, sideBySide, type TextLimits } from "./rows.js";

interface Limits extends TextLimits {
  panes: number;
  /** Whether files with the same edit share one pane. */
  fold: boolean;
}

const AT_FIRST: Limits = { panes: 12, fold: true, rows: 200, width: 2000 };
export const OPENED: Limits = { panes: 1000, fold: false, rows: 20_000, width: 300_000 };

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

export function panesOf(before: Observation, after: Observation, bytesOf: BytesOf, limits = AT_FIRST): Pane[] {
  const found = differences(before, after);
  const folded = limits.fold ? foldFiles(found, bytesOf) : found.map((each): [Difference] => [each]);
  const panes = folded.slice(0, limits.panes).map(([first, ...alike]) => {
    const pane = paneOf(first, bytesOf, limits);
    if (alike.length === 0) return pane;
    const others = `The same edit in ${countOf(alike.length, "more file")}: ${namesOf(alike)}`;
    return { ...pane, rows: [...pane.rows, others], cut: true };
  });
  const rest = folded.slice(limits.panes).flat();
  if (rest.length > 0)
    panes.push({ title: `Cut: ${countOf(rest.length, "more output")}`, rows: [namesOf(rest)], cut: true });
  return panes;
}

function namesOf(found: readonly Difference[]): string {
  return listOf(found.map(nameOf), 10);
}

function paneOf(difference: Difference, bytesOf: BytesOf, limits: TextLimits): Pane {
  if (difference.channel === "exit")
    return { title: "exit code", rows: [factRow(difference.before, difference.after)] };
  const { label, before, after } = difference;
  const title = nameOf(difference);
  const kinds = before && after && formOf(before) !== formOf(after) ? [factRow(kindOf(before), kindOf(after))] : [];
  const [old, now] = [before, after].map((content) => (content ? bytesOfContent(content, bytesOf) : Buffer.alloc(0)));
  const hashes = factRow(before?.hash, after?.hash);
  if (before?.large || after?.large) {
    const again = before?.large ? "record the old output again" : "run or record the probe again";
    return {
      title,
      rows: [...kinds, hashes, `Too large to show, since it was not kept: raise [vise] keep, then ${again}`],
    };
  }
  if (!old || !now) return { title, rows: [...kinds, hashes, "Its blob is lost"] };

  const content = contentDiff(old, now, limits);
  const pane = { ...content, title, rows: [...kinds, ...content.rows] };
  const type = IMAGE_TYPES[extname(label).toLowerCase()];
  if (!type) return pane;
  if (Math.max(old.length, now.length) > LARGEST_IMAGE)
    return { ...pane, rows: [...pane.rows, "Not drawn: over 1 MiB"] };
  const images = [old, now].map((bytes) => (bytes.length > 0 ? `data:${type};base64,${bytes.toString("base64")}` : ""));
  return { ...pane, images };
}

function kindOf({ form = "file" }: Content): string {
  return visible(`kind: ${form}`);
}

function contentDiff(old: Buffer, now: Buffer, limits: TextLimits): Pick<Pane, "rows" | "cut"> {
  if (old.equals(now)) return { rows: [old.length === 0 ? "Empty" : "The bytes are the same"] };
  const [before, after] = [textOf(old), textOf(now)];
  if (before !== undefined && after !== undefined) return sideBySide(before, after, limits);
  const [where = "", was = "", is = "", ...rest] = hexDiff("First difference", old, now);
  return { rows: [where.replace(/^@@ | @@$/g, ""), factRow(was.slice("- ".length), is.slice("+ ".length)), ...rest] };
}
