// A test with some edits to its text. A language proposes the edits, and runs the result as one more test.

import type { Scenario } from "../../compare/trace.js";
import type { Random } from "../../search/random.js";
import { EDIT_COUNTS } from "../../search/weights.js";

/** Offsets are those of the test's file. */
export interface Edit {
  start: number;
  end: number;
  text: string;
  /** Completes "the test, with …", as in `40 for 50`. */
  told: string;
  /** Edits in the same place that are nearer to the test as written, the nearest first. */
  simpler?: readonly Edit[];
  /** It takes the place of the whole test, and of nearly all of the time that the test takes. */
  isWhole?: true;
  /** The test may show nothing of what this sets off, so the code that it reaches does not count as compared. */
  earnsNothing?: true;
  /** What has to change elsewhere with it. Several edits may ask for the same. */
  along?: readonly Edit[];
  /** A new file that it needs beside the test. */
  file?: { path: string; text: string };
}

export interface Variation {
  test: Scenario;
  edits: readonly Edit[];
}

/** One as it is given to a runner. Its title is that of no other test. */
export interface TitledVariation extends Variation {
  title: string;
  /** It is ended after this long. */
  milliseconds: number;
}

/** The edits that one test allows. */
export interface EditSource {
  /** How likely its edits are to matter to the change, in any unit. It is 0 where there are none. */
  promise: number;
  draw(random: Random): Edit;
}

export function withMoreEdits({ test, edits: inherited }: Variation, source: EditSource, random: Random): Variation {
  const edits = [...inherited];
  for (let count = random.pick(EDIT_COUNTS.test); count > 0; count--) {
    const edit = source.draw(random);
    const taken = withAlong(edits);
    if (!withAlong([edit]).some((one) => taken.some((other) => overlaps(one, other)))) edits.push(edit);
  }
  return { test, edits };
}

export function withAlong(edits: readonly Edit[]): Edit[] {
  return [...edits, ...new Map(edits.flatMap(({ along = [] }) => along).map((edit) => [keyOf(edit), edit])).values()];
}

function keyOf({ start, end, text }: Edit): string {
  return `${start}-${end} ${text}`;
}

function overlaps(one: Edit, other: Edit): boolean {
  const [outer, inner] = one.end - one.start >= other.end - other.start ? [one, other] : [other, one];
  const isInsertion = inner.start === inner.end;
  return isInsertion
    ? outer.start < inner.start && inner.start < outer.end
    : outer.start < inner.end && inner.start < outer.end;
}

/** The part of a text from `start` to `end`, with those of the edits that lie in it. */
export function edited(text: string, start: number, end: number, edits: readonly Edit[]): string {
  const inside = withAlong(edits).filter((edit) => edit.start >= start && edit.end <= end);
  let [result, done] = ["", start];
  for (const edit of inside.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < done) continue;
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done, end);
}

/** The boldest cuts come first. */
export function* smallerVariations({ test, edits }: Variation): Generator<Variation> {
  for (const edit of edits.length > 1 ? edits : []) yield { test, edits: [edit] };
  for (const at of edits.length > 2 ? edits.keys() : []) yield { test, edits: edits.toSpliced(at, 1) };
  for (const [at, { simpler = [] }] of edits.entries())
    for (const edit of simpler) yield { test, edits: edits.with(at, edit) };
}

export function titleAt(position: number): string {
  return `vise variation ${position}.`;
}

/** Without those of the groups around it. */
export function ownTitleOf({ title }: Scenario): string {
  return title.replace(/^.* > /s, "");
}

export function partsOfVariation({ test, edits }: Variation): string[] {
  return [`${test.file}:${test.line}`, ...edits.map((edit) => withAlong([edit]).map(keyOf).join()).sort()];
}
