import { expect, test } from "vitest";
import { lineFinder } from "../../src/manifest/key-lines.js";

const lineOf = lineFinder(`# [[probe]] in a comment
metric = [
  { id = "a" },
  { id = "b", env = { X = "]" } },
]
[[probe]]
run = '''
[[probe]]
id = "in a string"
'''
id = "first"
[[probe]]
"id" = "second" # id = "again"
deps = [
  "a",
  "b",
]
[probe.env]
A.B = "c"
`);

test.each([
  [["metric", 1, "env", "X"], 4],
  [["probe", 0], 6],
  [["probe", 0, "id"], 11],
  [["probe", 1, "id"], 13],
  [["probe", 1, "deps", 1], 14],
  [["probe", 1, "run"], 12],
  [["probe", 1, "env", "A"], 19],
  [["vise"], 1],
])("%j is on line %i", (path, line) => {
  expect(lineOf(path)).toBe(line);
});
