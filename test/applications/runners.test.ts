// One mistake and one honest edit under each runner, started by the project's own script.

import { expect, test } from "vitest";
import { application, CLEAR, showing } from "./support.js";

const BODY = `async function order(item) {
  if (!item) throw new Error("Name an item");
  return { item, id: crypto.randomUUID(), at: Date.now(), luck: Math.random(), isPaid: false };
}`;
const SOURCES = {
  module: `import crypto from "node:crypto";\nexport ${BODY}`,
  commonjs: `const crypto = require("node:crypto");\n${BODY}\nmodule.exports = { order };`,
};
const EXPECTS = `describe("orders", () => {
  it("takes one", async () => {
    const made = await order("tea");
    expect(made.item).toBe("tea");
  });
  it.each([[""], [null]])("refuses %s", async (item) => {
    await expect(order(item)).rejects.toThrow();
  });
});`;
const ASSERTS = `describe("orders", () => {
  it("takes one", async () => {
    const made = await order("tea");
    assert.equal(made.item, "tea");
  });
  it("refuses", (DONE) => {
    assert.rejects(order("")).then(() => done());
  });
});`;
const PLANS = `
test("orders > takes one", async (t) => {
  const made = await order("tea");
  t.is(made.item, "tea");
});
test("refuses", (t) => {
  t.plan(1);
  return order("").catch(() => t.pass());
});`;
const IMPORT = 'import { order } from "../src/shop.js";';
const REQUIRE = 'const { order } = require("../src/shop.js");';

test.for([
  ["Vitest", "vitest run --coverage", "module", `${IMPORT} import { describe, expect, it } from "vitest";\n${EXPECTS}`],
  ["Vitest's vm pool", "vitest --globals --pool vmThreads", "module", `${IMPORT}\n${EXPECTS}`],
  ["Jest", "eslint . && jest --coverageDirectory coverage", "commonjs", `${REQUIRE}\n${EXPECTS}`],
  ["Jest's automocks", "jest --automock", "commonjs", `jest.unmock("../src/shop.js"); ${REQUIRE}\n${EXPECTS}`],
  ["Jest's ES modules", "NODE_OPTIONS=--experimental-vm-modules jest", "module", `${IMPORT}\n${EXPECTS}`],
  [
    "Mocha",
    "c8 --100 npx -p mocha mocha",
    "module",
    `${IMPORT} import assert from "node:assert";\n${ASSERTS.replace("DONE", "done")}`,
  ],
  [
    "node:test",
    '[ "$npm_package_name" = app ] && node --test',
    "commonjs",
    `${REQUIRE} const assert = require("node:assert"); const { describe, it } = require("node:test");\n${ASSERTS.replace("DONE", "_, done")}`,
  ],
  ["ava", "ava", "module", `${IMPORT} import test from "ava";\n${PLANS}`],
  ["tape", "nyc --reporter lcov tape test/*.js", "commonjs", `${REQUIRE} const test = require("tape");\n${PLANS}`],
] as const)("%s", async ([, script, type, tests]) => {
  const { after } = application(script, { "src/shop.js": SOURCES[type], "test/shop.test.js": tests }, { type });
  const mistaken = await after([
    ["src/shop.js", "isPaid: false", "isPaid: 0"],
    ["src/shop.js", "Name an item", "No item"],
  ]);
  expect(mistaken).toMatchObject(
    showing(
      /^test\/shop.test.js:4 await order\("tea"\) \| - isPaid: false \+ isPaid: 0$/,
      /:[89] .*- .*message: "Name an item" \+ .*message: "No item"$/,
    ),
  );
  expect(mistaken.differences[0].test.title).toBe("orders > takes one");
  expect(await after([["src/shop.js", "if (!item) throw", "if (item ? false : true) throw"]])).toMatchObject({
    ...CLEAR,
    masked: 0,
    lines: { changed: 1, reached: 1 },
  });
});

test("a script with no runner, a command after --, and TypeScript that is built first", async () => {
  const files = {
    "src/price.ts": "export const price = (net: number): { gross: number } => ({ gross: net * 1.2 });",
    "check.js": 'const { price } = require("./dist/price.js");\nrequire("node:assert").ok(price(10));',
  };
  const build = "tsc --module commonjs --outDir dist --types '' src/price.ts".replace(" --types ''", "");
  const { after } = application("exit 1", files, { scripts: { test: "exit 1", build } });
  const edit = ["src/price.ts", "1.2", "1.25"] as const;
  expect(await after([edit], ["--", "node", "check.js"])).toMatchObject(
    showing(/price\(10\) \| - gross: 12 \+ gross: 12.5$/),
  );
});

test("only the tests that can reach the change run, unless those miss it", async () => {
  const testOf = (name, load = `require("../${name}.js")`) =>
    `const { test } = require("node:test"); test("runs", () => { ${load}.run(); });`;
  const { after } = application("node --test", {
    "a.js": "exports.run = () => 1;",
    "b.js": "exports.run = () => 2;",
    "c.js": "exports.run = () => 3;",
    "test/a.js": testOf("a"),
    "test/b.js": testOf("b"),
    "test/c.js": testOf("c", 'require("node:module").createRequire(__filename)(".." + "/" + "c")'),
  });
  expect(await after([["a.js", "1", "0 + 1"]])).toMatchObject({ ...CLEAR, tests: 1 });
  expect(await after([["c.js", "3", "4"]])).toMatchObject({ ...showing(/- 3 \+ 4$/), tests: 3 });
});
