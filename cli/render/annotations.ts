// Workflow commands, with which GitHub marks the lines of a pull request.

import { type FuzzDifference, type FuzzPlace, titleOf } from "../../src/reply/fuzz.js";
import { inert } from "../../src/text/inert.js";
import { clip } from "../../src/text/phrases.js";

const MOST_LINES = 3;
const LONGEST_PART = 1500;

/** `causes` has the first difference of each. */
export function annotationsOf(causes: readonly FuzzDifference[], uncompared: readonly FuzzPlace[]): string {
  const accepting = (id: string | undefined): string => `add "Vise-Accept: ${id}" to the message of a commit`;
  const errors = causes.flatMap((cause) => {
    const { id, at = [], diff } = cause;
    const message = [
      clip(titleOf(cause), LONGEST_PART),
      clip(diff, LONGEST_PART),
      `Undo this edit, or ${accepting(id)}.`,
    ];
    return at.slice(0, MOST_LINES).map((place) => {
      const [, file = "", line = ""] = /^(.*):(\d+)$/s.exec(place) ?? [];
      return command("error", { file, line, title: "This edit changes what the program does" }, message);
    });
  });
  const warnings = uncompared.map(({ id, file, lines: [line = 1], why }) =>
    command("warning", { file, line: String(line), title: "This change was not compared" }, [
      why,
      `Write a test that reaches it, or ${accepting(id)}.`,
    ]),
  );
  return [...errors, ...warnings].join("");
}

function command(name: string, properties: Record<string, string>, message: readonly string[]): string {
  const settings = Object.entries(properties).map(([key, value]) => `${key}=${escaped(value, /[%\r\n:,]/g)}`);
  const text = message.flatMap((part) => part.split("\n").map(inert)).join("\n");
  return `::${name} ${settings.join()}::${escaped(text, /[%\r\n]/g)}\n`;
}

function escaped(text: string, characters: RegExp): string {
  return text.replace(characters, (character) => encodeURIComponent(character));
}
