// A cause, as a person sees it: its id, its lines, and its edit to the source.

import { LineIndex } from "../../coverage/line-index.js";
import { A_SCREENFUL, textDiff } from "../../diff/contents.js";
import { digestOf } from "../../util/hash.js";
import { append } from "../../util/lists.js";
import { ID_LENGTH } from "../verdict.js";
import type { EditedFile, Hunk, Span } from "./hunk.js";
import type { SourceEdit } from "./source-edits.js";

export interface Cause {
  /** The same for every seed and machine. */
  id: string;
  /** In the working tree. Removed code stands at the line where it is missing. */
  at: { file: string; line: number }[];
  /** Rows of a diff. */
  edit: string;
}

/** The gravest first. */
export const GRAVITIES = ["crash", "value", "message", "order"] as const;

export type Gravity = (typeof GRAVITIES)[number];

const MOST_SHOWN = 8;

export function idOf(edits: readonly SourceEdit[]): string {
  return digestOf(edits.map(({ digest }) => digest)).slice(0, ID_LENGTH);
}

export function causeOf(edits: readonly SourceEdit[]): Cause {
  const own = edits.flatMap(({ hunks }) => hunks);
  // A name that an import or a rename brings is never what went wrong, but the body of a new helper may be.
  const helpers = [...new Set(edits.flatMap(({ needs }) => [...needs]))].flatMap(({ hunks }) =>
    hunks.length === 1 && !own.includes(hunks[0] as Hunk) ? hunks : [],
  );
  const hunks = [...own, ...helpers.filter((hunk) => !/^\s*(import\b|,?\s*[\w$]+,?\s*$)/.test(hunk.text))];
  const bare = ({ text }: { text: string }): string => text.trim().replace(/^export /, "");
  const removed = new Set(hunks.flatMap((hunk) => linesOf(hunk, "old").map(bare)));
  const placesIn = (hunk: Hunk, lines: { line: number }[]): Cause["at"] =>
    lines.map(({ line }) => ({ file: hunk.file.paths.new, line }));
  // A line that has only moved, that only closes a block, or that only imports, says nothing new.
  const isNew = (line: { text: string }): boolean => /^(?!import\b).*\w/.test(bare(line)) && !removed.has(bare(line));
  const telling = hunks.flatMap((hunk) => placesIn(hunk, linesOf(hunk, "new").filter(isNew)));
  const firsts = own.flatMap((hunk) => placesIn(hunk, [{ line: lineAt(hunk.file, hunk.spans?.new.start ?? 0) }]));
  const at = new Map((telling.length > 0 ? telling : firsts).map((place) => [`${place.file}:${place.line}`, place]));
  return { id: idOf(edits), at: [...at.values()], edit: diffOf(hunks) };
}

function lineAt({ texts }: EditedFile, offset: number): number {
  return LineIndex.of(texts.new).lineAt(offset);
}

/** The whole lines that a hunk has on one side. Of a file as a whole, only its first stands for it. */
function linesOf({ file, spans }: Hunk, side: "old" | "new"): { line: number; text: string }[] {
  const text = file.texts[side];
  const isOnOneSide = file.contents.old === undefined || file.contents.new === undefined;
  const span = spans?.[side] ?? { start: 0, end: isOnOneSide ? text.length : 0 };
  if (span.start === span.end) return [];
  const { start, end } = wholeLines(text, span);
  const first = LineIndex.of(text).lineAt(start);
  return text
    .slice(start, end)
    .split("\n")
    .map((line, at) => ({ line: first + at, text: line }));
}

function wholeLines(text: string, { start, end }: Span): Span {
  const lineEnd = text.indexOf("\n", Math.max(start, end - 1));
  return { start: start === 0 ? 0 : text.lastIndexOf("\n", start - 1) + 1, end: lineEnd < 0 ? text.length : lineEnd };
}

/** Each old line is shown with these hunks alone, so that another edit on the same line is not taken for a part. */
function diffOf(hunks: readonly Hunk[]): string {
  const byLine = new Map<string, Hunk[]>();
  for (const hunk of hunks) {
    const { paths, texts } = hunk.file;
    append(byLine, `${paths.old} ${hunk.spans && wholeLines(texts.old, hunk.spans.old).start}`, hunk);
  }
  const parts = [...byLine.values()].map(rowsOf).filter(({ length }) => length > 0);
  const more = parts.length > MOST_SHOWN ? [`… and ${parts.length - MOST_SHOWN} more`] : [];
  return [...parts.slice(0, MOST_SHOWN).flat(), ...more].join("\n");
}

function rowsOf(hunks: readonly Hunk[]): string[] {
  const [{ file, spans }] = hunks as [Hunk];
  const { paths, texts } = file;
  const changed = (before: string, after: string): string[] => {
    const indent = Math.min(...(`${before}\n${after}`.match(/^[ \t]*(?=\S)/gm) ?? []).map(({ length }) => length));
    const [old = "", now = ""] = [before, after].map((text) =>
      text.trim() === ""
        ? ""
        : text
            .split("\n")
            .map(
              (line) =>
                `${line
                  .slice(indent)
                  .trimEnd()
                  .replace(/^\t+/, (tabs) => "  ".repeat(tabs.length))}\n`,
            )
            .join(""),
    );
    return old === now ? [] : textDiff("", old, now, A_SCREENFUL).filter((row) => /^[-+…]/.test(row));
  };
  if (!spans) return [`@@ ${paths.new} @@`, ...changed(texts.old.trimEnd(), texts.new.trimEnd())];
  if (spans.old.start === spans.old.end && spans.new.start === spans.new.end)
    return paths.old === paths.new ? [] : [`- ${paths.old}`, `+ ${paths.new}`];
  const placed = hunks.flatMap(({ spans: own, text }) => (own ? { ...own.old, text } : []));
  if (placed.every(({ start, end, text }) => start === end && text.includes("\n")))
    return hunks.flatMap((hunk) =>
      changed(
        "",
        linesOf(hunk, "new")
          .map(({ text }) => text)
          .join("\n"),
      ),
    );
  const around = wholeLines(texts.old, { start: spans.old.start, end: Math.max(...placed.map(({ end }) => end)) });
  const after = placed
    .sort((a, b) => b.start - a.start)
    .reduce(
      (line, { start, end, text }) => line.slice(0, start - around.start) + text + line.slice(end - around.start),
      texts.old.slice(around.start, around.end),
    );
  return changed(texts.old.slice(around.start, around.end), after.trimEnd());
}
