import { expect, test } from "vitest";
import { smallerCalls } from "../../src/languages/javascript/inputs/smaller-calls.js";
import { shrink } from "../../src/search/shrink.js";
import { simplerTexts } from "../../src/search/simpler.js";

const LINES = Array.from({ length: 300 }, (_, at) => `line ${at}, with some words`).join("\n");

test.for([
  ["one character among many lines", `${LINES}\n50% off\n${LINES}`, (text) => text.includes("%"), "%"],
  ["two distant parts", `<${LINES}>`, (text) => /<.*>/s.test(text), "<>"],
  ["a word of some length", "Some words. ".repeat(400), (text) => /\w{4}/.test(text), "Some"],
  ["a long word", "word".repeat(5000), (text) => text.length >= 1000, "a".repeat(1000)],
])("a text shrinks within the 200 tries that a command gets: %s", async ([, input, differs, smallest]) => {
  const scenario = {
    ...{ partsOf: (text) => [text], simpler: simplerTexts, effortFor: () => ({ rounds: 200, atOnce: 1 }) },
    retry: async (all) => all.map(({ input }) => ({ input, symptoms: differs(input) ? ["differs"] : [] })),
  };
  const [shrunk] = await shrink([{ input, symptoms: ["differs"] }], scenario, () => false);
  expect(shrunk.input).toBe(smallest);
});

test("a step that only names a function is moved to where the function is used", () => {
  const make = { name: "it", value: { call: { name: "make" }, args: [] } };
  const on = (listener) => ({ value: { call: { get: "on", of: { name: "it" } }, args: [listener] } });
  const listener = { code: "() => 1" };
  const steps = [make, { name: "listener", value: listener }, on({ name: "listener" })];
  expect([...smallerCalls({ steps })]).toContainEqual({ steps: [make, on(listener)] });
});
