import { pathToFileURL } from "node:url";
import { notAfter } from "./boundaries.js";
import { type ByteText, toByteText } from "./byte-text.js";
import type { OwnValues } from "./rules.js";

// Every repetition here is bounded, which keeps each rule linear.
const { raw } = String;

const ANSI = new RegExp(raw`\x1b\[[0-?]{0,64}[ -/]{0,4}[@-~]|\x1b\]8;[^\x00-\x1f]{0,2048}(?:\x07|\x1b\\)`, "g");

/** A byte of a letter outside ASCII. Typographic quotes and box drawing begin with 0xE2, and end a path. */
const LETTER_BEFORE = raw`(?<![\xc3-\xdf][\x80-\xbf]|[\xe0\xe1\xe3-\xef][\x80-\xbf]{2})`;
const PATH_END = raw`(?![\w~+@%\xc3-\xe1\xe3-\xf4-]|\.[\w-])`;

export const withoutAnsi = (text: ByteText): ByteText => text.replace(ANSI, "");

export function withoutPort(text: ByteText, port: number): ByteText {
  return text.replace(new RegExp(raw`(?=${port})${notAfter(raw`\w`)}(?<!\d\.)${port}(?!\w|\.\d)`, "g"), "<port>");
}

type Folder = readonly [path: string, placeholder: string];

export const rootFolder = (own: OwnValues): Folder[] => [[own.root, "<root>"]];

export function scratchFolders(own: OwnValues): Folder[] {
  return own.tmp.map((path, index) => [path, ["<tmp>", "<out>"][index] ?? `<tmp-${index + 1}>`]);
}

/** Replaces each folder as a path and inside a file: URL, the longest first, since one may hold another. */
export function withoutFolders(text: ByteText, folders: readonly Folder[]): ByteText {
  return folders
    .filter(([path]) => path.length > 1)
    .flatMap(([path, placeholder]): Folder[] => [
      [toByteText(path), placeholder],
      [pathToFileURL(path).pathname, placeholder],
    ])
    .sort(([a], [b]) => b.length - a.length)
    .reduce((rest, [path, placeholder]) => (rest.includes(path) ? rest.replace(whole(path), placeholder) : rest), text);
}

function whole(path: ByteText): RegExp {
  const literal = path.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return new RegExp(`(?=/)${notAfter(raw`\w.~-`)}${LETTER_BEFORE}${literal}${PATH_END}`, "g");
}
