import { type Content, type Difference, differences, type Observation } from "../model/observation.js";
import { inert } from "../text/inert.js";
import { countOf, listOf } from "../text/phrases.js";
import { append } from "../util/lists.js";
import { A_SCREENFUL, type Extent, firstDifference, hexDiff, isText, textDiff } from "./contents.js";
import { type BytesOf, editOf } from "./edits.js";

const NOTHING = Buffer.alloc(0);

/** How two observations differ, in a screenful. Every line is safe to print. */
export function diffObservations(
  before: Observation,
  after: Observation,
  bytesOf: BytesOf,
  extent = A_SCREENFUL,
): string {
  const rows: string[] = [];
  const folded = foldFiles(differences(before, after), bytesOf);
  for (const [index, [first, ...alike]] of folded.entries()) {
    if (rows.length >= 1.5 * extent.rows) {
      const rest = folded.slice(index).flatMap((each) => each.map(nameOf));
      rows.push(inert(`… and ${countOf(rest.length, "more changed output")}: ${listOf(rest, 5)}`));
      break;
    }
    rows.push(...rowsOf(first, bytesOf, extent));
    const others = listOf(alike.map(nameOf), extent.run);
    if (alike.length > 0) rows.push(inert(`… and the same in ${countOf(alike.length, "more file")}: ${others}`));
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

function nameOf({ label, before, after }: Difference): string {
  return before !== undefined && after !== undefined
    ? label
    : `${label} (${before === undefined ? "added" : "removed"})`;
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
  if (before && after && before.form !== after.form) {
    const forms = [`@@ ${inert(label)}, kind @@`, `- ${before.form ?? "file"}`, `+ ${after.form ?? "file"}`];
    if (before.hash === after.hash) return forms;
    return [...forms, ...rowsOf({ ...difference, after: { ...after, form: before.form } }, bytesOf, extent)];
  }
  const [old, now] = [before ? bytesOf(before.hash) : NOTHING, after ? bytesOf(after.hash) : NOTHING];
  if (!old || !now) return hashesOnly(label, before, after);
  if (old.length + now.length === 0) return [`@@ ${inert(label)}, empty @@`];

  const [oldPart, nowPart] = [comparable(old, before), comparable(now, after)];
  const offset = firstDifference(oldPart, nowPart);
  const beyondKept = (before?.large && offset >= oldPart.length) || (after?.large && offset >= nowPart.length);
  if (beyondKept) return hashesOnly(label, before, after);
  if (!isText(oldPart) || !isText(nowPart)) return hexDiff(label, old, now);
  return textDiff(label, oldPart.toString(), nowPart.toString(), extent);
}

/** The kept beginning of large content may end in the middle of a character. */
function comparable(bytes: Buffer, content: Content | undefined): Buffer {
  if (!content?.large) return bytes;
  return [0, 1, 2, 3].map((cut) => bytes.subarray(0, bytes.length - cut)).find(isText) ?? bytes;
}

function hashesOnly(label: string, before: Content | undefined, after: Content | undefined): string[] {
  const why = before?.large || after?.large ? "too large to show; raise [vise] keep to see a diff" : "its blob is lost";
  const row = (sign: string, content?: Content): string[] =>
    content ? [`${sign} ${content.hash}${content.size === undefined ? "" : ` (${content.size} bytes)`}`] : [];
  return [`@@ ${inert(label)}, ${why} @@`, ...row("-", before), ...row("+", after)];
}
