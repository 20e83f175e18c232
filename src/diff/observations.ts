import { isUtf8 } from "node:buffer";
import { type Content, type Difference, differences, formOf, type Observation } from "../model/observation.js";
import { countOf, listOf } from "../text/phrases.js";
import { append } from "../util/lists.js";
import { fullHexDiff, hexDiff } from "./binary.js";
import { A_SCREENFUL, type Extent, IN_FULL, textDiff } from "./contents.js";
import { textOf } from "./decoding.js";
import { type BytesOf, bytesOfContent, editOf } from "./edits.js";
import { escaped } from "./escapes.js";
import { firstDifference } from "./pieces.js";

const NOTHING = Buffer.alloc(0);

/** How two observations differ, in a screenful or `IN_FULL`. Every line is safe to print. */
export function diffObservations(
  before: Observation,
  after: Observation,
  bytesOf: BytesOf,
  extent = A_SCREENFUL,
): string {
  const rows: string[] = [];
  const found = differences(before, after);
  const folded = extent === IN_FULL ? found.map((each): [Difference] => [each]) : foldFiles(found, bytesOf);
  for (const [index, [first, ...alike]] of folded.entries()) {
    if (rows.length >= 1.5 * extent.rows) {
      const rest = folded.slice(index).flatMap((each) => each.map(nameOf));
      rows.push(`… and ${countOf(rest.length, "more changed output")}: ${listOf(rest, 5)}`);
      break;
    }
    // One long diff must leave room for the outputs after it.
    const share = index < folded.length - 1 ? { ...extent, rows: extent.rows / 2 } : extent;
    for (const row of rowsOf(first, bytesOf, share)) rows.push(row);
    const others = listOf(alike.map(nameOf), extent.run);
    if (alike.length > 0) rows.push(`… and the same in ${countOf(alike.length, "more file")}: ${others}`);
  }
  return rows.join("\n");
}

/** Files with the same edit share one diff. The rarest edit comes first, or the common one would bury it. */
export function foldFiles(found: readonly Difference[], bytesOf: BytesOf): [Difference, ...Difference[]][] {
  const several = found.filter(({ channel }) => channel === "files").length > 1;
  const folded = new Map<string, [Difference, ...Difference[]]>();
  for (const difference of found) {
    const key = several && difference.channel === "files" ? editOf(difference, bytesOf) : difference.channel;
    append(folded, key, difference);
  }
  const bothFiles = (a: Difference, b: Difference): boolean => a.channel === "files" && b.channel === "files";
  return [...folded.values()].sort((a, b) => (bothFiles(a[0], b[0]) ? a.length - b.length : 0));
}

export function nameOf({ label, before, after }: Difference): string {
  if (before !== undefined && after !== undefined) return escaped(label);
  return `${escaped(label)} (${before === undefined ? "added" : "removed"})`;
}

function rowsOf(difference: Difference, bytesOf: BytesOf, extent: Extent): string[] {
  if (difference.channel === "exit") {
    const { before, after } = difference;
    return [
      "@@ exit code @@",
      ...(before === undefined ? [] : [`- ${before}`]),
      ...(after === undefined ? [] : [`+ ${after}`]),
    ];
  }
  const { before, after } = difference;
  const label = nameOf(difference);
  if (before && after && formOf(before) !== formOf(after)) {
    const forms = [`@@ ${label}, kind @@`, `- ${before.form ?? "file"}`, `+ ${after.form ?? "file"}`];
    if (before.hash === after.hash) return forms;
    return [...forms, ...rowsOf({ ...difference, after: { ...after, form: before.form } }, bytesOf, extent)];
  }
  const [old, now] = [before, after].map((content) => (content ? bytesOfContent(content, bytesOf) : NOTHING));
  if (!old || !now) return hashesOnly(label, before, after);
  if (old.length + now.length === 0) return [`@@ ${label}, empty @@`];

  const [oldPart, nowPart] = [comparable(old, before), comparable(now, after)];
  const offset = firstDifference(oldPart, nowPart);
  const beyondKept = (before?.large && offset >= oldPart.length) || (after?.large && offset >= nowPart.length);
  if (beyondKept) return hashesOnly(label, before, after);
  const partial = Boolean(before?.large || after?.large);
  const unknown = partial ? ["… the rest was not kept, and may differ too; raise [vise] keep to see it"] : [];
  const [was, is] = [textOf(oldPart), textOf(nowPart)];
  if (was !== undefined && is !== undefined) return [...textDiff(label, was, is, extent, partial), ...unknown];
  return [...(extent === IN_FULL ? fullHexDiff : hexDiff)(label, old, now), ...unknown];
}

/** The kept beginning of large content may end in the middle of a character. */
function comparable(bytes: Buffer, content: Content | undefined): Buffer {
  if (!content?.large) return bytes;
  return [0, 1, 2, 3].map((cut) => bytes.subarray(0, bytes.length - cut)).find((part) => isUtf8(part)) ?? bytes;
}

function hashesOnly(label: string, before: Content | undefined, after: Content | undefined): string[] {
  const why = before?.large || after?.large ? "too large to show; raise [vise] keep to see a diff" : "its blob is lost";
  const row = (sign: string, content?: Content): string[] =>
    content ? [`${sign} ${content.hash}${content.size === undefined ? "" : ` (${content.size} bytes)`}`] : [];
  return [`@@ ${label}, ${why} @@`, ...row("-", before), ...row("+", after)];
}
