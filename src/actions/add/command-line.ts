import { misuse } from "../../model/failure.js";
import { shellWord } from "../../text/shell-words.js";

const OWN_VARIABLE = /\$(?:(VISE_[A-Z_]+)\b|\{(VISE_[A-Z_]+)\})/g;

/** One word is a shell command already. Several are its arguments, in which only vise's variables expand. */
export function commandLine(
  words: readonly string[],
  { each, eachLine }: { each?: string | undefined; eachLine?: string | undefined },
): string {
  const run = words.length === 1 ? words.join("") : words.map(argumentAt).join(" ");
  const namesCase = run.includes("VISE_CASE");
  if (run.trim() === "") throw misuse("add", "the command is missing", "write it after --");
  if (each === undefined && namesCase) {
    throw misuse("add", "the command uses $VISE_CASE without --each", "give --each and a glob in quotes");
  }
  if (each !== undefined && eachLine !== undefined) {
    throw misuse("add", "--each and --each-line exclude each other", "give one of them");
  }
  const variable = each === undefined ? "VISE_LINE" : "VISE_CASE";
  if ((each ?? eachLine) !== undefined && !run.includes(variable) && words.includes("")) {
    const cause = `the command has an empty argument, and no $${variable}`;
    throw misuse("add", cause, `write '$${variable}' in single quotes, so that your shell leaves it alone`);
  }
  return run;
}

function argumentAt(word: string, at: number, words: readonly string[]): string {
  // A shell's script expands the variables itself. Spliced into it, a case's name would run as code.
  if (/^-\w*c$/.test(words[at - 1] ?? "") && /(^|\/)(ba|da|k|z)?sh$/.test(words[at - 2] ?? "")) return shellWord(word);
  const pieces = word.replace(OWN_VARIABLE, "\0$1$2\0").split("\0");
  const written = pieces.map((piece, index) => (index % 2 === 1 ? `"$${piece}"` : piece && shellWord(piece)));
  return written.join("") || "''";
}
