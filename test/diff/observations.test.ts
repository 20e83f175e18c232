import fc from "fast-check";
import { expect, test } from "vitest";
import { bodyOf } from "../../cli/review/screen.js";
import { diffObservations } from "../../src/diff/observations.js";
import { panesOf } from "../../src/report/changes/panes.js";
import { block } from "../../src/report/markdown-blocks.js";
import { bytesOf, observed } from "./outputs.js";

const sides = (before, after) => [observed({ stdout: before }), observed({ stdout: after })] as const;
const diff = (before, after) => diffObservations(...sides(before, after), bytesOf);
const changed = (shown) => shown.split("\n").filter((row) => /^[-+]/.test(row));
const pageRows = (before, after) => panesOf(...sides(before, after), bytesOf)[0].rows;
const drawn = (side) => side?.spans.map(([text]) => text).join("");
const pageChanges = (before, after) =>
  pageRows(before, after).flatMap((row) => (row.same === false ? [[drawn(row.before), drawn(row.after)]] : []));
const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index}\n`);

const pieces = [
  "a",
  "b",
  "\n",
  "\n",
  "\r",
  "\t",
  " ",
  "\x1b[2J",
  "é",
  "e\u0301",
  "\u202e",
  "::error::",
  "x".repeat(200),
];
const text = fc.array(fc.constantFrom(...pieces), { maxLength: 300, size: "max" }).map((parts) => parts.join(""));

test("any two unequal outputs give a short diff that shows a change and is safe to print", () => {
  const output = fc.oneof(text, fc.uint8Array());
  fc.assert(
    fc.property(output, output, (before, after) => {
      fc.pre(!Buffer.from(before).equals(Buffer.from(after)));
      const rows = diff(before, after).split("\n");
      expect(rows.length).toBeLessThan(45);
      expect(rows.some((row) => /^[-+]/.test(row))).toBe(true);
      for (const row of rows) expect(row).not.toMatch(/[\p{Cc}\p{Cf}]|^\s*::/u);
    }),
    { seed: 1729, numRuns: 500 },
  );
});

test("two spellings of one letter are told apart", () => {
  expect(diff("caf\u00e9\n", "cafe\u0301\n")).toBe("@@ stdout, line 1 @@\n- caf\\u{e9}\n+ cafe\\u{301}");
});

test("a line inserted into a long text is all that is shown", () => {
  const lines = Array.from({ length: 1000 }, (_, index) => `line ${index}\n`);
  const rows = diff(lines.join(""), lines.toSpliced(500, 0, "new\n").join("")).split("\n");
  expect(rows).toEqual(["@@ stdout, line 501 @@", "  line 498", "  line 499", "+ new", "  line 500", "  line 501"]);
});

test.each([
  { change: "a line feed that becomes a carriage return", before: "a\nb", after: "a\rb", shows: "+ a\\rb" },
  { change: "lost final newlines", before: "x\n\n", after: "x", shows: /newline/ },
  { change: "a space that becomes a tab", before: "a b\n", after: "a\tb\n", shows: "+ a\\tb" },
  { change: "trailing spaces", before: "a\n", after: "a  \n", shows: "+ a··" },
  { change: "a byte order mark", before: "a\n", after: "\ufeffa\n", shows: /feff|ef bb bf/i },
])("$change is visible", ({ before, after, shows }) => {
  expect(diff(before, after)).toMatch(shows);
});

test("binary output is shown as offset and hex", () => {
  const shown = diff(Buffer.from([1, 2, 0xff]), Buffer.from([1, 2, 0xfe]));
  expect(shown).toMatch(/(offset|byte) (0x0*)?2\b/);
  expect(shown).toMatch(/^- .*\bff\b.*\n\+ .*\bfe\b/im);
});

test("40,000 changed lines fit in a screenful", () => {
  const shown = diff("old\n".repeat(40_000), "new\n".repeat(40_000));
  expect(shown).toMatch(/- old.*\+ new/s);
  expect(shown.split("\n").length).toBeLessThanOrEqual(50);
});

test("a line of 8,000 characters is clipped around the one that changed", () => {
  const line = (middle: string) => `${"x".repeat(5000)}${middle}${"x".repeat(2999)}\n`;
  const shown = diff(line("A"), line("B"));
  expect(shown).toMatch(/xAx.*\n.*xBx/);
  expect(shown.length).toBeLessThan(800);
});

test.each([
  ["words", "lorem ipsum ".repeat(420)],
  ["one word", "x".repeat(5000)],
])("a 5 KB line of %s that changes at both ends shows both changes", (_kind, middle) => {
  const [before, after] = [`A${middle}B\n`, `C${middle}D\n`];
  const both = [/A.*…\(\d+ unchanged\)….*B$/, /C.*…\(\d+ unchanged\)….*D$/].map((row) => expect.stringMatching(row));
  expect(changed(diff(before, after))).toEqual(both);
  expect(pageChanges(before, after)).toEqual([both]);
});

test("a cut in a line says whether it hides a change", () => {
  const line = (mark) => `${`${mark}${"x".repeat(500)}`.repeat(9)}\n`;
  expect(diff(line("A"), line("B"))).toMatch(/unchanged\)….*more, with changes\)…$/);
});

test.each([1000, 200_000])("%i lines that gain a header, and whose last one changes, show only that", (count) => {
  const lines = numbered(count);
  const [before, after] = [lines.join(""), ["header\n", ...lines.slice(0, -1), "last\n"].join("")];
  expect(changed(diff(before, after))).toEqual(["+ header", `- line ${count - 1}`, "+ last"]);
  expect(pageChanges(before, after)).toEqual([
    [undefined, "header"],
    [`line ${count - 1}`, "last"],
  ]);
});

test("a diff that is cut counts the differences below", () => {
  const lines = numbered(30_000);
  const shown = diff(lines.join(""), lines.map((line, at) => (at % 10 ? line : `new ${line}`)).join(""));
  expect(shown).toMatch(/\n… and 2996 more differences below$/);
});

test("a diff says when it may not be the shortest", () => {
  const [before, after] = ["a\n".repeat(20_000) + "b\n".repeat(20_000), "b\n".repeat(20_000) + "a\n".repeat(20_000)];
  expect(diff(before, after)).toContain("too many lines moved to find the shortest diff");
  expect(pageRows(before, after)).toContainEqual(expect.stringContaining("too many lines moved"));
  expect(diff(numbered(30_000).join(""), numbered(30_000).reverse().join(""))).not.toContain("too many");
});

test.each([
  ["a tab and a backslash with a t", "a\tb", "a\\tb", "a\\tb", "a\\\\tb"],
  ["an escape character and its escape", "\x1b", "\\x1b", "\\x1b", "\\\\x1b"],
  ["a trailing space and a dot", "a ", "a·", "a·", "a\\u{b7}"],
  ["a cut mark", "a", "…(9 unchanged)…", "a", "\\u{2026}(9 unchanged)…"],
  ["Latin-1 and UTF-8", Buffer.from("café", "latin1"), "café", "caf\\xe9", "café"],
  ["a word's two spellings beside another change", "é 1", "e\u0301 2", "\\u{e9} 1", "e\\u{301} 2"],
  ["an emoji with and without its selector", "❤\ufe0f", "❤", "❤\\u{fe0f}", "❤"],
  ["a Persian word with and without its non-joiner", "آن\u200cها", "آنها", "آن\\u{200c}ها", "آنها"],
  ["two emoji, joined and apart", "👩\u200d💻", "👩💻", "👩\\u{200d}💻", "👩💻"],
  ["an emoji sequence and its first part", "👩\u200d💻", "👩", "👩\u200d💻", "👩"],
  ["a flag and text hidden behind one", "🏴", "🏴\u{e0068}\u{e007f}", "🏴", "🏴\\u{e0068}\\u{e007f}"],
])("%s look different, in text, Markdown and the page", (_kind, before, after, was, is) => {
  expect(changed(diff(before, after))).toEqual([`- ${was}`, `+ ${is}`]);
  expect(changed(block(diff(before, after), 6000, "diff"))).toEqual([`- ${was}`, `+ ${is}`]);
  expect(pageChanges(before, after)).toEqual([[was, is]]);
});

test.each(["C:\\temp\\new \\\\host \\d+", "👩‍👩‍👧 ❤️ 1️⃣ 👩🏽‍💻", "می‌خواهم", "Loading… a · b"])(
  "%s reads as it is",
  (line) => {
    const [before, after] = [`${line} 1\n`, `${line} 2\n`];
    expect(changed(block(diff(before, after), 6000, "diff"))).toEqual([`- ${line} 1`, `+ ${line} 2`]);
    expect(pageChanges(before, after)).toEqual([[`${line} 1`, `${line} 2`]]);
  },
);

test("Markdown does not cut a line before its change", () => {
  const line = (mark) => `${`${"\u200b".repeat(200)}${mark}`.repeat(4)}\n`;
  expect(
    block(diff(line("A"), line("B")), 6000, "diff")
      .match(/[AB]/g)
      .join(""),
  ).toBe("AAAABBBB");
});

test("a binary diff says whether the bytes after it differ", () => {
  const bytes = (first, last) => Buffer.from([first, ...Buffer.alloc(100), last]);
  expect(diff(bytes(1, 1), bytes(2, 2))).toContain("differ too");
  expect(diff(bytes(1, 1), bytes(2, 1))).not.toContain("differ too");
});

test("the diff of an output's kept beginning says that the rest is unknown", () => {
  const [before, after] = sides("a\nb\nc\nd\n", "A\nb\nc");
  after.stdout.large = true;
  const shown = diffObservations(before, after, bytesOf);
  expect(changed(shown)).toEqual(["- a", "+ A"]);
  expect(shown).toContain("the rest was not kept, and may differ too");
});

test("in review, a line that wraps does not look like two lines", () => {
  const body = bodyOf("- abcdef\n+ abc\n+ def", { columns: 5, rows: 24 });
  expect(body).toEqual(["- abc", "-↪def", "+ abc", "+ def"]);
});
