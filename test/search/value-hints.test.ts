import { expect, test } from "vitest";
import { textsBetween } from "../../src/search/pattern-differences.js";
import { Random } from "../../src/search/random.js";
import { ValueHints } from "../../src/search/value-hints.js";

const placed = (items) => items.map((item) => [item, 0]);

/** The texts that a few dozen draws make of `text`. */
function textsFor(text, { differing = [], onLines = [], strings = [], patterns = [] }, seed) {
  const said = { labels: onLines, lengths: [] };
  const literals = { strings: placed(strings), patterns: placed(patterns), numbers: [], names: [], options: [] };
  const hints = new ValueHints({ functions: [], differing, onLines: said, inFunctions: said, literals });
  const random = new Random(seed);
  return Array.from({ length: 40 }, () => hints.textFor(text, random));
}

const PLACEHOLDERS = ["\\{[1-9]\\d*\\}", "\\{\\d+\\}"];

test.for([
  ["a string that only one side has", "abc", { differing: ["*"], strings: ["*", "other"] }, /^\*$/],
  ["what a changed line divides at", "bar", { onLines: ["-"], strings: ["-"] }, /^bar-a$/],
  ["a decoder that only one side calls", "key", { differing: ["decode"] }, /^key&/],
  ["a changed pattern", "echo {1}", { differing: PLACEHOLDERS, patterns: PLACEHOLDERS }, /^echo \{0\d*\}$/],
])("%s soon gives its text, for every seed", ([, text, changed, wanted]) => {
  for (let seed = 0; seed < 20; seed++)
    expect(textsFor(text, changed, seed)).toContainEqual(expect.stringMatching(wanted));
});

test.for([
  ["^\\d+$", "^\\d{1,2}$"],
  ["^a.b$", "^a\\.b$"],
  ["<(.+)>", "<(.*)>"],
])("each text between /%s/ and /%s/ is matched in two ways", (patterns) => {
  const texts = textsBetween(patterns);
  expect(texts).not.toEqual([]);
  for (const text of texts) expect(RegExp(patterns[0]).exec(text)).not.toEqual(RegExp(patterns[1]).exec(text));
});

test("a pattern that backtracks for ever, or is none, still leaves samples", () => {
  expect(textsBetween(["^(a*)*$", "^a{50}b$", "("])).not.toEqual([]);
  expect(textsBetween(["^(a*)*$", "^a{50}b$"])).not.toEqual([]);
});
