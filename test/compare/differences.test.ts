import fc from "fast-check";
import { expect, test } from "vitest";
import { compareTraces } from "../../src/compare/differences.js";
import { findingsOf } from "../../src/compare/findings.js";
import { partsOf, traceOf } from "./traces.js";

const runsOf = (values) => values.map((value) => traceOf({ result: [value] }));
const compare = (old, now) => compareTraces({ old: runsOf(old), new: runsOf(now) });
const [A, B, C, D, E, F, G, H] = [..."abcdef01"].map((letter) => `${letter.repeat(7)}9-x`);

test.for([
  ["a field", [{ a: { b: true }, c: 1 }], [{ a: { b: 1 }, c: 1 }], [".a.b true -> 1"]],
  ["a lost and a gained field", [{ a: 1 }], [{ b: 1 }], [".a 1 -> none", ".b none -> 1"]],
  ["an item in the middle", [[1, 2, 3]], [[1, 3]], ["[1] 2 -> none"]],
  ["the order of keys", [{ a: 1, b: 2 }], [{ b: 2, a: 1 }], ["keys in the order .a .b -> keys in the order .b .a"]],
  ["no order in an instance", [{ a: 1, b: 2, $unordered: true }], [{ b: 2, a: 1 }], []],
  [
    "a method that is gone, and not one that is new",
    [{ $methods: ["a"] }],
    [{ $methods: ["b"] }],
    [".a <function> -> none"],
  ],
  [
    "noise beside a change",
    [
      { at: 1, n: 1 },
      { at: 2, n: 1 },
    ],
    [{ at: 3, n: 2 }],
    [".n 1 -> 2"],
  ],
  ["noise in a text", [`/a/${A}/x`, `/a/${B}/x`], [`/a/${C}/x`], []],
  ["a change in a noisy text", [`/a/${A}/x`, `/a/${B}/x`], [`/a/${C}/y`], [`"/a/${A}/x" -> "/a/${C}/y"`]],
  ["noise that has become nothing", [A, B], [null, null], [`"${A}" -> null`]],
  ["an id of another length", [A, B], ["undefined", "undefined"], [`"${A}" -> "undefined"`]],
  ["a minute that turns between the rounds", ["12:00", "12:01"], ["12:01", "12:01"], []],
  ["generated keys", [{ [A]: 1 }, { [B]: 1 }], [{ [C]: 2 }], [`["${A}"] 1 -> 2`]],
  [
    "one id in two places",
    [
      [A, A],
      [B, B],
    ],
    [
      [C, C],
      [D, D],
    ],
    [],
  ],
  [
    "one id that has become two",
    [
      [A, A],
      [B, B],
    ],
    [
      [C, E],
      [D, F],
    ],
    ["[1] <the same id as before> -> <another id>"],
  ],
  [
    "two ids that have become one",
    [
      [A, G],
      [B, H],
    ],
    [
      [C, C],
      [D, D],
    ],
    ["[1] <another id> -> <the same id as before>"],
  ],
  ["a spinner that comes and goes", ["ul\nspinner", "ul"], ["ul\nspinner", "ul\nspinner"], []],
  [
    "a change beside such a spinner",
    ["tea\nspinner", "tea"],
    ["coffee", "coffee\nspinner"],
    ['"tea\\nspinner" -> "coffee"'],
  ],
  [
    "a list of varying length",
    [
      [1, 1, 2],
      [1, 2],
    ],
    [[1, 1, 1, 2]],
    [],
  ],
] as const)("%s", ([, old, now, parts]) => {
  expect(partsOf(compare(old, now).differences)).toEqual(parts);
});

test("what was masked is counted", () => {
  expect(
    compare(
      [
        { at: 1, id: A },
        { at: 2, id: B },
      ],
      [{ at: 3, id: C }],
    ).masked,
  ).toBe(2);
});

test.for([
  ["a callback that is no longer called", { "callback f": [1] }, {}, {}, ["1 -> none"]],
  ["a page that was not at rest", { "page a": [1] }, {}, {}, []],
  ["a statement that took another's place", { "sql a": ["a"] }, { "sql b": ["b"] }, {}, ['"a" -> "b"']],
  ["what a failure cut off", { result: [1], "result b": [2] }, { result: [3] }, { outcome: "fails" }, ["1 -> 3"]],
  ["a failure with no other sign", { result: [1] }, { result: [1] }, { outcome: "fails" }, ["passes -> fails"]],
  [
    "an order, where nothing else changed",
    { order: [["a", "b"]] },
    { order: [["b", "a"]] },
    {},
    ['[0] "a" -> "b"', '[1] "b" -> "a"'],
  ],
  ["no order beside its cause", { order: [["a"]], "callback a": [1] }, { order: [[]] }, {}, ["1 -> none"]],
] as const)("%s", ([, old, now, more, parts]) => {
  expect(partsOf(compareTraces({ old: [traceOf(old)], new: [traceOf(now, more)] }).differences)).toEqual(parts);
});

const data = fc
  .jsonValue({ maxDepth: 3 })
  .map((value) => JSON.parse(JSON.stringify(value).replace(/"(literal|__proto__)"/g, '"k"')));

test("steady sides differ exactly when their values do", () => {
  fc.assert(
    fc.property(data, data, (old, now) => {
      expect(compare([old, old], [now, now]).differences.length > 0).toBe(JSON.stringify(old) !== JSON.stringify(now));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("sides that share a run never differ, whatever their other runs gave", () => {
  fc.assert(
    fc.property(data, data, data, (shared, one, other) => {
      expect(compare([one, shared], [shared, other]).differences).toEqual([]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("one mistake in many tests is one finding, and another mistake beside it is its own", () => {
  const differenceIn = (id, old, now) =>
    compareTraces({ old: [traceOf({ result: [old] }, {}, id)], new: [traceOf({ result: [now] }, {}, id)] }).differences;
  const findings = findingsOf([
    ...differenceIn("a", { pinned: true }, { pinned: 1 }),
    ...differenceIn("b", [{ pinned: false }], [{ pinned: 0 }]),
    ...differenceIn("c", { pinned: true, title: "a" }, { pinned: 1, title: "A" }),
  ]);
  expect(findings.map(({ test, others, diff }) => [test.title, others, diff])).toEqual([
    ["a", 2, "- pinned: true\n+ pinned: 1"],
    ["c", 0, '- pinned: true\n+ pinned: 1\n- title: "a"\n+ title: "A"'],
  ]);
});

test("a change under a quoted key is one finding, whichever request shows it", () => {
  const differenceIn = (id) => {
    const traceWith = (headers) => [traceOf({ [`response GET /${id}`]: [{ headers }] }, {}, id)];
    return compareTraces({ old: traceWith({ "content-type": "text/plain" }), new: traceWith({}) }).differences;
  };
  expect(findingsOf([...differenceIn("a"), ...differenceIn("b")]).map(({ others }) => others)).toEqual([1]);
});
