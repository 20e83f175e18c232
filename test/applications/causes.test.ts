import { expect, test } from "vitest";
import { application } from "./support.js";

const PRICE = `export function quote(count) {
  const net = count * 10;
  const rebate = count >= 100 ? 50 : 0;
  return { currency: "usd", total: net - rebate };
}
export const label = (name) => name.trim();\n`;
const testOf = (body) =>
  `import test from "node:test";\nimport assert from "node:assert";\nimport { label, quote } from "./price.js";\n${body}\n`;
const shop = (body) =>
  application("node --test", { "price.js": PRICE, "price.test.js": testOf(body) }, { type: "module" });
const BOTH = 'test("quotes", () => { quote(100); label(" a "); });';
const REFACTOR = [
  ["price.js", /\bnet\b/g, "amount"],
  ["price.js", "name.trim()", "name.trimStart().trimEnd()"],
];
const INTENDED = ["price.js", '"usd"', '"USD"'];
const MISTAKE = ["price.js", ">= 100", "> 100"];
const causesIn = ({ differences }) => [...new Set(differences.map(({ at }) => at.join()))].sort();
const idAt = ({ differences }, place) => differences.find(({ at }) => at.includes(place)).id;

test("each cause has its line and its edit, and accepting one leaves the other", async () => {
  const { repo, after, fuzz } = shop(BOTH);
  const first = await after([...REFACTOR, INTENDED, MISTAKE]);
  expect(causesIn(first)).toEqual(["price.js:3", "price.js:4"]);
  expect(first.differences[0]).toMatchObject({
    edit: '- return { currency: "usd", total: net - rebate };\n+ return { currency: "USD", total: net - rebate };',
    diff: '- currency: "usd"\n+ currency: "USD"',
  });
  const id = idAt(first, "price.js:4");
  const second = await fuzz(["--accept", id]);
  expect(second).toMatchObject({ exit: 1, accepted: [{ id, place: "price.js:4" }], notes: [] });
  expect(second.differences.map((each) => each.id)).toEqual([idAt(first, "price.js:3")]);

  repo.replace("price.js", "> 100", ">= 100");
  repo.git("commit", "--quiet", "--all", "--message", `Capitals\n\nVise-Accept: ${id}`);
  expect(await fuzz(["--since", "HEAD~", "--seed", "7"])).toMatchObject({ exit: 0, accepted: [{ id }], notes: [] });
  expect((await fuzz(["--since", "HEAD~", "--no-trailers"])).exit).toBe(1);
  expect(await after([["price.js", "USD", "EUR"]], ["--since", "HEAD~"])).toMatchObject({
    ...{ exit: 1, accepted: [] },
    notes: [expect.stringContaining(`${id} accepts nothing`)],
  });
});

test("a test on which the sides agree is not shown, although it differs with half of the change", async () => {
  const { after } = shop('test("few", () => { quote(3); });\ntest("many", () => { quote(100); });');
  // For 100, the two edits make up for each other.
  const { differences } = await after([
    ["price.js", "* 10", "* 11"],
    ["price.js", "? 50", "? 150"],
  ]);
  expect(differences.map(({ test, at }) => [test?.title, at])).toEqual([["few", ["price.js:2"]]]);
});

test("a mock's implementation goes by the name of its mock", async () => {
  const { after } = application("jest", {
    "send.js": "exports.send = (post) => post(1);\n",
    "send.test.js":
      'test("sends", () => {\n  const post = jest.fn();\n  post.mockImplementation((n) => {});\n  require("./send.js").send(post);\n});\n',
  });
  const { differences } = await after([["send.js", "post(1)", "post(2)"]]);
  expect(new Set(differences.map(({ observed }) => observed))).toEqual(new Set(["the arguments of post"]));
});

test("two causes of one number are told apart", async () => {
  const { after } = shop(BOTH);
  expect(
    causesIn(
      await after([
        ["price.js", "* 10", "* 11"],
        ["price.js", "? 50", "? 5"],
      ]),
    ),
  ).toEqual(["price.js:2", "price.js:3"]);
});

test("an intended change that every test shows does not hide a mistake that needs another input", async () => {
  const { after } = shop('test("quotes", () => { quote(3); });');
  const reply = await after([INTENDED, MISTAKE], ["--runs", "1000", "--seed", "1"]);
  expect(causesIn(reply)).toEqual(["price.js:3", "price.js:4"]);
});

test("a mistake that shows only together with an accepted edit is not excused", async () => {
  const files = {
    "price.js":
      'const isDollar = (unit) => unit.toLowerCase() === "usd";\nconst UNIT = "usd";\nexport const quote = () => ({ unit: UNIT, sign: isDollar(UNIT) ? "$" : "?" });\nexport const label = 1;\n',
    "price.test.js": testOf('test("quotes", () => { quote(); });'),
  };
  const { after, fuzz } = application("node --test", files, { type: "module" });
  const reply = await after([
    ["price.js", "unit.toLowerCase()", "unit"],
    ["price.js", 'UNIT = "usd"', 'UNIT = "USD"'],
  ]);
  expect(causesIn(reply)).toEqual(["price.js:1", "price.js:2"]);
  expect(causesIn(await fuzz(["--accept", idAt(reply, "price.js:2")]))).toEqual(["price.js:1"]);
});

test("the JSON has every cause, the gravest first, and the terminal counts what it leaves out", async () => {
  const names = Array.from({ length: 25 }, (_, at) => `f${at}`);
  const source = (word, last) =>
    `${names.map((name) => `exports.${name} = () => "${word}";\n`).join("")}exports.last = (a) => ${last};\n`;
  const calls = [...names, "last"].map((name) => `  a.${name}({});\n`).join("");
  const { repo, fuzz } = application("node --test", {
    "a.js": source("old", "a.b?.c"),
    "a.test.js": `const a = require("./a.js");\nrequire("node:test")("calls", () => {\n${calls}});\n`,
  });
  repo.write({ "a.js": source("new", "a.b.c") });
  const { differences } = await fuzz();
  expect([differences.length, differences[0].at]).toEqual([26, ["a.js:26"]]);
  const { stdout, stderr } = await repo.vise(["fuzz", "--runs", "0"], { env: { GITHUB_ACTIONS: "true" } });
  expect(stdout).toContain("… and 6 more causes");
  expect(stdout).toContain(`Undo this edit, or accept it with --accept ${differences[0].id}`);
  expect(stderr.match(/^::error file=a\.js,line=\d+,/gm)).toHaveLength(26);
});

test("an export that is gone has its own line as the cause, beside another edit", async () => {
  const files = {
    "price.js": PRICE,
    "main.js": 'import { label } from "./price.js";\nexport const main = () => label("");\n',
  };
  const { after } = application("true", files, { type: "module" });
  expect(
    causesIn(
      await after([REFACTOR[0], ["price.js", "* 10", "* 5 * 2"], ["price.js", "export const label", "const label"]]),
    ),
  ).toEqual(["price.js:6"]);
});

const BODY = "\n  const { total } = quote(99);\n  CHECK;\n";
const RUNNERS = {
  "node --test": `const test = require("node:test");\nconst assert = require("node:assert");\ntest("quotes", () => {${BODY.replace("CHECK", "assert.equal(total, 990)")}});`,
  "vitest run --globals": `test("quotes", () => {${BODY.replace("CHECK", "expect(total).toBe(990)")}});`,
  jest: `test("quotes", () => {${BODY.replace("CHECK", "expect(total).toBe(990)")}});`,
  "mocha price.test.js": `const assert = require("node:assert");\nit("quotes", (done) => {${BODY.replace("CHECK", "assert.equal(total, 990)")}  done();\n});`,
  "tape price.test.js": `const test = require("tape");\ntest("quotes", (t) => {\n  t.plan(1);${BODY.replace("CHECK", "t.equal(total, 990)")}});`,
  "ava price.test.js": `const test = require("ava");\ntest("quotes", (t) => {${BODY.replace("CHECK", "t.is(total, 990)")}});`,
};

test.for(Object.entries(RUNNERS))(
  "under %s, a saved test passes on the old code and fails on the new",
  async ([script, text]) => {
    const source = PRICE.replace("export function quote", "exports.quote = function").replace(/export const.*/, "");
    const { repo } = application(script, {
      "price.js": source,
      "price.test.js": `const { quote } = require("./price.js");\n${text}\n`,
    });
    // One runner takes a finding that needs a variation.
    const isVaried = script === "node --test";
    repo.replace(...(isVaried ? MISTAKE : INTENDED));
    const { stdout } = await repo.vise(["fuzz", "--save", "--json", "--runs", isVaried ? "600" : "0", "--seed", "1"]);
    expect(JSON.parse(stdout).next.detail).toContain("saved a failing test in price.test.js");
    expect(repo.read("price.test.js")).toContain(
      isVaried ? "assert.strictEqual(result.total, 950);" : "result.currency",
    );
    const passes = async () => (await repo.shell("npm test")).exit === 0;
    expect(await passes()).toBe(false);
    repo.git("checkout", "price.js");
    expect(await passes()).toBe(true);
  },
);
