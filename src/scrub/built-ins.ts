import { pathToFileURL } from "node:url";
import { type ByteText, toByteText } from "./byte-text.js";
import type { OwnValues } from "./rules.js";

// Every repetition here is bounded, which keeps each rule linear.
const { raw } = String;

const COLOR = raw`\x1b\[[0-9;:]{0,64}m`;
/** A word may start right after a color code or an escaped newline, although both end in a letter. */
const notAfter = (characters: string): string => raw`(?:(?<![${characters}])|(?<=${COLOR}|\\[nrt]))`;

const ANSI = new RegExp(raw`\x1b\[[0-?]{0,64}[ -/]{0,4}[@-~]|\x1b\]8;[^\x00-\x1f]{0,2048}(?:\x07|\x1b\\)`, "g");

const DATE = raw`\d{4}[-/](?:0[1-9]|1[0-2])[-/](?:0[1-9]|[12]\d|3[01])`;
const CLOCK = raw`(?:[01]\d|2[0-3]):[0-5]\d:(?:[0-5]\d|60)`;
/** Python logs milliseconds after a comma; in CSV the same text is the next column. */
const FRACTION = raw`(?:\.\d{1,9}|,\d{3}(?=\]| [-|[]| (?:DEBUG|INFO|WARNING|ERROR|CRITICAL)\b))?`;
const OFFSET = raw`(?:Z|[+-](?:0\d|1[0-4]):?(?:00|30|45)(?!:?\d))?`;
const WEEKDAY = "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)";
const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)";
const TIMESTAMPS = [
  `${DATE}[T ]${CLOCK}${FRACTION}${OFFSET}`,
  raw`${WEEKDAY}, \d\d ${MONTH} \d{4} ${CLOCK}`,
  raw`${WEEKDAY} ${MONTH} \d\d \d{4} ${CLOCK}`,
  raw`${WEEKDAY} ${MONTH} [ \d]?\d ${CLOCK}(?: [A-Z]{3,4})? \d{4}`,
  raw`\d\d/${MONTH}/\d{4}:${CLOCK}`,
];
const TIMESTAMP = new RegExp(raw`(?<!\d)(?:${TIMESTAMPS.join("|")})(?!\d)`, "g");

const AMOUNT = raw`\d{1,12}(?:\.\d{1,20})?`;
const DURATIONS = [
  raw`${AMOUNT} ?(?:ns|\xc2\xb5s|\xce\xbcs|ms|secs?|(?:nano|micro|milli)?seconds?)`,
  `${AMOUNT}us`,
  // At most three digits before a bare "s": the 1990s are no duration.
  raw`(?:(?:\d{1,3}h ?)?\d{1,3}m ?)?(?:\d{1,12}\.\d{1,20}|\d{1,3}) ?s`,
];
const DURATION = new RegExp(raw`(?=\d)${notAfter(raw`\w.$/#-`)}(?:${DURATIONS.join("|")})(?![\w/-]|\.\w)`, "g");

/** A byte of a letter outside ASCII. Typographic quotes and box drawing begin with 0xE2, and end a path. */
const LETTER_BEFORE = raw`(?<![\xc3-\xdf][\x80-\xbf]|[\xe0\xe1\xe3-\xef][\x80-\xbf]{2})`;
const PATH_END = raw`(?![\w~+@%\xc3-\xe1\xe3-\xf4-]|\.[\w-])`;

export const withoutAnsi = (text: ByteText): ByteText => text.replace(ANSI, "");
export const withoutTimestamps = (text: ByteText): ByteText => text.replace(TIMESTAMP, "<timestamp>");
export const withoutDurations = (text: ByteText): ByteText => text.replace(DURATION, "<duration>");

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
