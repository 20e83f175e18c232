// Which text of a test runs, once the change has touched the tests too.

import { expect, test } from "vitest";
import { application, CLEAR, showing } from "./support.js";

const SOURCE =
  "export function fee(total, rate) {\n  if (total > 100) return { fee: 0 };\n  return { fee: total * rate };\n}\n";
const TEST = `import assert from "node:assert"; import { test } from "node:test"; import { fee } from "../src/fee.js";
test("small", () => {
  assert.equal(fee(10, 2).fee, 20);
});
`;
const shop = () => application("node --test", { "src/fee.js": SOURCE, "test/fee.js": TEST }, { type: "module" });

test("an expectation that is edited to fit, or a test that is deleted, hides nothing", async () => {
  const { after, repo, fuzz } = shop();
  const mistake = ["src/fee.js", "total * rate", "total + rate"] as const;
  const shown = showing(/:3 .* \| - fee: 20 \+ fee: 12$/);
  expect(await after([mistake, ["test/fee.js", "20", "12"]])).toMatchObject(shown);
  expect(await after([mistake, ["test/fee.js", "fee(10, 2).fee, 20", "fee(2, 2).fee, 4"]])).toMatchObject(shown);
  repo.remove("test/fee.js");
  expect(await fuzz()).toMatchObject(shown);
});

test("a new test gets a line compared", async () => {
  const { after, repo, fuzz } = shop();
  expect(await after([["src/fee.js", "fee: 0", "fee: null"]])).toMatchObject({
    exit: 2,
    lines: { unreached: ["src/fee.js:2"] },
  });
  repo.write({ "test/large.js": TEST.replace("assert.equal(fee(10, 2).fee, 20)", "fee(500, 2)") });
  expect(await fuzz()).toMatchObject(showing("test/large.js:3 fee(500, 2) | - fee: 0 + fee: null"));
});

test("code that is only removed is a changed line, which the old side must reach", async () => {
  const { after } = shop();
  expect(await after([["src/fee.js", "{ fee: 0 }", "{}"]])).toMatchObject({
    exit: 2,
    lines: { unreached: ["src/fee.js:2"] },
  });
  expect(await after([["src/fee.js", " * rate", ""]])).toMatchObject({ exit: 1, lines: { changed: 1, reached: 1 } });
});

test("a file that awaits its tests has loaded once its last line has run", async () => {
  const awaiting = `${TEST.replace("\ntest(", "\nawait test(")}await test("again", () => { fee(1, 1); });\n`;
  const { after } = application("node --test", { "src/fee.js": SOURCE, "test/fee.js": awaiting }, { type: "module" });
  const renamed = [
    ["src/fee.js", "fee(", "feeFor("],
    ["test/fee.js", "{ fee }", "{ feeFor }"],
    ["test/fee.js", /fee\(/g, "feeFor("],
  ] as const;
  expect(await after([...renamed])).toMatchObject({ ...CLEAR, tests: 2 });
  expect(await after([...renamed, ["src/fee.js", "* rate", "* rate, tax: 1"]])).toMatchObject(showing(/\+ tax: 1$/));
});

test("a new name or signature is no difference, and what the call gives is still compared", async () => {
  const { after } = shop();
  const renamed = [
    ["src/fee.js", "fee(", "feeFor("],
    ["test/fee.js", "{ fee }", "{ feeFor }"],
    ["test/fee.js", "fee(", "feeFor("],
  ] as const;
  const reshaped = [
    ["src/fee.js", "total, rate", "{ total, rate }"],
    ["test/fee.js", "10, 2", "{ total: 10, rate: 2 }"],
  ] as const;
  const mistake = ["src/fee.js", "* rate", "* rate, tax: 1"] as const;
  for (const edits of [renamed, reshaped]) {
    expect(await after([...edits])).toMatchObject({ ...CLEAR, tests: 1 });
    expect(await after([...edits, mistake])).toMatchObject(showing(/- tax: \(none\) \+ tax: 1$/));
  }
});

test("the old text follows files that have moved", async () => {
  const { repo, fuzz } = shop();
  repo.remove("src");
  repo.remove("test");
  const moved = { "lib/prices/fee.js": SOURCE, "test/prices/fee.js": TEST.replace("../src", "../../lib/prices") };
  repo.write({ ...moved, "lib/prices/fee.js": SOURCE.replace("total * rate", "rate * total") });
  expect(await fuzz()).toMatchObject({ ...CLEAR, tests: 1 });
  repo.replace("lib/prices/fee.js", "rate * total", "rate * total, tax: 1");
  expect(await fuzz()).toMatchObject(showing(/^test\/prices\/fee.js:3 .*tax: 1$/));
});

test("a test of something new is no difference, and a module that no longer loads is one", async () => {
  const { after, repo, fuzz } = shop();
  repo.write({
    "src/fee.js": `${SOURCE}export const free = () => 0;\n`,
    "test/free.js": TEST.replace("{ fee }", "{ free }").replace("fee(10, 2).fee, 20", "free(), 0"),
  });
  expect(await fuzz()).toMatchObject({ differences: [] });
  repo.remove("test/free.js");
  expect(await after([["src/fee.js", "export", 'import "./gone.js"; export']])).toMatchObject(
    showing(/^test\/fee.js:1 .*- passes \+ fails: Error .*Cannot find module/, /src\/fee.js:1 .*there is no module/),
  );
});

test("tests that the code's own table declares", async () => {
  const { after } = application("node --test", {
    "rates.js": "module.exports = [1, 2];",
    "rates.test.js":
      'for (const rate of require("./rates.js")) require("node:test")(`rate ${process.hrtime.bigint()}`, () => {});',
  });
  expect(await after([["rates.js", "2", "2, 3"]])).toMatchObject({ differences: [] });
  expect(await after([["rates.js", ", 2", ""]])).toMatchObject(showing(/- passes \+ fails: it did not run$/));
});

test("in a package, the tests' calls are made again only to be varied", async () => {
  const calls = TEST.replace("assert.equal(fee(10, 2).fee, 20)", "for (let n = 0; n < 500; n++) fee(n / 10, 2)");
  const files = { "src/fee.js": SOURCE, "test/fee.js": calls };
  const { after, repo } = application("node --test", files, { type: "module", exports: "./src/fee.js" });
  const asWritten = await after([["src/fee.js", "total * rate", "rate * total"]]);
  expect(asWritten).toMatchObject({ verdict: "clear", tests: 1 });
  expect((await repo.json("fuzz --runs 1")).inputs).toBeGreaterThan(asWritten.inputs + 100);
});
