import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { shellSteps, shellWord, shellWords } from "../../src/text/shell-words.js";

const command = (words, { inputs = [], outputs = [] } = {}) => ({ words: words.split(" "), inputs, outputs });

test.each([
  ["a  b\tc", ["a", "b", "c"]],
  [`'a b'"c d"e\\ f`, ["a bc de f"]],
  [`'' ""`, ["", ""]],
  [String.raw`'a\' "b\"\\\$\n"`, ["a\\", String.raw`b"\$\n`]],
  ["'a;b' \"c|d\" e\\&f", ["a;b", "c|d", "e&f"]],
  ["a\\\nb \\\n \"c\\\nd\" 'e\\\nf'", ["ab", "cd", "e\\\nf"]],
  ["a#b '#c' # it's a comment", ["a#b", "#c"]],
  ["é \\😀", ["é", "😀"]],
])("%j has the words that sh finds", (text, words) => {
  expect(shellWords(text)).toEqual(words);
  const printed = execFileSync("sh", ["-c", `printf '%s\\0' ${text}`], { encoding: "utf8" });
  expect(printed.split("\0").slice(0, -1)).toEqual(words);
});

test.each([
  ["", []],
  ["a <in 2>err|b;(c)", ["a", "in", "err", "b", "c"]],
  ["sh <<EOF\n./run.sh\nEOF", ["sh", "EOF", "./run.sh", "EOF"]],
  ["a 'b c", ["a", "b", "c"]],
  ['a "b c\\', ["a", "b", "c"]],
])("the words of %j", (text, words) => {
  expect(shellWords(text)).toEqual(words);
});

test.each([
  ["a 1 && b || c | d & e\nf", ["a 1", "b", "c", "d", "e", "f"].map((words) => command(words))],
  ["(cd x; a) ; b", ["(", command("cd x"), command("a"), ")", command("b")]],
  ["a `b`", [command("a"), command("b")]],
  ["<in a >out 2>>log &>all >|over b", [command("a b", { inputs: ["in"], outputs: ["out", "log", "all", "over"] })]],
  ["a 2>&1 >&- <&3 >&file", [command("a", { outputs: ["file"] })]],
  ["a2>out '>' x", [command("a2 > x", { outputs: ["out"] })]],
  ["a <(b)", [command("a"), "(", command("b"), ")"]],
  ["a # b \\\nc", [command("a"), command("c")]],
  ["a <<<text\nb\ntext", [command("a"), command("b"), command("text")]],
  ["a <<'END' >out\nit's; b\nEND\nc", [command("a", { outputs: ["out"] }), command("c")]],
  ["a <<-X <<Y\n\tb\n\tX\nc\nY\nd <<X\ne\nX", [command("a"), command("d")]],
  ['a "$(b<<E\n"; c\nE\n)"; d', [command("a $(b<<E\n)"), command("d")]],
  ["a <<NEVER\nb", [command("a"), command("b")]],
])("the steps of %j", (script, steps) => {
  expect(shellSteps(script)).toEqual(steps);
});

test.each([
  ["END-OF-TEXT", "END-OF-TEXT"],
  ["-END-1", "END-1"],
  ["'the end'", "the end"],
  ['"E.O.F"', "E.O.F"],
  ["\\E'O'F!", "EOF!"],
  [" '---'", "---"],
])("the here-document <<%s ends where sh ends it", (marker, end) => {
  const script = `cat <<${marker}\nbody\n${end}\necho after`;
  expect(shellSteps(script)).toEqual([command("cat"), command("echo after")]);
  expect(execFileSync("sh", ["-c", script], { encoding: "utf8" })).toBe("body\nafter\n");
});

test.each(["plain", "", "two words", "it's", '"$HOME"', "a\nb", "#", "2>x", "\\"])("%j stays one word", (text) => {
  expect(shellWords(shellWord(text))).toEqual([text]);
});

test.each([
  ["here-documents without an end", "a <<X\n".repeat(100_000)],
  ["shifts by many amounts", Array.from({ length: 20_000 }, (_, n) => `x = 1 << n-${n}`).join("\n")],
  ["one long marker", `a <<${"x".repeat(10_000_000)}`],
  ["quotes without an end", `"${"'\\'\\\" ".repeat(100_000)}`],
  ["one long string", `"${"x".repeat(10_000_000)}"`],
  ["one long number", "1".repeat(1_000_000)],
])("the command after %s is found", (_, text) => {
  expect(shellSteps(`${text}\nlast`).at(-1)).toEqual(command("last"));
});
