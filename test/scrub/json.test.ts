import fc from "fast-check";
import { expect, test } from "vitest";
import { scanJson } from "../../src/scrub/json-tokens.js";

function parses(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

test("the scanner takes for JSON exactly what JSON.parse does", () => {
  const piece = fc.constantFrom(...'{}[],:"\\ \n\t\f01-.eu\xe9', '"a"', '"a":', "null", "\\u00e9", "");
  const edited = fc
    .tuple(fc.json({ maxDepth: 3 }), fc.nat(40), fc.nat(1), piece)
    .map(([text, at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut));
  const jumbled = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(""));
  const property = fc.property(fc.oneof(edited, jumbled), (text) => {
    expect(scanJson(text, () => {})).toBe(parses(text));
  });
  fc.assert(property, { seed: 1729, numRuns: 3000 });
});
