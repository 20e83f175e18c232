// The hunks of a changed file, as far as they need no knowledge of its language.

import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { ChangedFile } from "../change/place.js";
import { type Both, onBoth } from "../side.js";
import { type EditedFile, type Hunk, wholeHunk } from "./hunk.js";
import { keyOfWord, lineHunks, wordsIn } from "./line-hunks.js";

const NOWHERE = { start: 0, end: 0 };

export function keyOfFile(path: string): string {
  return `file ${path}`;
}

/** `tops` are the sides' top levels. */
export function editedFile({ paths, texts }: ChangedFile, tops: Both<string>): EditedFile {
  const contents = onBoth((side) =>
    texts[side] === undefined ? undefined : readFileSync(join(tops[side], paths[side])),
  );
  const isText = Object.values(contents).every((bytes) => !bytes || (isUtf8(bytes) && !bytes.includes(0)));
  return { paths, contents, texts: onBoth((side) => (isText && texts[side]) || "") };
}

/** `own` gives a language's hunks for the text, or undefined to go by lines. */
export function fileHunks(file: EditedFile, own?: () => Hunk[] | undefined): Hunk[] {
  const { paths, contents } = file;
  const moved: Hunk[] =
    paths.old === paths.new ? [] : [{ ...wholeHunk(file, "fixed"), spans: { old: NOWHERE, new: NOWHERE } }];
  // A submodule is no file on either side.
  if (contents.old ? contents.new?.equals(contents.old) : !contents.new) return moved;
  return [...moved, ...(own?.() ?? (contents.old && contents.new ? lineHunks(file) : [onOneSide(file)]))];
}

/** For a file that decides which packages a side has. */
export function fixedHunks(file: EditedFile, isForPeople: boolean): Hunk[] {
  return isForPeople ? lineHunks(file).map((hunk) => ({ ...hunk, role: "fixed" })) : [wholeHunk(file, "fixed")];
}

export function onOneSide(file: EditedFile): Hunk {
  const { contents, paths, texts } = file;
  const declares = onBoth((side) =>
    contents[side] ? [keyOfFile(paths[side]), keyOfWord(posix.parse(paths[side]).name)] : [],
  );
  const uses = { old: [], new: [...wordsIn(texts.new)].map(keyOfWord) };
  return { ...wholeHunk(file, contents.new ? "adds" : "removes"), declares, uses };
}
