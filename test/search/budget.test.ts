import { expect, onTestFinished, test, vi } from "vitest";
import { Budget } from "../../src/search/budget.js";

function budgetAfter(options, seconds) {
  const clock = vi.spyOn(performance, "now").mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const budget = new Budget(options);
  clock.mockReturnValue(1000 * seconds);
  return budget;
}

test.for([
  ["getting ready, in its share", {}, 9, 0.8, false],
  ["getting ready, past its share", {}, 11, 0.8, true],
  ["getting ready under a short time", { time: 0.5 }, 9, 0.8, false],
  ["varying under a short time", { time: 0.5 }, 3, 1, true],
  ["a number of runs", { runs: 5 }, 1000, 0.8, false],
] as const)("a phase is cut off: %s", ([, options, seconds, share, isPast]) => {
  expect(budgetAfter(options, seconds).isPast(share)).toBe(isPast);
});

test.for([
  [10, 3, 0.3],
  [10, 12, 0.8],
  [0.5, 3, 0],
])("of %d s, with %d s spent on getting ready, varying begins at the share %d", ([time, seconds, share]) => {
  const budget = budgetAfter({ time }, seconds);
  budget.beginVarying();
  expect(budget.share).toBeCloseTo(share);
});
