import { expect, test } from "vitest";
import { patienceFor } from "../../src/scenarios/tests/patience.js";

test.for([
  ["a script that is still building", { hasBegun: false, running: 0 }, undefined, 300],
  ["one test", { hasBegun: true, running: 1 }, undefined, 60],
  ["thirty tests at once", { hasBegun: true, running: 30 }, undefined, 180],
  ["a thousand tests at once", { hasBegun: true, running: 1000 }, undefined, 300],
  ["tests that were quick on the old side", { hasBegun: true, running: 30 }, 1, 10],
  ["tests that were slow on the old side", { hasBegun: true, running: 1 }, 20, 100],
])("%s may be silent for a time that fits", ([, state, longestSeconds, seconds]) => {
  expect(patienceFor(state, longestSeconds)).toBe(seconds);
});
