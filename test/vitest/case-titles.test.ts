import { expect, test } from "vitest";
import { caseTitles } from "../../matchers/case-titles.js";

const loop: Record<string, unknown> = {};
loop.self = loop;

test.for<[string, unknown, string]>([
  ["%s and %s", ["a", 1n], "a and 1n"],
  ["%d %i %f", ["1.5", 1.5, -0], "1.5 1 -0"],
  ["%# %$ 100%% %s", "a", "0 1 100% a"],
  ["%j", { a: [1, "b", null] }, '{"a":[1,"b",null]}'],
  ["%j", new Map([["a", new Set([1])]]), "Map{ 'a' => Set{ 1 } }"],
  ["%j", { a: undefined, b: Number.NaN }, "{ a: undefined, b: NaN }"],
  ["%j", loop, "{ self: [Circular] }"],
  ["%s", new Date(0), "1970-01-01T00:00:00.000Z"],
  ["%o %o %o", [new TypeError("no"), /a/g, Math.max], "TypeError: no /a/g [Function max]"],
  ["%O", Buffer.from("a"), "Buffer[ 97 ]"],
  ["$a.b, $c.", { a: { b: "x\n" }, c: [1] }, "'x\\n', [ 1 ]."],
  ["$1 costs $price", ["a", "b"], "'b' costs $price"],
  ["%s", "x".repeat(100), "x".repeat(100)],
])("the template %s, row %#", ([template, item, title]) => {
  expect(caseTitles(template, [item])).toEqual([title]);
});

test.for<[string, unknown[]]>([
  ["$text", [{ text: `${"x".repeat(500)}a` }, { text: `${"x".repeat(500)}b` }]],
  ["%s", [1, "1"]],
  ["no placeholder", [{ a: 1 }, { a: 2 }]],
])("cases that read alike under %s get short, distinct titles, in any order", ([template, cases]) => {
  const titles = caseTitles(template, cases);
  expect(new Set(titles).size).toBe(2);
  for (const title of titles) expect(title).toMatch(/^.{1,101} #[0-9a-f]{8}$/);
  expect(caseTitles(template, cases.toReversed())).toEqual(titles.toReversed());
});
