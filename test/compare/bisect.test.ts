import fc from "fast-check";
import { expect, test } from "vitest";
import { bisect } from "../../src/compare/causes/bisect.js";

/** Each program is a function from the edits that it has to its result. */
async function causesOf(count, programs, { isConfirmed = true, mostRuns = Infinity } = {}) {
  const edits = Array.from({ length: count }, (_, at) => at);
  const results = (applied) => programs.map((program) => program(new Set(applied)));
  let runs = 0;
  const symptoms = programs.map((_, at) => ({ old: results([])[at], new: results(edits)[at], isConfirmed }));
  const run = async (applied) => (++runs > mostRuns ? undefined : results(applied));
  const steps = await bisect(symptoms, { edits, canUndo: () => true, run });
  return { causes: steps.map((own) => own.map((step) => step.edits)), runs };
}
const showing =
  (...some) =>
  (has) =>
    some.filter((edit) => has.has(edit)).join();

test("each edit that shows in a result is a cause of it, and no other is", async () => {
  const cases = fc
    .integer({ min: 1, max: 60 })
    .chain((count) =>
      fc.tuple(
        fc.constant(count),
        fc.array(fc.uniqueArray(fc.nat(count - 1), { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 5 }),
      ),
    );
  await fc.assert(
    fc.asyncProperty(cases, async ([count, lists]) => {
      const { causes } = await causesOf(
        count,
        lists.map((list) => showing(...list)),
      );
      expect(causes).toEqual(lists.map((list) => list.toSorted((a, b) => a - b).map((edit) => [edit])));
    }),
    { seed: 1 },
  );
});

test("one edit needs no run, and one among 64 needs six", async () => {
  expect(await causesOf(1, [showing(0)])).toEqual({ causes: [[[0]]], runs: 0 });
  expect(await causesOf(64, [showing(41)])).toEqual({ causes: [[[41]]], runs: 6 });
});

test.for([
  ["gives another result", "half rewritten"],
  ["is broken", undefined],
])("a rewrite that %s when it is half done is no cause, wherever the mistake lies", async ([, half]) => {
  for (const mistake of [0, 3, 7]) {
    const program = (has) => (has.has(2) !== has.has(5) ? half : String(has.has(mistake)));
    expect((await causesOf(8, [program])).causes).toEqual([[[mistake]]]);
  }
});

test("edits that only run together are one cause", async () => {
  const program = (has) => (has.has(2) !== has.has(3) ? undefined : String(has.has(2)));
  expect((await causesOf(6, [program])).causes).toEqual([[[2, 3]]]);
});

test("a difference is kept where no edit is known", async () => {
  const symptoms = [{ old: "1", new: "2", isConfirmed: true }];
  expect(await bisect(symptoms, { edits: [], canUndo: () => true, run: async () => [] })).toEqual([
    [{ edits: [], old: "1", new: "2" }],
  ]);
});

test("when time is up, a cause has all the edits that it may be", async () => {
  expect((await causesOf(8, [showing(6)], { mostRuns: 1 })).causes).toEqual([[[4, 5, 6, 7]]]);
});

test("what was never confirmed has a cause only if undoing it brings the old result back", async () => {
  const racy = (has) => (has.size === 7 && !has.has(4) ? "true" : String(has.has(4)));
  expect((await causesOf(8, [showing(1), racy], { isConfirmed: false })).causes).toEqual([[[1]], []]);
});
