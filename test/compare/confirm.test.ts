import { expect, test } from "vitest";
import { confirmDifferences } from "../../src/compare/confirm.js";
import { seeded } from "../../src/values/seeded.js";
import { partsOf, traceOf } from "./traces.js";

/** `give` is the program: what the one scenario shows on a side. Undefined is a run that leaves no trace. */
async function confirm(give, more = {}) {
  const reruns = [];
  const run = (side, request) => {
    const value = give(side, request);
    return new Map(
      value === undefined ? [] : [["t", traceOf({ result: [value] }, typeof more === "function" ? more(side) : more)]],
    );
  };
  const first = { isAlone: false, seed: 0, isFirst: true };
  const result = await confirmDifferences(
    { old: [run("old", first)], new: [run("new", first)] },
    {
      rerun: async (sides, request) => {
        reruns.push(`${sides}${request.isAlone ? " alone" : ""}`);
        return Object.fromEntries(sides.map((side) => [side, run(side, request)]));
      },
    },
  );
  return {
    parts: partsOf(result.differences),
    compared: result.compared.length,
    unsettled: result.unsettled.length,
    reruns,
  };
}

test("sides that agree run once", async () => {
  expect(await confirm(() => 1)).toEqual({ parts: [], compared: 1, unsettled: 0, reruns: [] });
});

test("a difference comes again three times, alone", async () => {
  expect(await confirm((side) => side)).toMatchObject({
    parts: ['"old" -> "new"'],
    reruns: Array(3).fill("old,new alone"),
  });
});

test("one that needs the tests before it is confirmed among them", async () => {
  expect(await confirm((side, { isAlone }) => (isAlone ? "" : side))).toMatchObject({
    parts: ['"old" -> "new"'],
    reruns: ["old,new alone", "old,new", "old,new", "old,new"],
  });
});

test("a time costs one more run of the old side", async () => {
  let second = 10;
  expect(await confirm(() => `at 2031-01-02T03:04:${second++}Z`)).toMatchObject({
    parts: [],
    compared: 1,
    reruns: ["old"],
  });
});

test("a scenario that no changed code could affect does not differ", async () => {
  expect(await confirm((side) => side, { isExposed: false })).toMatchObject({ parts: [], compared: 1, reruns: [] });
});

test("one that cannot be run again is not compared", async () => {
  expect(await confirm((side, { isFirst }) => (isFirst ? side : undefined))).toMatchObject({
    parts: [],
    compared: 0,
    unsettled: 1,
  });
});

test("numbers that a further draw has shifted are noise", async () => {
  const give = (side, { seed }) => 1000 * seed + (side === "old" ? 1 : 2);
  expect(await confirm(give, (side) => ({ draws: side.length + Number(side === "new") }))).toMatchObject({
    parts: [],
    compared: 1,
  });
  expect((await confirm(give)).parts).toEqual(["1 -> 2"]);
});

test("a race that is a fair coin raises no alarm in 2,000 comparisons", async () => {
  const random = seeded("race");
  for (let count = 0; count < 2000; count++)
    expect((await confirm(() => random() < 0.5, { isTimed: true })).parts).toEqual([]);
});
