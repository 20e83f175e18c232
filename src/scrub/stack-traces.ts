import type { ByteText } from "./byte-text.js";

// A position counts only inside the syntax of a frame: "a.js:3:5" alone may be what a linter is there to report.
const { raw } = String;

/** A trace may be quoted in JSON, with its tabs, newlines and quotes escaped. */
const TAB = raw`(?:\t|\\t)`;
const NEWLINE = raw`(?:\r?\n|\\n)`;
const TEXT = raw`(?:[^\n\\]|\\[^n\n]){0,400}?`;
const LINE = raw`\d{1,7}`;
const LINE_AND_COLUMN = `${LINE}:${LINE}`;

const SCRIPT = raw`(?:\.(?:[cm]?[jt]sx?|vue|svelte)(?:\?[\w=&.-]{1,80})?|\bnode:[\w/]{1,80}|\[(?:eval|stdin)\](?:-wrapper)?|<anonymous>|/\.?bin/[\w-]{1,80})`;

/** What comes before a position, the position, and what must follow it. */
const FRAMES: readonly (readonly [before: string, position: string, after: string])[] = [
  // Python
  [raw`  File \\?"[^"\n]{1,400}", line `, LINE, `, in |${NEWLINE}`],
  // Node: a frame, the place of an eval inside one, and the heading of an uncaught error.
  [`    at ${TEXT}${SCRIPT}:`, LINE_AND_COLUMN, raw`[)"'\x1b]| \{|,?(?:${NEWLINE}|$)`],
  [raw`\), <anonymous>:`, LINE_AND_COLUMN, raw`\)`],
  [`${SCRIPT}:`, LINE, raw`\n[^\n]{0,2000}\n[ \t]{0,2000}\^{1,2000}\n\n?(?:[\w$]{0,80}(?:Error|Exception)\b|<ref|\[)`],
  // Java, and the other languages of its machine
  [raw`(?:${TAB}|  )at [\w$./<>@-]{1,400}\([\w$-]{1,200}\.(?:java|kt|scala|groovy|clj):`, LINE, raw`\)`],
  // Go, where the offset in the function moves with the code too
  [
    raw`(?:\)|created by [^\n\\]{1,400})${NEWLINE}${TAB}${TEXT}\.(?:go|s):`,
    raw`${LINE}(?: \+0x[\da-f]{1,8})?`,
    `${NEWLINE}|$|"| fp=`,
  ],
  // Rust
  [raw`(?: panicked| {8}) at ${TEXT}\.rs:`, LINE_AND_COLUMN, raw`\D|$`],
  // Ruby
  [raw`(?:\.(?:rb|rake|ru|erb)|-e|<internal:\w{1,40}>|/(?:bin|exe)/[\w-]{1,80}):`, LINE, ":in [`']"],
];

const POSITIONS = FRAMES.map(([before, position, after]) => new RegExp(`(${before})${position}(?=${after})`, "g"));

/** Masks the lines and columns in stack traces, and keeps the names of files and functions. */
export function withoutStackPositions(text: ByteText): ByteText {
  return POSITIONS.reduce((rest, position) => rest.replace(position, "$1<position>"), text);
}

export function hasStackPositions(text: ByteText): boolean {
  return POSITIONS.some((position) => text.search(position) >= 0);
}
