import { expect, onTestFinished, test, vi } from "vitest";
import { fittedTime, RunPlanner } from "../../src/scenarios/tests/pace.js";
import { Budget } from "../../src/search/budget.js";

/** The first run that is planned for tests of 85 ms, which come from ten files in turn. */
function firstRun(pace, allowance) {
  const clock = vi.spyOn(performance, "now").mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const planner = new RunPlanner(pace, new Budget(allowance), () => 85);
  const some = [];
  for (let at = 0; planner.hasRoom(some); at++) {
    const file = `${at % 10}.test.js`;
    if (planner.admits(file)) some.push({ test: { file }, edits: [] });
  }
  return { variations: some.length, files: new Set(some.map(({ test }) => test.file)).size };
}

test.for([
  ["a quick runner keeps most of the time for later runs", { start: 400, file: 0 }, { time: 10 }, 24, 4],
  ["a slow runner gets it all at once", { start: 4000, file: 0 }, { time: 10 }, 60, 4],
  ["slow files are few", { start: 4000, file: 1000 }, { time: 10 }, 50, 2],
  ["a runner that is slower than the time is still run", { start: 20_000, file: 5000 }, { time: 1 }, 12, 1],
  ["a number of runs ignores the pace", { start: 20_000, file: 5000 }, { runs: 1000 }, 400, 4],
])("%s", ([, pace, allowance, variations, files]) => {
  expect(firstRun(pace, allowance)).toEqual({ variations, files });
});

test.for([
  [1, 8],
  [7, 14],
  [600, 30],
])("without --time, a suite of %d s is varied for %d s", ([suite, seconds]) => {
  expect(fittedTime(8, suite)).toBe(seconds);
});
