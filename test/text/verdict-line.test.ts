import { expect, test } from "vitest";
import { verdictLine } from "../../src/reply/text.js";

test.each([
  ["short", "a", "+20 more"],
  ["long", "a".repeat(100), "+27 more"],
  ["huge", "a".repeat(5000), "+29 more"],
  ["escaped", "\u200b".repeat(150), "+29 more"],
])("the verdict line for 30 %s ids fits in 400 characters, and counts the rest", (_, id, rest) => {
  const failures = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`${id}${n}`, {}]));
  const line = verdictLine({ verdict: "red", classes: ["behavior"], counts: { pass: 0, declared: 30 }, failures });
  expect(line.length).toBeLessThanOrEqual(400);
  expect(line.slice(-rest.length)).toBe(rest);
});

test("the verdict line names all plain moves as one, and a move with another result by its id", () => {
  const [kept, changed] = [{ move: { from: "a", to: "b" } }, { move: { from: "c", to: "d" } }];
  const failures = { a: kept, b: kept, c: changed, d: { ...changed, got: {} } };
  const line = verdictLine({ verdict: "indeterminate", counts: { pass: 0, declared: 4 }, failures });
  expect(line).toBe("GATE INDETERMINATE — 0/4: @moved, d");
});
