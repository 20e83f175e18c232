const INVISIBLE = String.raw`(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}]`;
const JOINING = ["Arab", "Beng", "Deva", "Knda", "Mlym", "Sinh", "Telu"].map((name) => `\\p{scx=${name}}`).join("");

/** Invisible by themselves, but part of how an emoji, or a word in Persian or Hindi, is written. */
const SPELLING = [
  String.raw`(?<=\p{ExtPict}[\ufe0f\p{EMod}]?)\u200d(?=\p{ExtPict})`,
  String.raw`(?<=\p{ExtPict})\ufe0f|(?<=[\d#*])\ufe0f(?=\u20e3)`,
  String.raw`(?<=[${JOINING}])[\u200c\u200d](?=[${JOINING}])`,
].join("|");

// CI runners act on these in a log: "::" at the start of a line, "##[" and its relatives anywhere.
const WORKFLOW_COMMAND = String.raw`:(?=:)(?<=^ *:)|#(?=#[a-z]*\[)`;

/** The pattern of one character that is never printed as it is. */
export const UNPRINTABLE = `(?=${INVISIBLE})(?!${SPELLING})[^]|${WORKFLOW_COMMAND}`;

const NAMED: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
let unprintable: RegExp | undefined;

/** Makes one line of somebody else's text safe to print: nothing in it is invisible, and nothing is obeyed. */
export function inert(line: string): string {
  // The Unicode classes are slow to compile, and a green gate prints nothing that needs them.
  if (!/[^ -~—]|::|##/.test(line)) return line;
  unprintable ??= new RegExp(UNPRINTABLE, "gu");
  return line.replace(unprintable, spellOut);
}

export function spellOut(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const hex = code.toString(16).padStart(2, "0");
  return NAMED[character] ?? (code < 0x80 ? `\\x${hex}` : `\\u{${hex}}`);
}
