import { expect, test } from "vitest";
import { codeHash, type Site } from "../../src/probes/vitest/code/probe-code.js";
import { TestSource } from "../../src/probes/vitest/code/test-source.js";
import { expectOutcome, freeze } from "../support/index.js";
import { expectFailures, testFile, vitestConfig, vitestProject } from "../support/vitest.js";

/** Each `§` marks a call on the probe's stack, the innermost first. */
function hashOf(marked: string, site: Partial<Site>): string {
  const pieces = marked.split("§");
  const calls = pieces.slice(1).map((_, index) => {
    const lines = pieces
      .slice(0, index + 1)
      .join("")
      .split("\n");
    return { line: lines.length, column: (lines.at(-1) ?? "").length + 1 };
  });
  const isBlock = !marked.includes("toMatchBaseline");
  return codeHash(new TestSource("a.test.tsx", pieces.join("")), { calls, isBlock, title: "a", ...site });
}

const BLOCK = `import { save } from "./lib.js";
import { vi, beforeEach, test as check } from "vitest";
const amount = 2;
const unused = 5;
function twice(n) { return save(n) + save(n); }
describe("suite", () => {
  let cart;
  beforeEach(() => { cart = { "items": [7], amount }; });
  check("ordinary", () => unused);
  §probe("a", () => twice(amount) + cart.total);
  probe("other", () => 9);
});`;
const MATCHER = `import { add, list } from "./lib.js";
test("a", async () => {
  const first = await add("x");
  expect(first.ok).toBe(true);
  expect(add("y")).toBe(8);
  for (const page of [1, 2]) { §expect(list(page)).toMatchBaseline(); add("z"); }
  expect(list(9)).toMatchBaseline();
});`;
const ROWS = 'const rows = [{ n: 1 }, { n: 2 }] as const;\n§probe.each(rows)("case %#", ({ n }) => f(n));';
const HELPER = 'function check(name, n) { §probe(name, () => f(n)); }\n§check("a", 1);\ncheck("b", 2);';
const LOOP = 'for (const n of [1, 2]) §probe("a" + n, () => f(n));';
const TABLE = 'describe.each([1, 2])("of %d", (n) => { §probe("a", () => f(n)); });';
const RESOLVES = 'test("a", () => expect(f(1)).resolves.toMatchBaseline());\ntest("b", () => g(2));';
const JSX = 'const id = 1; §probe("a", () => <a id={id}>two words</a>);';

type Edit = [what: string, source: string, from: string | RegExp, to: string];

const differs = ([, source, from, to]: Edit): boolean => {
  const edited = source.replace(from, to);
  expect(edited).not.toBe(source);
  const row = (text: string) => (source === ROWS ? { row: { index: 0, count: text.split("n:").length - 1 } } : {});
  return hashOf(source, row(source)) !== hashOf(edited, row(edited));
};

test.for<Edit>([
  ["the function", BLOCK, "twice(amount) + cart.total", "4"],
  ["a constant", BLOCK, "amount = 2", "amount = 3"],
  ["a helper", BLOCK, "save(n) + save(n)", "save(n) * 2"],
  ["a hook", BLOCK, "[7]", "[8]"],
  ["a new hook", BLOCK, "let cart;", "let cart; beforeEach(() => reset());"],
  ["an import that becomes a copy", BLOCK, 'import { save } from "./lib.js"', "const save = () => 4"],
  ["a mock", BLOCK, "const unused", 'vi.mock("./lib.js"); const unused'],
  ["a spy", BLOCK, "const unused", 'const spy = vi.spyOn(Math, "max"); const unused'],
  ["another variable", BLOCK, "twice(amount)", "twice(unused)"],
  ["an optional call", BLOCK, "twice(amount)", "twice?.(amount)"],
  ["a matcher's subject", MATCHER, "list(page)", "[]"],
  ["an earlier statement", MATCHER, '"x"', '"w"'],
  ["a call in an earlier assertion", MATCHER, '"y"', '"w"'],
  ["the rest of a loop", MATCHER, '"z"', '"w"'],
  ["its own row", ROWS, "n: 1", "n: 3"],
  ["the arguments of a helper", HELPER, '"a", 1', '"a", 3'],
  ["the head of a loop", LOOP, "[1, 2]", "[1, 3]"],
  ["the table of a suite", TABLE, "[1, 2]", "[1, 3]"],
  ["the test of a matcher that Vitest calls", RESOLVES, "f(1)", "f(2)"],
  ["text in JSX", JSX, "two words", "twowords"],
])("an edit of %s counts", (edit) => {
  expect(differs(edit)).toBe(true);
});

test.for<Edit>([
  ["layout and comments", BLOCK, /, /g, ", // why\n"],
  ["quotes", BLOCK, '"items"', "items"],
  ["braces", BLOCK, "() => twice(amount) + cart.total", "() => { return (twice(amount) + cart.total); }"],
  ["types", BLOCK, "twice(n) { return save(n)", "twice<T>(n?: number): T { type A = 1; return save<A>(n! as A)"],
  ["the name of a variable", BLOCK, /cart|twice/g, "$&2"],
  ["a shorthand", BLOCK, ", amount }", ", amount: amount }"],
  ["the name of an import", BLOCK, /save/g, "store"],
  ["the path of an import", BLOCK, "./lib.js", "./moved.js"],
  ["its name and options", BLOCK, '"a",', '"b", { clock: "frozen" },'],
  ["what only others use", BLOCK, "unused = 5", "unused = 6"],
  ["another probe", BLOCK, "() => 9", "() => 10"],
  ["a new test", BLOCK, "let cart;", 'let cart; check("new", () => cart);'],
  ["an earlier assertion", MATCHER, "toBe(true)", "toBeTruthy()"],
  ["a later matcher", MATCHER, "list(9)", "list(10)"],
  ["a new row", ROWS, "{ n: 2 }", "{ n: 2 }, { n: 3 }"],
  ["another call of a helper", HELPER, '"b", 2', '"b", 3'],
  ["a test beside a matcher that Vitest calls", RESOLVES, "g(2)", "g(3)"],
  ["the layout of JSX", JSX, "two words", "\n  two\n  words\n"],
  ["a variable that is named like an attribute", JSX, /id(?!=)/g, "key"],
])("an edit of %s does not count", (edit) => {
  expect(differs(edit)).toBe(false);
});

test("an edited probe is drift in every face and pool, and a renamed or reformatted one is not", async () => {
  const repo = await freeze(
    vitestProject({
      "lib.js": "export const save = (n) => n * 2;\n",
      "helper.js": 'import { probe } from "vise";\nexport const check = (name, run) => probe(name, () => run(2));\n',
      "a.test.ts": testFile(`
        import { save } from "./lib.js";
        import { check } from "./helper.js";
        interface Unused {
          a: 1;
        }
        probe("save", () => save(2)); probe("same line", () => save(3));
        probe.each([{ n: 5 }, { n: 6 }])("row %#", ({ n }) => Math.sign(save(n)));
        check("helped", (n: number) => save(n));
        test("matcher", () => expect(save(4)).toMatchBaseline());
        test("later", async () => { await expect(Promise.resolve(save(7))).resolves.toMatchBaseline(); });`),
    }),
  );
  repo.replace("lib.js", "save", "store");
  repo.replace("a.test.ts", /save(?=[ (])/g, "store");
  repo.replace("a.test.ts", /(?<=[;(])/g, "\n");
  repo.replace("a.test.ts", 'test(\n"matcher"', 'test("ordinary", () => {});\ntest("matcher"');
  expectOutcome(await repo.json("gate"), "green");

  for (const [from, to] of [
    [2, 4],
    [4, 8],
    [7, 14],
  ])
    repo.replace("a.test.ts", `store(\n${from})`, `${to}`);
  repo.replace("a.test.ts", "n: 6", "n: 9");
  repo.replace("helper.js", "run(2)", "4");
  const ids = ["save", "row 1", "helped", "matcher > #1", "later > #1"];
  const failures = Object.fromEntries(ids.map((id) => [`a.test.ts > ${id}`, /^operator: its code in the test file/]));
  expectFailures(await repo.json("gate --against HEAD"), failures);
  repo.commit({ "vitest.config.js": vitestConfig({ pool: "vmThreads" }) });
  expectFailures((await repo.report()).reply, failures);
  expect((await repo.vitest("run")).output).toContain("5 failed");

  expect((await repo.json("record --i-reviewed-the-diff")).review_diff).toContain("code changed");
  expectOutcome(await repo.json("gate"), "green");
});
