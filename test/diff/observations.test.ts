import fc from "fast-check";
import { expect, test } from "vitest";
import { diffObservations } from "../../src/diff/observations.js";
import { hashOf } from "../../src/util/hash.js";

function diff(before, after) {
  const sides = [Buffer.from(before), Buffer.from(after)];
  const bytes = new Map(sides.map((side) => [hashOf(side), side]));
  const [was, now] = sides.map((side) => ({ exit: 0, stdout: { hash: hashOf(side), large: false }, files: new Map() }));
  return diffObservations(was, now, (hash) => bytes.get(hash));
}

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
