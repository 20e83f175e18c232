import { describe, expect, test } from "vitest";
import { openFlakes, rerunRefusal } from "../../src/verdict/rerun-limit.js";
import { said } from "./support.js";

describe("the rerun limit, over a history that is newest first", () => {
  const flaky = (...ids) => ({ verdict: "indeterminate", counts: { flaky: ids.length }, flaky: ids });
  const verdict = (name, settled) => ({ verdict: name, counts: { flaky: 0 }, settled });
  test.each([
    ["one flake", false, [flaky("a")]],
    ["two flakes", true, [flaky("a"), flaky("b")]],
    ["a whole red between them", false, [flaky("a"), verdict("red"), flaky("a")]],
    ["a harness failure between them", true, [flaky("a"), verdict("indeterminate"), flaky("a")]],
    ["a narrowed green on the flaky probe", false, [flaky("a"), verdict("green", ["a"]), flaky("a")]],
    ["a narrowed green on another probe", true, [flaky("a"), verdict("green", []), flaky("a")]],
    ["a narrowed green on half of them", true, [flaky("a"), verdict("green", ["a"]), flaky("a", "b")]],
  ])("%s: refused is %s", (_name, refused, history) => {
    expect(rerunRefusal(openFlakes(history)) !== undefined).toBe(refused);
  });

  test("a verdict of any color covers, but only a flake that the journal names in full", () => {
    const open = (...history) => openFlakes(history).length;
    expect(["green", "partial", "red"].map((name) => open(verdict(name), flaky("a")))).toEqual([0, 0, 0]);
    expect(open(verdict("green", ["a"]), { ...flaky("a"), counts: { flaky: 2 } })).toBe(1);
    expect(open({ ...verdict("indeterminate"), flaky: [] })).toBe(0);
  });

  test("the refusal names each probe once, and the way out", () => {
    expect(said(rerunRefusal([flaky("a", "b"), flaky("a"), verdict("indeterminate")]))).toMatch(
      /^operator: .*\(a, b\).*; commit the fix/,
    );
  });
});
