import { expect, test } from "vitest";
import { compareTraces } from "../../src/compare/differences.js";
import { LikelyNoise, placesIn } from "../../src/scenarios/tests/likely-noise.js";

const scenario = { id: "a", file: "a.test.js", line: 1, title: "a", role: "test" };

function traceOf(name, fields) {
  const observations = () => [
    { boundary: "result", name, step: { line: 1, code: name }, value: { fields: Object.entries(fields) } },
  ];
  return {
    scenario,
    outcome: "passes",
    digest: JSON.stringify(fields),
    reached: [],
    isExposed: true,
    draws: 0,
    observations,
  };
}

test("what differed in a test that agrees comes last in any variation, and so does a time", () => {
  const noise = new LikelyNoise([{ old: traceOf("f(1)", { ".key": "x" }), new: traceOf("f(1)", { ".key": "y" }) }]);
  const { differences } = compareTraces({
    old: [traceOf("f(2)", { ".key": "p", ".at": "2020-01-01T00:00:00Z", ".total": 1 })],
    new: [traceOf("f(2)", { ".key": "q", ".at": "2020-01-01T00:00:01Z", ".total": 2 })],
  });
  expect(placesIn(differences)).toEqual(["result .at", "result .key", "result .total"]);
  expect(placesIn(noise.without(differences))).toEqual(["result .total"]);
});
