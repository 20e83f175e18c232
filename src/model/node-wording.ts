// Node's versions word some errors differently, which says nothing about the program.

/** In a value's text, a string breaks after each newline. */
const LINE = String.raw`"(?:[^"\\\n]|\\.)*"`;
/** The message of a failed assertion that the program did not word itself. */
const GENERATED_MESSAGE = new RegExp(
  String.raw`(?<="message": )${LINE}(?: \+\n *${LINE})*(?=,\n *"generatedMessage": true,)`,
  "g",
);
const ASSERTION_SETTING = /(?<="operator": "[\w=!]+",\n) *"diff": "simple",\n/g;
const LINE_AND_COLUMN = /(?<= JSON at position \d+) \(line \d+ column \d+\)/g;

/** A call's text, such that it reads the same under every version of Node. */
export function withoutNodeWording(text: string): string {
  return [GENERATED_MESSAGE, ASSERTION_SETTING, LINE_AND_COLUMN].reduce((rest, words) => rest.replace(words, ""), text);
}
