// A cause on a terminal: the edit to the source, what it does to the smallest inputs, and the two ways on.

import { type FuzzDifference, titleOf } from "../../src/reply/fuzz.js";
import { inert } from "../../src/text/inert.js";
import { clip, countOf, listOf } from "../../src/text/phrases.js";
import { diffLines } from "./outcome.js";
import { bold, dim } from "./paint.js";

const MOST_DIFFERENCES = 5;
const MOST_LINES = 5;
/** A last line of context that only opens the next value would look cut off. */
const OPENING_AT_END = /\n {2}.*[[{]$/;

export function causeLines(
  differences: readonly [FuzzDifference, ...FuzzDifference[]],
  labelOf: (difference: FuzzDifference) => string,
): string[] {
  const [{ id, at = [], edit = "" }] = differences;
  const more = differences.length - MOST_DIFFERENCES;
  const shown = differences.slice(0, MOST_DIFFERENCES).flatMap((each) => ["", ...differenceLines(each, labelOf(each))]);
  return [
    bold(inert(listOf(at, MOST_LINES))),
    ...(edit ? diffLines(edit) : []),
    ...[...shown, ...(more > 0 ? [dim(`… and ${countOf(more, "more difference")}; --json lists them`)] : [])].map(
      (line) => line && `  ${line}`,
    ),
    "",
    dim(`  Undo this edit, or accept it with --accept ${id}`),
    "",
  ];
}

export function differenceLines(difference: FuzzDifference, label: string): string[] {
  const { observed, other_tests: others = 0, diff } = difference;
  // A callback may take several lines.
  const [first = "", ...rest] = clip(titleOf(difference), 2000).replaceAll("\t", "  ").split("\n");
  return [
    label + bold(inert(first)),
    ...rest.map((row) => `  ${bold(inert(row))}`),
    ...(observed ? [dim(`in ${inert(clip(observed, 300))}`)] : []),
    ...diffLines(diff.replace(OPENING_AT_END, "")),
    ...(others > 0 ? [dim(`and in ${countOf(others, "other test")}`)] : []),
  ];
}
