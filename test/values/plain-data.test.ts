import fc from "fast-check";
import { expect, test } from "vitest";
import { plainText } from "../../src/values/plain-data.js";
import { serializeThrown } from "../../src/values/serialize.js";

test("the short way gives the writer's text, or none", () => {
  const kinds = { withBigInt: true, withSparseArray: true, withNullPrototype: true, withMap: true, withDate: true };
  const written = (value) => serializeThrown(value, { mask: () => false }).bytes.toString();
  let taken = 0;
  const agrees = fc.property(fc.anything({ ...kinds, stringUnit: "binary-ascii" }), (value) => {
    const text = plainText(value);
    if (text === undefined) return;
    taken++;
    expect(`throws ${text}\n`).toBe(written(value));
  });
  fc.assert(agrees, { seed: 13, numRuns: 2000 });
  expect(taken).toBeGreaterThan(500);
});
