import { firstDifference } from "../../diff/contents.js";
import { diffSequences, wordsOf } from "../../diff/sequences.js";
import { inert, spelledOut } from "../../text/inert.js";
import type { DiffSpan } from "../page/data.js";

const WIDEST = 2000;
const LEAD_IN = 200;

export function plainSpans(line: string): DiffSpan[] {
  return [[readable(line.slice(0, WIDEST))], ...cutAfter(line, WIDEST)];
}

/** Two unequal lines, with the words that differ marked. Long lines are shown from near their first difference. */
export function markedSpans(before: string, after: string): [DiffSpan[], DiffSpan[]] {
  const long = Math.max(before.length, after.length) > WIDEST;
  const from = long ? Math.max(0, firstDifference(before, after) - LEAD_IN) : 0;
  const words = (line: string): string[] => wordsOf(line.slice(from, from + WIDEST));
  const segments = diffSequences(words(before), words(after));
  const lookAlike = before.normalize() === after.normalize();
  const spansOf = (line: string, side: "removed" | "added"): DiffSpan[] => {
    const spans = segments.map((segment): DiffSpan => {
      if ("same" in segment) return [readable(segment.same.join(""))];
      return [visible(segment[side].join(""), lookAlike), true];
    });
    if (from > 0) spans.unshift([`[${from} characters cut] … `]);
    return [...spans.filter(([text]) => text !== ""), ...cutAfter(line, from + WIDEST)];
  };
  return [spansOf(before, "removed"), spansOf(after, "added")];
}

function cutAfter(line: string, end: number): DiffSpan[] {
  return line.length > end ? [[` … [${line.length - end} characters cut]`]] : [];
}

function readable(text: string): string {
  return text.replace(/\n$/, "").split("\t").map(inert).join("\t");
}

/** A change may be only blanks, or another spelling of the same accented letter. */
function visible(text: string, lookAlike: boolean): string {
  const shown = inert(text).replace(/^ +$/, (spaces) => "·".repeat(spaces.length));
  return lookAlike ? spelledOut(shown) : shown;
}
