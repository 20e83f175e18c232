import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/index.js";
import { application } from "./support.js";

const VARY = ["--runs", "1600", "--seed", "1"];

const QUEUE = `
exports.Queue = class {
  #tasks = [];
  add(id, { priority = 0 } = {}) { this.#tasks.push({ id, priority }); }
  raise(id, priority) {
    const at = this.#tasks.findIndex((task) => task.id === id);
    if (at < 0) throw new Error("no such task");
    this.#tasks[at] = { id, priority };
  }
  size() { return this.#tasks.length; }
};\n`;

const RUNNERS = {
  "node --test":
    'const test = require("node:test"); const assert = require("node:assert");\ntest("raises", () => {BODY assert.equal(queue.size(), 1);\n});',
  "vitest run --globals": '\ntest("raises", () => {BODY expect(queue.size()).toBe(1);\n});',
  jest: '\ntest("raises", () => {BODY expect(queue.size()).toBe(1);\n});',
  "mocha queue.test.js":
    'const assert = require("node:assert");\nit("raises", (done) => {BODY assert.equal(queue.size(), 1); done();\n});',
  "tape queue.test.js":
    'const test = require("tape");\ntest("raises", (t) => {BODY t.equal(queue.size(), 1); t.end();\n});',
};
const BODY = '\n  const queue = new (require("./queue.js").Queue)();\n  queue.add("a");\n  queue.raise("a", 2);\n';

test.for(Object.entries(RUNNERS))("under %s, a repeated step shows state that was lost", async ([script, text]) => {
  const { after } = application(script, { "queue.js": QUEUE, "queue.test.js": text.replace("BODY", BODY) });
  const { verdict, differences } = await after([["queue.js", "[at] = { id, priority }", "[at] = { priority }"]], VARY);
  expect(verdict).toBe("red");
  expect(differences[0]).toMatchObject({
    test: {
      file: "queue.test.js",
      title: "raises",
      variation: expect.stringMatching(/^`queue\.raise\(.*(again|`) before line \d$/),
    },
    diff: expect.stringContaining("no such task"),
  });
});

test("a step whose result the test keeps is repeated too", async () => {
  const { after } = application("mocha codes.test.js", {
    "codes.js": `exports.Codes = class {
  #left = new Set([7]);
  redeem(isValid) {
    if (!this.#left.has(7)) return "unknown";
    this.#left.delete(7);
    return isValid ? "ok" : "refused";
  }
};\n`,
    "codes.test.js": `it("refuses", () => {\n  const codes = new (require("./codes.js").Codes)();\n  const answer = codes.redeem(false);\n});\n`,
  });
  const { differences } = await after([["codes.js", "this.#left.delete", "if (isValid) this.#left.delete"]], VARY);
  expect(differences.map(({ test }) => test?.variation)).toContain("`codes.redeem(false)` once more before line 3");
});

test.for([
  ["that is awaited", 'await test("sorts", () => {\n  tierOf(new Order(120));\n});'],
  ["whose promise is dropped", 'void test("sorts", () => {\n  tierOf(new Order(120));\n});'],
  [
    "with a subtest for each row of its table",
    `await test("sorts", async (t) => {
  for (const row of [{ total: 120 }, { total: 30 }]) {
    await t.test(\`for \${row.total}\`, () => {
      tierOf(new Order(row.total));
    });
  }
});`,
  ],
])("a test %s is varied", async ([, text]) => {
  const { after } = application("node --test", {
    "tier.mjs": `export class Order { #total; constructor(total) { this.#total = total; } get total() { return this.#total; } }
export const tierOf = (order) => (order.total >= 100 ? "gold" : "plain");\n`,
    "tier.test.mjs": `import test from "node:test"; import { Order, tierOf } from "./tier.mjs";\n${text}\n`,
  });
  const { differences } = await after([["tier.mjs", ">= 100", "> 100"]], VARY);
  const variation = expect.stringMatching(/^100 for /);
  expect(differences).toContainEqual(
    expect.objectContaining({ test: expect.objectContaining({ title: "sorts", variation }) }),
  );
});

test("a test inside a wrapper, or inside a group of the project's own, is varied too", async () => {
  const inner = `it("raises", function () {${BODY}});`;
  const text = `(function () {\nfunction when(name, declare) { describe(name, declare); }\nwhen("queued", function () {\n${inner}\n});\n})();\n`;
  const { after } = application("mocha queue.test.js", { "queue.js": QUEUE, "queue.test.js": text });
  const { differences } = await after([["queue.js", "[at] = { id, priority }", "[at] = { priority }"]], VARY);
  expect(differences[0].test.variation).toContain("queue.raise");
});

const SERVER = {
  "app.js": `import express from "express";
export const createApp = () => express().post("/files", (request, response) => {
  const name = decodeURIComponent(request.get("x-name"));
  if (name.length > 40) return response.sendStatus(422);
  response.json({ name, at: Date.now() });
});`,
  "app.test.js": `import request from "supertest"; import test from "node:test"; import assert from "node:assert"; import { createApp } from "./app.js";
const NAME = "notes";
test("uploads", async () => {
  const { body } = await request(createApp()).post("/files").set("x-name", NAME).expect(200);
  assert.equal(body.name, "notes");
});`,
};

test("values come from the changed code, a fixture is varied too, and a variation can earn a CLEAR", async () => {
  const { after } = application("node --test", SERVER, { type: "module" });
  const variationsOf = async (from, to) =>
    (await after([["app.js", from, to]], VARY)).differences.flatMap(({ test }) => test?.variation ?? []);
  expect(await variationsOf("decodeURIComponent(", "(")).toContainEqual(expect.stringMatching(/%.* for "notes"$/));
  expect(await variationsOf("> 40", ">= 40")).toEqual(['"x".repeat(40) for "notes"']);
  expect(
    await after([["app.js", "40) return response.sendStatus(422)", "40) return response.sendStatus(400 + 22)"]], VARY),
  ).toMatchObject({
    verdict: "clear",
    variations: expect.toSatisfy((count) => count > 20),
  });
});

test("a varied test stays in its side, and one that waits for ever does not hold up the others", async () => {
  const outside = temporaryFolder();
  const source = `exports.save = async (isDry, isStuck) => {
    if (isStuck) await new Promise(() => {});
    try { if (!isDry) require("fs").writeFileSync(${JSON.stringify(outside.path("canary"))}, ""); } catch {}
    return isDry ? 0 : 1 + 1;
  };`;
  const { after } = application("node --test", {
    "save.js": source,
    "save.test.js": 'require("node:test")("saves", async () => {\n  await require("./save.js").save(true, false);\n});',
  });
  const { differences } = await after([["save.js", "1 + 1", "3"]], VARY);
  expect(differences[0].test.variation).toBe("false for true");
  expect(existsSync(outside.path("canary"))).toBe(false);
});

const SHOP = {
  "shop.js": `exports.label = ({ title, terms }) => (terms.installments > 0 ? title + " in parts" : title);
exports.Cart = class { constructor({ limit }) { this.fits = (count) => count <= (limit ?? 9); } };
exports.report = (flags) => {
  const saved = flags.includes("--output") ? flags[flags.indexOf("--output") + 1] : undefined;
  return { saved, printed: !flags.includes("--quiet") };
};`,
  "test/products.json": '[{ "title": "tea", "terms": { "installments": 3 } }]',
  "shop.test.js": `const { test, beforeEach } = require("node:test");
const shop = require("./shop.js");
const products = require("./test/products.json");
let cart;
beforeEach(() => {
  cart = new shop.Cart({ limit: 5 });
});
test("labels", () => {
  shop.label(products[0]);
});
test("fits", () => {
  cart.fits(2);
});
test("is quiet", () => {
  shop.report(["--quiet"]);
});
test("saves", () => {
  shop.report(["--output", "a.txt"]);
});`,
};

test.for([
  ["a file of fixtures", "installments > 0", "installments >= 0", /^0 for products\[0\]\.terms\.installments$/],
  ["a hook", "limit ?? 9", "limit || 9", /^0 for 5$/],
  [
    "another test's flags",
    "const saved = ",
    'const saved = !(flags.length > 2 && flags.includes("--quiet")) && ',
    /as well$/,
  ],
])("values are varied that come from %s", async ([, from, to, variation]) => {
  const { after } = application("node --test shop.test.js", SHOP);
  const { differences } = await after([["shop.js", from, to]], VARY);
  expect(differences.map(({ test }) => test?.variation)).toContainEqual(expect.stringMatching(variation));
});

test("a changed function that only the runner can load is called directly, with what reached it", async () => {
  const { after } = application("vitest run --globals", {
    "vitest.config.mjs": 'export default { define: { FREE_FROM: "50" } };',
    "postage.js":
      "const least = FREE_FROM;\nexport const postage = (order) => (order.total > 0 && order.total < least ? 4 : 0);",
    "order.js": 'import { postage } from "./postage.js";\nexport const sample = () => postage({ total: 20 });',
    "order.test.js": 'import { sample } from "./order.js";\ntest("posts", () => {\n  expect(sample()).toBe(4);\n});',
  });
  const { differences } = await after([["postage.js", "total > 0", "total >= 0"]], VARY);
  expect(differences).toMatchObject([{ test: { variation: "`postage({ total: 0 })` in its place" } }]);
});

test("a function that takes its options apart is called without one", async () => {
  const { after } = application("vitest run --globals", {
    "vitest.config.mjs": "export default { define: { NAME: \"'notes'\" } };",
    "key.js": "const name = NAME;\nexport const keyOf = ({ page } = {}) => (page ? [name, page] : [name]);",
    "list.js": 'import { keyOf } from "./key.js";\nexport const nameOf = () => keyOf({ page: 2 })[0];',
    "list.test.js": 'import { nameOf } from "./list.js";\ntest("names", () => {\n  nameOf();\n});',
  });
  const { differences } = await after([["key.js", "{ page }", "{ page = 1 }"]], VARY);
  expect(differences).toMatchObject([{ test: { variation: "`keyOf({ page: undefined })` in its place" } }]);
});

const STORE = {
  "store.js": `exports.Store = class extends require("events") {
  #notes = new Map();
  put(key, { text }) { if (text !== undefined) this.#notes.set(key, text); }
  get(address) { return this.#notes.get(address.slice("note:".length)); }
  clear() { this.#notes.clear(); this.emit("empty"); this.emit("idle"); }
};`,
  "store.test.js": `const { Store } = require("./store.js");
describe.each(["tea", "jam"])("of %s", (text) => {
  test("stores", () => {
    const store = new Store();
    store.put("first", { text: "milk" });
    store.get("note:first");
    store.clear();
  });
});`,
};

test.for([
  [
    "a text is changed wherever the test has it",
    // Only a key that is both stored and asked for shows this.
    "address.slice",
    'address.split(":")[2] === undefined && address.slice',
    /:.*" for "first" throughout$/,
  ],
  ["null is tried where one side minds it", "text !== undefined", "text != null", /^null for "milk"$/],
  ["the change's events are listened for", '"empty"); this.emit("idle"', '"idle"); this.emit("empty"', /^`store\.on\(/],
])("%s", async ([, from, to, variation]) => {
  const { after } = application("vitest run --globals", STORE);
  const { differences } = await after([["store.js", from, to]], ["--runs", "4000", "--seed", "1"]);
  expect(differences.map(({ test }) => test?.variation)).toContainEqual(expect.stringMatching(variation));
});

test.for([
  [
    "JSON",
    "rule.json",
    '{\n  "origin": "a.example",\n  "maxAge": 30,\n  "open": true\n}\n',
    "`0` for `30` in rule.json:3",
  ],
  ["XML", "rule.xml", "<Rule>\r\n<MaxAge>30</MaxAge>\r\n</Rule>\r\n", "`0` for `30` in rule.xml:2"],
])("a value is changed in a file of %s that a test reads", async ([, name, text, variation]) => {
  const { after, repo } = application("mocha test/age.test.js", {
    "age.js": `exports.Rule = class {
  constructor(text) { this.text = text; }
  headers() {
    const maxAge = Number(/maxAge\\W+(\\d+)\\s*(<\\/MaxAge|,)/i.exec(this.text)?.[1]);
    return maxAge >= 0 ? { maxAge } : {};
  }
};`,
    [`test/fixtures/${name}`]: text,
    "test/age.test.js": `const fs = require("fs"); const { Rule } = require("../age.js");
const rule = fs.readFileSync(require.resolve("./fixtures/${name}"), "utf8");
it("reads", () => { new Rule(rule).headers(); });`,
  });
  const { differences } = await after([["age.js", ">= 0", "> 0"]], VARY);
  expect(differences).toContainEqual(expect.objectContaining({ test: expect.objectContaining({ variation }) }));
  expect(readdirSync(join(repo.root, "test/fixtures"))).toEqual([name]);
});

const COUNTER = {
  "counter.jsx": `import React, { useState } from "react";
export function Counter() {
  const [count, setCount] = useState(0);
  const [name, setName] = useState("");
  const add = () => setCount(count + 1);
  const reset = (event) => event.code === "Space" && setCount(9);
  return <p onKeyUp={reset}>{count} {name}<button onClick={add}>More</button>
    <input name="name" onChange={(event) => setName(event.target.value.trim())} /></p>;
}`,
  "counter.test.jsx": `import React from "react"; import { render } from "@testing-library/react"; import { Counter } from "./counter.jsx";
test("draws", () => {
  render(<Counter />);
});`,
};

const PAGE_SCRIPT = "vitest run --globals --environment jsdom";
const VARY_PAGE = ["--runs", "800", "--seed", "1"];

test.for([
  ["a click", "count + 1", "count + 2", /^a click on the <button> "More" at its end$/],
  ["a key", "event.code", "event.key", /^the key Space on the <p> /],
  ["an entry", ".trim()", "", / typed into the <input> "name" at its end$/],
])("a page gets %s where its test ends", async ([, from, to, variation]) => {
  const reply = await application(PAGE_SCRIPT, COUNTER).after([["counter.jsx", from, to]], VARY_PAGE);
  expect(reply.differences.map(({ test }) => test?.variation)).toContainEqual(expect.stringMatching(variation));
  expect(reply.not_compared).toEqual([]);
});

const LIST = {
  "list.jsx": `import React from "react";
export const Item = ({ isHidden, children }) => <li hidden={isHidden}>{children}</li>;
export function List({ children }) {
  const count = children.filter?.((child) => child.type === Item).length;
  return <ul data-count={count}>{children}</ul>;
}`,
  "list.test.jsx": `import React from "react"; import { render } from "@testing-library/react"; import { Item, List } from "./list.jsx";
test("draws", () => {
  render(<List><Item>a</Item><Item>b</Item></List>);
});`,
};

test.for([
  ["a child", "(child) => child.type === Item", "Boolean", /^<span \/> before <Item>/],
  ["an attribute", "hidden={isHidden}", "hidden={isHidden && !children}", /^isHidden=\{true\} given to <Item>$/],
])("an element gets %s more", async ([, from, to, variation]) => {
  const { differences } = await application(PAGE_SCRIPT, LIST).after([["list.jsx", from, to]], VARY_PAGE);
  expect(differences.map(({ test }) => test?.variation)).toContainEqual(expect.stringMatching(variation));
});

test.for([
  ["in a list", 'execFileSync("node", ["cli.js", "--loud"])', '"--dry-run" as well'],
  ["in a line", 'execSync("node cli.js --loud")', '"node cli.js --dry-run --loud" for "node cli.js --loud"'],
])("a command %s gets the flag that the change reads", async ([, call, variation]) => {
  const { after } = application("mocha cli.test.js", {
    "cli.js": `const argv = Object.fromEntries(process.argv.slice(2).map((word) => [word.slice(2), true]));
console.log(argv["dry-run"] ? "would do it" : "did it");\n`,
    "cli.test.js": `const { execFileSync, execSync } = require("child_process");\nit("runs", () => {\n  ${call};\n});\n`,
  });
  const { differences } = await after([["cli.js", '["dry-run"]', ".dryRun"]], VARY_PAGE);
  expect(differences.map(({ test }) => test?.variation)).toContain(variation);
});

test("a page is drawn again between two clicks, and clicks that show nothing earn no CLEAR", async () => {
  const { after } = application(PAGE_SCRIPT, COUNTER);
  expect(await after([["counter.jsx", "count + 1", "(last) => last + 1"]], VARY_PAGE)).toMatchObject({
    verdict: "indeterminate",
    differences: [],
  });
});

test.for([
  ["ava", { ava: { failFast: true, serial: true } }, 'const test = require("ava");', "t.is(queue.size(), 1);"],
  ["mocha queue.test.js", { mocha: { bail: true } }, "const test = it;", 'require("assert").ok(queue.size());'],
])("%s goes on after a failure, whatever its settings say", async ([script, settings, head, assertion]) => {
  const parameter = script === "ava" ? "t" : "";
  const text = `${head}\ntest("fails", () => { throw new Error("always"); });\ntest("raises", (${parameter}) => {${BODY}${assertion}\n});`;
  const { after } = application(script, { "queue.js": QUEUE, "queue.test.js": text }, settings);
  const { differences } = await after([["queue.js", "[at] = { id, priority }", "[at] = { priority }"]], VARY);
  expect(differences[0].test.variation).toContain("queue.raise");
});

const ORDERS = `exports.place = async (item, store) => {
  try {
    return await store.save(item);
  } catch {
    return "try again";
  }
};\n`;

test.for([
  ["a method", "node --test", "{ async save(item) { return item; } }", "save rejecting"],
  ["an arrow function", "node --test", "{ save: async (item) => ({ item }) }", "save rejecting"],
  ["a mock", "jest", '{ save: jest.fn().mockResolvedValue("saved") }', "save failing"],
])(
  "%s of the test is made to fail, which shows an error that is no longer caught",
  async ([, script, store, variation]) => {
    const { after } = application(script, {
      "orders.js": ORDERS,
      "orders.test.js": `${script === "jest" ? "" : 'const test = require("node:test");'}
test("places", async () => {\n  await require("./orders.js").place("tea", ${store});\n});\n`,
    });
    const flags = ["--runs", "300", "--seed", "1"];
    const { differences } = await after([["orders.js", "return await", "return"]], flags);
    expect(differences.map(({ test }) => test?.variation)).toContain(variation);
    const honest = [
      "orders.js",
      "return await store.save(item);",
      "const saved = await store.save(item);\nreturn saved;",
    ];
    expect(await after([honest], flags)).toMatchObject({ verdict: "clear" });
  },
);

const SHELF = `exports.Shelf = class {
  get(id, done) { process.nextTick(done, null, id === "tea" ? 3 : undefined); }
};\n`;
const STOCK = `exports.count = (shelf, id, done) => {
  shelf.get(id, (error, count) => {
    if (error) return done(error);
    if (count === undefined) return done(null, 0);
    done(null, count);
  });
};\n`;

test("a method of a real object is made to fail, which shows an error that is swallowed", async () => {
  const { after } = application("node --test", {
    "shelf.js": SHELF,
    "stock.js": STOCK,
    "stock.test.js": `const { Shelf } = require("./shelf.js");
require("node:test")("counts", async () => {
  const shelf = new Shelf();
  const count = await require("node:util").promisify(require("./stock.js").count)(shelf, "tea");
});\n`,
  });
  const flags = ["--runs", "300", "--seed", "1"];
  const guards = /if \(error\).*\n.*/;
  const { differences } = await after(
    [["stock.js", guards, "if (error || count === undefined) return done(null, 0);"]],
    flags,
  );
  expect(differences.map(({ test }) => test?.variation)).toContain("the first call of shelf.get failing");
  const honest = "if (error || count === undefined) return error ? done(error) : done(null, 0);";
  expect(await after([["stock.js", guards, honest]], flags)).toMatchObject({ verdict: "clear" });
});

test("spaces around a separator show a trim that has moved", async () => {
  const { after } = application("node --test", {
    "list.js": 'exports.first = (list) => String(list).split(",")[0].trim();\n',
    "list.test.js": 'require("node:test")("first", () => {\n  require("./list.js").first("a,b");\n});\n',
  });
  const edit = ["list.js", '.split(",")[0].trim()', '.trim().split(",")[0]'];
  expect(await after([edit], ["--runs", "300", "--seed", "1"])).toMatchObject({ verdict: "red" });
});
