import { inert } from "../text/inert.js";
import { countOf } from "../text/phrases.js";
import { type Content, type Difference, differences, type Observation } from "../verdict/observation.js";
import { hexDiff, isText } from "./bytes.js";
import { firstDifference, textDiff } from "./lines.js";

/** Finds the bytes behind a hash. For large content it may give only their beginning. */
export type BytesOf = (hash: string) => Buffer | undefined;

const MOST_ROWS = 30;
const NOTHING = Buffer.alloc(0);

/** How two observations differ, in a screenful. Every line is safe to print. */
export function diffObservations(before: Observation, after: Observation, bytesOf: BytesOf): string {
  const rows: string[] = [];
  const found = differences(before, after);
  for (const [index, difference] of found.entries()) {
    if (rows.length >= MOST_ROWS) {
      rows.push(`… and ${countOf(found.length - index, "more changed output")}`);
      break;
    }
    rows.push(...rowsOf(difference, bytesOf));
  }
  return rows.join("\n");
}

function rowsOf(difference: Difference, bytesOf: BytesOf): string[] {
  if (difference.channel === "exit") {
    const { before, after } = difference;
    return [
      "@@ exit code @@",
      ...(before === undefined ? [] : [`- ${before}`]),
      ...(after === undefined ? [] : [`+ ${after}`]),
    ];
  }
  const { before, after } = difference;
  const label = before && after ? difference.label : `${difference.label} (${before ? "removed" : "added"})`;
  if (before && after && before.form !== after.form) {
    const forms = [`@@ ${inert(label)}, kind @@`, `- ${before.form ?? "file"}`, `+ ${after.form ?? "file"}`];
    if (before.hash === after.hash) return forms;
    return [...forms, ...rowsOf({ ...difference, after: { ...after, form: before.form } }, bytesOf)];
  }
  const [old, now] = [before ? bytesOf(before.hash) : NOTHING, after ? bytesOf(after.hash) : NOTHING];
  if (!old || !now) return hashesOnly(label, before, after);
  if (old.length + now.length === 0) return [`@@ ${inert(label)}, empty @@`];

  const [oldPart, nowPart] = [comparable(old, before), comparable(now, after)];
  const offset = firstDifference(oldPart, nowPart);
  const beyondKept = (before?.large && offset >= oldPart.length) || (after?.large && offset >= nowPart.length);
  if (beyondKept) return hashesOnly(label, before, after);
  if (!isText(oldPart) || !isText(nowPart)) return hexDiff(label, old, now);
  return textDiff(label, oldPart.toString(), nowPart.toString());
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
