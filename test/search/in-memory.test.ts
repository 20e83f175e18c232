// The search of calls over many seeds, with a function in place of a program.

import { expect, test } from "vitest";
import { printExpression } from "../../src/languages/javascript/calls/expression.js";
import { missesOf, searchCallsInMemory } from "../support/in-memory.js";

const call = (name, ...args) => ({ call: { name }, args });

/** What `differs`, shrunk and printed. */
async function smallestFound(example, differs, seed, methods) {
  const { found } = await searchCallsInMemory(example, { seed, runs: 1000, differs, methods });
  return found.map((input) => printExpression(input).replace(/\n */g, " ")).join();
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
    "a separator that is escaped",
    call("f", "a%20b|c"),
    ({ args: [text] }) => typeof text === "string" && text.includes("%7C"),
    'f("%7C")',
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
    const own = ["open", "close", "size"].map((name) => ({ name, parameters: [], required: 0, digest: name }));
    const methods = example.args.length > 0 ? [] : [{ at: 0, isPromised: false, methods: own }];
    expect(await missesOf(smallest, (seed) => smallestFound(example, differs, seed, methods))).toEqual([]);
  },
);
