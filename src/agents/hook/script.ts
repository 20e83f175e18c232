import { shellWords } from "../../text/shell-words.js";

/** A simple command, or a parenthesis, which bounds what a `cd` affects. */
export type ShellStep = { words: string[]; outputs: string[] } | "(" | ")";

const HEREDOC = /((?<!<)<<-?[ \t]*['"\\]?(\w+)['"]?[^\n]*)\n(?:[^\n]*\n)*?\t*\2(?=\n|$)/g;
const TOKEN =
  /#[^\n]*|\d*(?:&>>?|>[>|&]?|<<[<-]?|<&?)|[;&|\n()`]|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|<>()`'"\\])+/gs;

/** Splits a shell script far enough to see what it runs and where it redirects. Nothing is expanded. */
export function stepsOf(script: string): ShellStep[] {
  let command = { words: [] as string[], outputs: [] as string[] };
  const steps: ShellStep[] = [command];
  let redirect = "";
  for (const token of script.replace(HEREDOC, "$1").replaceAll("\\\n", "").match(TOKEN) ?? []) {
    if (token.startsWith("#")) continue;
    if (/^[;&|\n()`]$/.test(token)) {
      if (token === "(" || token === ")") steps.push(token);
      command = { words: [], outputs: [] };
      steps.push(command);
      redirect = "";
    } else if (/^\d*&?[<>]/.test(token)) {
      redirect = token;
    } else {
      const word = shellWords(token).join("");
      if (!redirect) command.words.push(word);
      else if (redirect.includes(">") && !(redirect.endsWith("&") && /^[\d-]$/.test(word))) command.outputs.push(word);
      redirect = "";
    }
  }
  return steps;
}
