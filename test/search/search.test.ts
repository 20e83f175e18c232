// The loop itself, on texts of a few letters.

import { expect, test } from "vitest";
import { edited, partsOfVariation, smallerVariations, withMoreEdits } from "../../src/scenarios/tests/variation.js";
import { missesOf, reaching, searchInMemory } from "../support/in-memory.js";

const letters = (random) => ({
  partsOf: (text) => [text],
  edit: ({ input }) => {
    const letter = random.pick([..."abcdefgh", ""]);
    return [...input].toSpliced(random.below(input.length + 1), random.below(2), letter).join("");
  },
  simpler: (text) => [...text].map((_, at) => text.slice(0, at) + text.slice(at + 1)),
});

const search = (program, more = {}) =>
  searchInMemory({
    ...{ runs: 500, examples: ["hhhh"], edits: letters },
    program: (text) => ({ reach: reaching([...text, Math.min(text.length, 8)]), ...program(text) }),
    ...more,
  });

test("what reaches further is varied further, so a fault behind five conditions is found", async () => {
  const program = (text) => {
    const met = ["a", "ab", "abc", "abcd", "abcde"].filter((start) => text.includes(start));
    return { reach: reaching(met, { changed: met }), symptoms: met.length === 5 ? ["differs"] : [] };
  };
  const resultOf = async (seed) => (await search(program, { seed, runs: 2000 })).found.join();
  expect(await missesOf("abcde", resultOf)).toEqual([]);
});

test("a common fault does not hide a rare one with the same symptom", async () => {
  const program = (text) => {
    const path = ["a", "bc"].filter((cause) => text.includes(cause));
    return { path, symptoms: path.length > 0 ? ["a value"] : [] };
  };
  const resultOf = async (seed) => (await search(program, { seed, runs: 2000 })).found.join();
  expect(await missesOf("a,bc", resultOf)).toEqual([]);
});

test("a seed repeats its inputs, no input runs twice, and each counts once", async () => {
  const [first, again, other] = await Promise.all([1, 1, 2].map((seed) => search(() => ({}), { seed })));
  expect(again.ran).toEqual(first.ran);
  expect(other.ran).not.toEqual(first.ran);
  expect([first.ran.length, new Set(["hhhh", ...first.ran]).size]).toEqual([500, 501]);
});

test("the search ends when no input is left", async () => {
  const edits = (random) => ({ ...letters(random), edit: () => random.pick(["a", "b", "hhhh"]) });
  expect((await search(() => ({}), { edits, runs: Infinity })).ran.sort()).toEqual(["a", "b"]);
});

test("the one example that reaches the change gets about half of the inputs", async () => {
  const examples = Array.from({ length: 50 }, (_, at) => `${at}:`);
  const edits = (random) => ({ ...letters(random), edit: ({ input }) => input + random.share() });
  const program = (text) => ({ reach: reaching([], { changed: text === "7:" ? ["line"] : [] }) });
  const { ran } = await search(program, { examples, edits });
  expect(ran.filter((text) => text.startsWith("7:")).length / ran.length).toBeGreaterThan(0.45);
});

test("an input in contract is not shrunk out of it", async () => {
  const program = (text) => ({ symptoms: text.includes("a") ? ["differs"] : [], isOutOfContract: !text.includes("h") });
  expect((await search(program)).found.join()).toMatch(/^(ah|ha)$/);
});

test("a suspect that does not come again is counted, and one that was shrunk astray is given as it was found", async () => {
  const more = { runs: 0, examples: ["hah", "hbh"], confirm: async ([one]) => [one.input === "hah" ? one : undefined] };
  const program = (text) => ({ symptoms: [..."ab"].filter((letter) => text.includes(letter)) });
  expect(await search(program, more)).toMatchObject({ found: ["hah"], unconfirmed: 1 });
});

test.for([
  ["near", false, ["a", "b"]],
  ["past", true, ["a1", "b345"]],
])("when the deadline is %s, each symptom still gets a finding", async ([, isPast, expected]) => {
  const program = (text) => ({ symptoms: [...text.slice(0, 1)], path: [text[1]] });
  const deadline = { isNear: () => true, isPast: () => isPast };
  const { found } = await search(program, { runs: 0, examples: ["a1", "a2", "b345"], deadline });
  expect(found).toEqual(expected);
});

test("a variation of a test shrinks to the edits that it needs", async () => {
  const draw = (random) => {
    const start = random.below(6);
    return { start, end: start + 1, text: String(random.below(4)), told: "" };
  };
  const textOf = ({ edits }) => edited("......", 0, 6, edits);
  const resultOf = async (seed) => {
    const { found } = await searchInMemory({
      ...{ seed, runs: 1000, examples: [{ test: { file: "a", line: 1 }, edits: [] }] },
      edits: (random) => ({
        ...{ partsOf: partsOfVariation, simpler: smallerVariations },
        edit: ({ input }) => withMoreEdits(input, { promise: 1, draw }, random),
      }),
      program: (variation) => {
        const met = [/^/, /^1/, /^1.2/, /^1.2.3/].filter((start) => start.test(textOf(variation))).map(String);
        return { reach: reaching(met, { changed: met }), symptoms: met.length === 4 ? ["differs"] : [] };
      },
    });
    return found.map(textOf).join();
  };
  expect(await missesOf("1.2.3.", resultOf)).toEqual([]);
});
