import { expect, test } from "vitest";
import { Divergences } from "../../src/search/divergences.js";

test.for([
  ["the same path on both sides", [[7, 7]], [false]],
  [
    "a divergence that comes again, beside other shared code",
    [
      [1, 3],
      [11, 13],
    ],
    [true, false],
  ],
  [
    "a new pairing of paths that each side has taken",
    [
      [1, 10, true],
      [2, 30, true],
      [1, 10],
      [1, 30],
    ],
    [false, false, false, true],
  ],
])("which inputs get a feature, for %s", ([, paths, expected]) => {
  const divergences = new Divergences();
  const features = paths.map(([old, now, isKeptAnyway = false]) => divergences.featureOf(old, now, isKeptAnyway));
  expect(features.map((feature) => feature !== undefined)).toEqual(expected);
});

test("a change that diverges everywhere gives a bounded number of features", () => {
  const divergences = new Divergences();
  const features = Array.from({ length: 5000 }, (_, path) => divergences.featureOf(0, 1 + path, false));
  expect(features.filter(Boolean)).toHaveLength(200);
});
