import { diffSequences, linesOf } from "../../diff/sequences.js";
import { countOf } from "../../text/phrases.js";
import type { DiffRow, DiffSide } from "../page/data.js";
import { markedSpans, plainSpans } from "./spans.js";

type Line = { line: number; text: string } | undefined;
type Pair = [before: Line, after: Line];

const CONTEXT = 3;
const MOST_ROWS = 200;

export function sideBySide(before: string, after: string): DiffRow[] {
  const pairs = pairsOf(before, after);
  const changed = pairs.map(([was, is]) => was?.text !== is?.text);
  const rows: DiffRow[] = [];
  let skipped = 0;
  const noteSkipped = (): void => {
    if (skipped > 0) rows.push(countOf(skipped, "unchanged line"));
    skipped = 0;
  };
  for (const [at, pair] of pairs.entries()) {
    if (!changed.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1).includes(true)) {
      skipped++;
      continue;
    }
    if (rows.length >= MOST_ROWS) {
      const changes = changed.slice(at).filter(Boolean).length;
      return [...rows, `Cut here: ${countOf(pairs.length - at, "more line")}, ${changes} of them changed`];
    }
    noteSkipped();
    rows.push(rowOf(pair));
  }
  noteSkipped();
  return rows;
}

/** For what is no text, such as an exit code or a hash. */
export function factRow(before: string | number | undefined, after: string | number | undefined): DiffRow {
  const sideOf = (fact: typeof before): DiffSide | undefined =>
    fact === undefined ? undefined : { spans: [[String(fact), true]] };
  return { before: sideOf(before), after: sideOf(after) };
}

function pairsOf(before: string, after: string): Pair[] {
  const pairs: Pair[] = [];
  let [left, right] = [0, 0];
  for (const segment of diffSequences(linesOf(before), linesOf(after))) {
    const { removed, added } = "same" in segment ? { removed: segment.same, added: segment.same } : segment;
    for (let at = 0; at < Math.max(removed.length, added.length); at++) {
      const [was, is] = [removed[at], added[at]];
      pairs.push([was ? { line: ++left, text: was } : undefined, is ? { line: ++right, text: is } : undefined]);
    }
  }
  return pairs;
}

function rowOf([was, is]: Pair): DiffRow {
  const same = was?.text === is?.text;
  const marked = was && is && !same ? markedSpans(was.text, is.text) : undefined;
  return {
    before: was && { line: was.line, spans: marked?.[0] ?? plainSpans(was.text) },
    after: is && { line: is.line, spans: marked?.[1] ?? plainSpans(is.text) },
    same,
  };
}
