import { expect, test } from "vitest";
import { hashOf } from "../../src/util/hash.js";
import { findMoves, routesOf } from "../../src/verdict/moves.js";

/** Each id has its result, and may have the content of its case after a bar. */
function probes(results: Record<string, string>) {
  return new Map(
    Object.entries(results).map(([id, text]) => {
      const [result = "", content] = text.split("|");
      const deps = new Map(content ? [[id.split(/:| > /).at(-1) ?? "", hashOf(content)]] : []);
      const source = id.includes(" > ") ? { file: id.split(" > ")[0] ?? "" } : undefined;
      const observation = { value: { hash: hashOf(result), large: false }, files: new Map() };
      return [id, { runHash: "", deps, source, observation }];
    }),
  );
}

type Row = [string, Record<string, string>, Record<string, string>];

test.each<Row>([
  ["a moved case with another result", { "p:a/x": "r|c" }, { "p:b/x": "s|c" }],
  ["a renamed case with another result", { "p:a/x": "r|c" }, { "p:a/y": "s|c" }],
  ["a moved and edited case", { "p:a/x": "r|c" }, { "p:b/x": "s|d" }],
  ["equal cases", { "p:a/1/x": "r|c", "p:a/2/x": "s|c" }, { "p:b/1/x": "s|c", "p:b/2/x": "r|c" }],
  ["a renamed file with swapped results", { "a > x": "r", "a > y": "s" }, { "b > x": "s", "b > y": "r" }],
  ["a renamed suite", { "a > s > x": "r" }, { "a > t > x": "s" }],
  ["a file and its cases", { "a > s > c/x": "r|c" }, { "b > s > d/x": "s|c" }],
  [
    "a title that two files have",
    { "a > x": "1", "a > z": "1", "b > y": "1", "b > z": "1" },
    { "c > x": "1", "c > z": "1", "d > y": "1", "d > z": "1" },
  ],
  ["a new title with the same result", { "a > x": "rare" }, { "a > y": "rare" }],
  ["renamed calls", { "a:f({ b: 1 })": "r" }, { "b:f({ b: 1 })": "s" }],
])("it pairs %s", (_, before, after) => {
  const moves = findMoves(probes(before), probes(after)).map(({ from, to }) => [from, to]);
  expect(moves.sort()).toEqual(Object.keys(before).map((id, at) => [id, Object.keys(after)[at]]));
});

test.each<Row>([
  ["another case with the same result", { "p:a/x": "rare|c" }, { "p:a/y": "rare|d" }],
  ["another call with the same result", { "p:f(1)": "rare" }, { "p:f(2)": "rare" }],
  ["another title with a common result", { "a > x": "true" }, { "a > y": "true" }],
  ["another title with another result", { "a > x": "r" }, { "a > y": "s" }],
  ["the first matchers of two tests", { "a > x > #1": "r" }, { "a > y > #1": "s" }],
  ["a copy", { "a > x": "r" }, { "a > x": "r", "b > x": "r" }],
  ["two that fit equally well", { "a > x": "r", "b > x": "r" }, { "c > x": "r" }],
])("it does not pair %s", (_, before, after) => {
  expect(findMoves(probes(before), probes(after))).toEqual([]);
});

test("10,000 cases with one name and one content are told apart by their folders", () => {
  const under = (top: string) =>
    probes(Object.fromEntries(Array.from({ length: 10_000 }, (_, n) => [`p:${top}/${n}/in`, "r|c"])));
  const moves = findMoves(under("old"), under("new/sub"));
  expect([moves.length, routesOf(moves)]).toEqual([10_000, "p:old → p:new/sub"]);
});

test.each(["", "true", "false", "null", "undefined", "0", "1", "-1", "[]", "{}", "ok"])(
  "the result %j says nothing of which probe gave it",
  (text) => {
    for (const result of [text, `${text}\n`])
      expect(findMoves(probes({ x: result }), probes({ y: result }))).toEqual([]);
  },
);
