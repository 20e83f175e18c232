const INVISIBLE = /(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;
const NAMED: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

// CI runners act on these in a log: "::" at the start of a line, "##[" and its relatives anywhere.
const WORKFLOW_COMMAND = /(?<=^ *):(?=:)|#(?=#[a-z]*\[)/g;

/** Makes one line of somebody else's text safe to print: nothing in it is invisible, and nothing is obeyed. */
export function inert(line: string): string {
  return line.replace(INVISIBLE, spellOut).replace(WORKFLOW_COMMAND, spellOut);
}

function spellOut(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const hex = code.toString(16).padStart(2, "0");
  return NAMED[character] ?? (code < 0x80 ? `\\x${hex}` : `\\u{${hex}}`);
}

/** Tells two spellings of one accented letter apart. */
export function spelledOut(text: string): string {
  return text.replace(/[^ -~]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
