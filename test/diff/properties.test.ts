import fc from "fast-check";
import { expect, test } from "vitest";
import { A_SCREENFUL, IN_FULL } from "../../src/diff/contents.js";
import { groupChanges } from "../../src/diff/groups.js";
import { diffObservations } from "../../src/diff/observations.js";
import { align } from "../../src/diff/sequences.js";
import { panesOf } from "../../src/report/changes/panes.js";
import { inert } from "../../src/text/inert.js";
import { bytesOf, observed } from "./outputs.js";

const SEEDED = { seed: 1729, numRuns: 2000 };

const TEXT = [
  "a",
  "t",
  "r",
  "n",
  "\n",
  "\n",
  "\n",
  "\r",
  "\t",
  " ",
  "\\",
  "\\",
  "\x1b",
  "x1b",
  "xe9",
  "u{200b}",
  "\u200b",
];
const MARKS = ["·", "…", "… 2 more lines", "…(9 unchanged)…", "\\ no newline at the end", "::", "##[", "x".repeat(130)];
const LETTERS = ["é", "e\u0301", "❤", "\ufe0f", "👩", "\u200d", "م", "\u200c", "\ufffd", "\u00a0"];
const piece = fc.constantFrom(
  ...[...TEXT, ...MARKS, ...LETTERS, [0xe9], [0xf0, 0x9f]].map((each) => Buffer.from(each)),
);
const text = fc.array(piece, { maxLength: 40, size: "max" });
const bytes = fc.array(fc.constantFrom(0, 1, 10, 65, 255), { maxLength: 60, size: "max" });

/** Mostly an output and a slight edit of it, since unrelated outputs seldom look alike. */
const slightEdit = fc
  .tuple(
    text,
    fc.array(fc.tuple(fc.nat(40), fc.nat(2), fc.array(piece, { maxLength: 2 })), { minLength: 1, maxLength: 3 }),
  )
  .map(([old, edits]) => [old, edits.reduce((now, [at, count, added]) => now.toSpliced(at, count, ...added), old)])
  .map((sides) => sides.map((side) => Buffer.concat(side)));
const anyOutput = fc.oneof(
  text.map((parts) => Buffer.concat(parts)),
  bytes.map((each) => Buffer.from(each)),
);
const outputs = fc
  .oneof({ arbitrary: slightEdit, weight: 3 }, fc.tuple(anyOutput, anyOutput))
  .filter(([before, after]) => !before.equals(after));

const sides = (before, after) => [observed({ stdout: before }), observed({ stdout: after })] as const;
const diffRows = (before, after, extent) => diffObservations(...sides(before, after), bytesOf, extent).split("\n");
const asLatin1 = (characters) => Buffer.from(characters).toString("latin1");

/** The bytes of a row, read as the manual says. */
function unescaped(row, asWritten) {
  const line = asLatin1(row.slice(2).replace(/·+$/, (dots) => " ".repeat(dots.length)));
  if (asWritten) return line;
  return line.replace(/(\\+)([rt]|x[0-9a-f]{2}|u\{[0-9a-f]+\})/g, (_, run, body) => {
    const literal = "\\".repeat(run.length >> 1);
    if (run.length % 2 === 0) return literal + body;
    if (body[0] === "x") return literal + String.fromCharCode(Number.parseInt(body.slice(1), 16));
    return literal + ({ r: "\r", t: "\t" }[body] ?? asLatin1(String.fromCodePoint(Number.parseInt(body.slice(2), 16))));
  });
}

/** Applies a printed diff, knowing only the old output. */
function applied(before, rows) {
  const binary = rows[0].includes("binary");
  const asWritten = rows.some((row) => row.startsWith("\\ the backslashes"));
  const old = before.toString("latin1");
  const open = !binary && /[^\n]$/.test(old) && !rows.some((row) => row.startsWith("\\ no newline"));
  const items = binary ? [...old] : ((open ? `${old}\n` : old).match(/[^\n]*\n|[^\n]+/g) ?? []);
  const read = (row, at) =>
    binary
      ? [...Buffer.from(row.slice(12).replaceAll(" ", ""), "hex").toString("latin1")]
      : [unescaped(row, asWritten) + (rows[at + 1]?.startsWith("\\ no newline") ? "" : "\n")];
  let [result, next, begun] = ["", 0, false];
  for (const [at, row] of rows.entries()) {
    if (row.startsWith("@@")) {
      const start = Number(/\d+/.exec(row)[0]) - (binary ? 0 : 1);
      result += items.slice(next, start).join("");
      [next, begun] = [start, false];
    } else if (row.startsWith("+")) result += read(row, at).join("");
    else if (row.startsWith("-")) for (const item of read(row, at)) expect(items[next++]).toBe(item);
    begun ||= /^[-+]/.test(row);
    if (begun && /^( |$)/.test(row)) {
      result += items[next++];
    }
  }
  result += items.slice(next).join("");
  return Buffer.from(open ? result.slice(0, -1) : result, "latin1");
}

test("the old output and the full diff give the new output", () => {
  fc.assert(
    fc.property(outputs, ([before, after]) => {
      expect(applied(before, diffRows(before, after, IN_FULL))).toEqual(after);
    }),
    SEEDED,
  );
});

test("the two sides of a diff never look alike, and printing it changes nothing", () => {
  const look = (shown) => shown.replace(/\p{Default_Ignorable_Code_Point}| +$/gmu, "").normalize();
  fc.assert(
    fc.property(outputs, fc.constantFrom(A_SCREENFUL, IN_FULL), ([before, after], extent) => {
      const rows = diffRows(before, after, extent);
      expect(rows.map(inert)).toEqual(rows);
      const changes = rows.join("\n").matchAll(/^((?:-.*\n(?:\\ no.*\n)?)+)((?:\+.*\n?(?:\\ no.*\n?)?)+)/gm);
      for (const [, ...both] of changes) {
        const [was, is] = both.map((side) => look(side.replace(/\n$/, "").replace(/^[-+]/gm, "")));
        expect(was).not.toBe(is);
      }
      for (const row of panesOf(...sides(before, after), bytesOf)[0].rows) {
        if (typeof row === "string" || row.same) continue;
        const drawn = (side) => side && JSON.stringify(side.spans.map(([part, marked]) => [look(`${part}|`), marked]));
        expect(drawn(row.before)).not.toBe(drawn(row.after));
      }
    }),
    SEEDED,
  );
});

test("a group's members differ from its shown diff only in unchanged context", () => {
  // The context has no word of the edits, so what is left without it is all that changed.
  const edit = fc.constantFrom(
    ["old", "new"],
    ["new", "old"],
    ["old", "other"],
    ["", "p-q-"],
    ["", "q-p-"],
    ["p-", ""],
  );
  const line = fc.tuple(fc.constantFrom("A", "B"), fc.option(edit, { freq: 2 }));
  const probe = fc.tuple(fc.constantFrom("a.txt", "b.txt"), fc.array(line, { maxLength: 3 }), fc.boolean());
  let shared = 0;
  fc.assert(
    fc.property(fc.array(probe, { minLength: 10, maxLength: 20 }), (probes) => {
      const changes = probes.map(([name, lines, lost]) => {
        const side = (at) => lines.map(([context, words], n) => `${context}${n}(${words?.[at] ?? ""})\n`).join("");
        const edits = lost ? side(0) : lines.flatMap(([, words]) => (words ? [words] : []));
        return {
          id: JSON.stringify(lost || edits.length > 0 ? [name, edits] : []),
          label: "behavior",
          before: observed({ tree: { [name]: side(0) } }),
          after: observed({ tree: lost ? {} : { [name]: side(1) } }),
        };
      });
      for (const { members } of groupChanges(changes, bytesOf)) {
        expect(new Set(members.map(({ id }) => id)).size).toBe(1);
        if (new Set(members.map(({ before }) => JSON.stringify([...before.tree]))).size > 1 && members[0].id !== "[]")
          shared++;
      }
    }),
    { ...SEEDED, numRuns: 300 },
  );
  expect(shared).toBeGreaterThan(10);
});

test("an alignment keeps only what is equal, and as much as any could unless it says otherwise", () => {
  const longestCommon = (a, b) => {
    let above = new Array(b.length + 1).fill(0);
    for (const item of a) {
      const row = [0];
      for (const [at, other] of b.entries())
        row.push(item === other ? above[at] + 1 : Math.max(row[at], above[at + 1]));
      above = row;
    }
    return above.at(-1);
  };
  const pair = fc.constantFrom(2, 20, 60, 400).chain((max) => {
    const sequence = fc.uint32Array({ max, maxLength: 250, size: "max" });
    return fc.tuple(sequence, sequence);
  });
  const seen = new Set();
  fc.assert(
    fc.property(pair, fc.constantFrom(0, 1e6), ([before, after], spareSteps) => {
      const { changes, minimal } = align(before, after, spareSteps);
      const kept = [...before].filter(
        (_, at) => !changes.some(({ oldStart, oldEnd }) => at >= oldStart && at < oldEnd),
      );
      const left = [...after].filter((_, at) => !changes.some(({ newStart, newEnd }) => at >= newStart && at < newEnd));
      expect(kept).toEqual(left);
      if (minimal) expect(kept.length).toBe(longestCommon(before, after));
      seen.add(minimal);
    }),
    { ...SEEDED, numRuns: 400 },
  );
  expect(seen.size).toBe(2);
});
