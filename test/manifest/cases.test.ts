import { expect, test } from "vitest";
import { expandProbes } from "../../src/manifest/expand.js";
import { requireManifest } from "../../src/manifest/manifest.js";
import { manifest, project } from "../support/index.js";

function expand(keys, files = {}) {
  const repo = project({ "vise.toml": manifest({ p: { run: "true", ...keys } }), ...files });
  return expandProbes(repo.root, requireManifest(repo.root), new Map());
}

const LINES = { each_line: "l.txt" };

test.each([
  [LINES, "\ufeffa\r\n\r\n \t\r\n b \r\na", ["p:a", "p: b "]],
  [{ matrix: { B: ["1", "1"], A: ["x", "y z"] } }, "", ["p:A=x,B=1", 'p:A="y z",B=1']],
  [{ ...LINES, matrix: { A: ["x", ""] } }, "a\n", ["p:a A=x", 'p:a A=""']],
  [{ each: "*.txt", matrix: { A: ["x"] } }, "", ["p:l.txt A=x"]],
  [{ matrix: {} }, "", ["p"]],
])("%j over %j gives %j", (keys, text, ids) => {
  expect([...expand(keys, { "l.txt": text }).keys()]).toEqual(ids);
});

test("long lines that begin alike get short ids of their own, and keep their text", () => {
  const lines = ["a", "b"].map((end) => "x".repeat(500) + end);
  const probes = [...expand(LINES, { "l.txt": lines.join("\n") }).values()];
  expect(probes.map(({ id, caseLine }) => [id.length, caseLine])).toEqual(lines.map((line) => [103, line]));
});

test("a case is declared alike whatever its neighbours are", () => {
  const alone = expand({ ...LINES, matrix: { A: ["x"] } }, { "l.txt": "a\n" }).get("p:a A=x");
  const among = expand({ ...LINES, matrix: { A: ["y", "x"] } }, { "l.txt": "b\na\n" }).get("p:a A=x");
  expect(among).toMatchObject({ runHash: alone?.runHash, deps: alone?.deps });
});

test.each([
  ["matches no file", {}],
  ["is not a single file", { "l.txt/a": "a" }],
  ["has only blank lines", { "l.txt": " \n" }],
  ["cannot be read", { "l.txt": Buffer.from("\ufeffa", "utf16le") }],
  ["holds a NUL", { "l.txt": "a\0" }],
  ["over the 100,000 bytes", { "l.txt": "a".repeat(100_001) }],
])("a file of lines cannot run: %s", (cause, files) => {
  expect([...expand(LINES, files).values()].map(({ problem }) => problem?.cause)).toEqual([
    expect.stringContaining(cause),
  ]);
});

const numbers = (length) => Array.from({ length }, (_, at) => String(at));

test.each([
  ["both each and each_line", { ...LINES, each: "*" }],
  ["sets VISE_LINE", { ...LINES, env: { VISE_LINE: "x" } }],
  ["both env and matrix", { env: { A: "x" }, matrix: { A: ["y"] } }],
  ["at least one value", { matrix: { A: [] } }],
  ["vise pins TZ", { matrix: { TZ: ["UTC"] } }],
  ["limit of 100,000", { matrix: { A: numbers(999), B: numbers(999), C: numbers(999) } }],
  ["limit of 100,000", { ...LINES, matrix: { A: numbers(999) } }],
])("a manifest is refused: %s", (cause, keys) => {
  expect(() => expand(keys, { "l.txt": numbers(101).join("\n") })).toThrow(cause);
});
