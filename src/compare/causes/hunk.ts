// The smallest pieces of a change. A language cuts each file into them, and says which names tie them together.

import type { Both } from "../side.js";

export interface EditedFile {
  /** From git's top level. */
  paths: Both<string>;
  /** Undefined where a side lacks the file. */
  contents: Both<Buffer | undefined>;
  /** Empty for a file that is missing, or is no text. */
  texts: Both<string>;
  /** Goes before a text that has only some of its hunks, so that a type checker lets it pass. */
  header?: string;
}

export interface Span {
  start: number;
  end: number;
}

export interface Hunk {
  file: EditedFile;
  /** Where it is in each side's text. Without them, it is the file as a whole. */
  spans?: Both<Span>;
  /** What takes the place of its old span. */
  text: string;
  /**
   * What `adds` or `removes` only gives a name to something, or takes one away. What is `fixed` cannot be undone on the
   * new side, as a moved file or a dependency cannot.
   */
  role: "alters" | "adds" | "removes" | "fixed";
  /** Keys for whatever it gives a name to, and for the names that it uses. */
  declares: Both<readonly string[]>;
  uses: Both<readonly string[]>;
}

export const NO_NAMES: Both<readonly string[]> = { old: [], new: [] };

export function wholeHunk(file: EditedFile, role: Hunk["role"]): Hunk {
  return { file, role, text: "", declares: NO_NAMES, uses: NO_NAMES };
}

/** The file with only these of its hunks. One that lies inside another gives way to it. */
export function contentWith(file: EditedFile, hunks: readonly Hunk[]): string | Buffer | undefined {
  const placed = hunks.flatMap(({ spans, text }) => (spans ? { ...spans.old, text } : []));
  if (placed.length < hunks.length) return file.contents.new;
  if (placed.every(({ start, end, text }) => start === end && text === "")) return file.contents.old;
  const lengthOf = ({ start, end }: Span): number => end - start || Number.MAX_SAFE_INTEGER;
  let [result, done] = [file.header ?? "", 0];
  for (const { start, end, text } of placed.sort((a, b) => a.start - b.start || lengthOf(b) - lengthOf(a))) {
    if (start < done) continue;
    result += file.texts.old.slice(done, start) + text;
    done = end;
  }
  return result + file.texts.old.slice(done);
}
