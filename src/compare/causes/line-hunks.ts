// The hunks of a text whose language vise does not parse: its changed lines, and their words where those line up.

import { alignTexts } from "../../diff/sequences.js";
import { type Both, onBoth, otherOf } from "../side.js";
import { type EditedFile, type Hunk, type Span, wholeHunk } from "./hunk.js";

const LINE = /[^\n]*\n|[^\n]+/g;
const PIECE = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\d[\w.]*|\w+|[-+*/%<>=!&|^~?]+|\s+|./gs;
const TEXT_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?:^|\s)(?:#|\/\/).*/gm;

export function keyOfWord(word: string): string {
  return `word ${word}`;
}

/** Those of the code itself. */
export function wordsIn(text: string): Set<string> {
  return new Set(text.replace(TEXT_OR_COMMENT, " ").match(/\b[A-Za-z_]\w*/g));
}

export function lineHunks(file: EditedFile): Hunk[] {
  const { texts } = file;
  if (texts.old === "" || texts.new === "") return [wholeHunk(file, "alters")];
  const everywhere = onBoth((side) => wordsIn(texts[side]));
  const whole = onBoth((side) => ({ start: 0, end: texts[side].length }));
  return changedSpans(texts, whole, LINE).map((spans): Hunk => {
    const cut = onBoth((side) => texts[side].slice(spans[side].start, spans[side].end));
    // Nothing tells a declaration from a use, so a name that only one side has ties together all hunks that have it.
    const names = onBoth((side) =>
      [...wordsIn(cut[side])].filter((name) => !everywhere[otherOf(side)].has(name)).map(keyOfWord),
    );
    return { file, spans, text: cut.new, role: "alters", declares: names, uses: names };
  });
}

function changedSpans(texts: Both<string>, within: Both<Span>, piece: RegExp): Both<Span>[] {
  const pieces = onBoth((side) => [...texts[side].slice(within[side].start, within[side].end).matchAll(piece)]);
  const spanOf = (side: "old" | "new", first: number, end: number): Span => {
    const offsetOf = (at: number): number => {
      const index = pieces[side][at]?.index;
      return index === undefined ? within[side].end : within[side].start + index;
    };
    return { start: offsetOf(first), end: offsetOf(end) };
  };
  const words = onBoth((side) => pieces[side].map(([text]) => text));
  const changes = alignTexts(words.old, words.new);
  const isLinedUp = ({ oldStart, oldEnd, newStart, newEnd }: (typeof changes)[number]): boolean =>
    oldEnd - oldStart === newEnd - newStart;
  if (piece === PIECE && !changes.every(isLinedUp)) return [within];
  return changes.flatMap((change) => {
    const { oldStart, oldEnd, newStart, newEnd } = change;
    const indentsOf = (lines: string[]): string => lines.map((line) => line.search(/\S/)).join();
    // Where indentation makes the blocks, lines that move in or out only make sense together.
    if (
      piece === PIECE ||
      indentsOf(words.old.slice(oldStart, oldEnd)) !== indentsOf(words.new.slice(newStart, newEnd))
    )
      return { old: spanOf("old", oldStart, oldEnd), new: spanOf("new", newStart, newEnd) };
    return Array.from({ length: oldEnd - oldStart }, (_, at) => ({
      old: spanOf("old", oldStart + at, oldStart + at + 1),
      new: spanOf("new", newStart + at, newStart + at + 1),
    })).flatMap((line) => changedSpans(texts, line, PIECE));
  });
}
