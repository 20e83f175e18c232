const INVISIBLE = String.raw`(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}]`;
const JOINING = ["Arab", "Beng", "Deva", "Gujr", "Guru", "Knda", "Mlym", "Orya", "Sinh", "Syrc", "Taml", "Telu"]
  .map((name) => `\\p{scx=${name}}`)
  .join("");
/** England, Scotland and Wales. Any other run of tag characters is hidden text. */
const TAGGED_FLAGS = ["gbeng", "gbsct", "gbwls"]
  .map((region) =>
    String.fromCodePoint(0x1f3f4, ...Array.from(region, (letter) => 0xe0000 + letter.charCodeAt(0)), 0xe007f),
  )
  .join("|");

/** Invisible by themselves, but part of how an emoji, or a word in Persian or Hindi, is written. */
const SPELLING = [
  String.raw`(?<=\p{ExtPict}[\ufe0f\p{EMod}]?)\u200d(?=\p{ExtPict})`,
  String.raw`(?<=\p{ExtPict})[\ufe0e\ufe0f]|(?<=[\d#*])\ufe0f(?=\u20e3)`,
  String.raw`(?<=(?=${TAGGED_FLAGS})\u{1f3f4}[\u{e0061}-\u{e007a}]{0,5})[\u{e0061}-\u{e007f}]`,
  String.raw`(?<=[${JOINING}A-Za-z\d])[\u200c\u200d](?=[${JOINING}])`,
  // After a virama, which may end a word.
  String.raw`(?<=[${JOINING}])(?<=\p{M})[\u200c\u200d]`,
].join("|");

// CI runners act on these in a log: "::" at the start of a line, "##[" and its relatives anywhere.
const WORKFLOW_COMMAND = String.raw`:(?=:)(?<=^ *:)|#(?=#[a-z]*\[)`;

const HIDDEN = `(?=${INVISIBLE})(?!${SPELLING})[^]`;

/** The pattern of one character that is never printed as it is. */
export const UNPRINTABLE = `${HIDDEN}|${WORKFLOW_COMMAND}`;

const NAMED: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
let unprintable: RegExp | undefined;
let hidden: RegExp | undefined;

/** Makes one line of somebody else's text safe to print: nothing in it is invisible, and nothing is obeyed. */
export function inert(line: string): string {
  // The Unicode classes are slow to compile, and a green gate prints nothing that needs them.
  if (!/[^ -~—]|::|##/.test(line)) return line;
  unprintable ??= new RegExp(UNPRINTABLE, "gu");
  return line.replace(unprintable, spellOut);
}

/** One line for a page, which obeys no workflow command and can draw any kind of space. */
export function visible(line: string): string {
  hidden ??= new RegExp(String.raw`(?![\t\p{Zs}])${HIDDEN}`, "gu");
  return line.replace(hidden, spellOut);
}

export function spellOut(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const hex = code.toString(16).padStart(2, "0");
  return NAMED[character] ?? (code < 0x80 ? `\\x${hex}` : `\\u{${hex}}`);
}
