// The search's own parts over many seeds, with a function in place of a program.

import { expect, test } from "vitest";
import { printExpression } from "../../src/languages/javascript/calls/expression.js";
import { Contract } from "../../src/languages/javascript/inputs/contract.js";
import { Explorer } from "../../src/languages/javascript/inputs/explorer.js";
import { smallerCalls } from "../../src/languages/javascript/inputs/smaller-calls.js";
import { shrink } from "../../src/search/shrink-inputs.js";

const SEEDS = Array.from({ length: 100 }, (_, seed) => seed);
const call = (name, ...args) => ({ call: { name }, args });

/** The first input that `differs`, shrunk and printed. */
async function smallestFound(example, differs, seed, methods = []) {
  const explorer = new Explorer(new Contract([example]), seed);
  explorer.keep(example, { text: "", methods });
  const found = Array.from({ length: 10 }, () => explorer.next(200))
    .flat()
    .find(differs);
  if (!found) return "nothing";
  const [smallest] = await shrink([found], smallerCalls, { rounds: 100 }, async (all) =>
    all.map(({ input }) => differs(input)),
  );
  return printExpression(smallest).replace(/\n */g, " ");
}

const stepsOf = ({ steps = [] }) => steps.slice(1).map(({ value }) => value.call?.get);

test.for([
  [
    "a character in a text",
    call("f", "a b c"),
    ({ args: [text] }) => typeof text === "string" && text.includes("\t"),
    'f("\\t")',
  ],
  [
    "an item that is there twice",
    call("f", [1, 2, 3]),
    ({ args: [list] }) => Array.isArray(list) && list.filter((n) => n === 2).length > 1,
    "f([2, 2])",
  ],
  [
    "an option that is off",
    call("f", "name", {
      entries: [
        ["deep", true],
        ["limit", 10],
      ],
    }),
    ({ args }) => args[1]?.entries?.some?.(([key, value]) => key === "deep" && value === false),
    'f("", { deep: false })',
  ],
  [
    "a method that is called twice before another",
    call("make"),
    (input) => input.steps?.[0].value.args.length === 0 && /open.*open.*close/.test(stepsOf(input).join()),
    "steps: { const it = make(); it.open(); it.open(); it.close(); }",
  ],
])(
  "%s is found, and shrinks to the smallest input for at least 90 of 100 seeds",
  async ([, example, differs, smallest]) => {
    const methods = example.args.length > 0 ? [] : ["open", "close", "size"].map((name) => ({ name, parameters: [] }));
    const results = await Promise.all(SEEDS.map((seed) => smallestFound(example, differs, seed, methods)));
    expect(results.filter((result) => result !== smallest).slice(10)).toEqual([]);
  },
);
