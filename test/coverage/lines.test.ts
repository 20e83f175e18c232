import { expect, test } from "vitest";
import { freeze, IGNORE_LINES, manifest, project } from "../support/index.js";
import { testFile, vitestConfig, vitestProject } from "../support/vitest.js";
import { CALLS, lines, marked, ROLLDOWN, SHOP, TSC, TYPED_SHOP } from "./support.js";

const BUILT = { ".gitignore": `${IGNORE_LINES}dist/\n`, "package.json": '{ "type": "module" }' };
const MAIN = `import { Cart, price } from "./shop.js";\n${CALLS}`;
const TYPED = { ...BUILT, "src/shop.ts": TYPED_SHOP, "src/main.ts": MAIN };
const tsc = (flags: string) => `${TSC} src/main.ts --outDir dist --noCheck --target es2022 ${flags}`;

test.each([
  ["as written", SHOP],
  ["with a byte-order mark and CRLF", `\uFEFF${SHOP.replaceAll("\n", "\r\n")}`],
])("an ES module %s", async (_how, text) => {
  const repo = project({ ...BUILT, "vise.toml": manifest({ main: "node main.js" }), "shop.js": text, "main.js": MAIN });
  const { files } = await repo.json("coverage --all");
  expect(files).toEqual({ "shop.js": marked(SHOP), "main.js": lines({ load_only: [1], executed: [2] }) });
});

test("a CommonJS module with a byte-order mark, under a path that a URL must escape", async () => {
  const text = `${SHOP.replace(/import (.*) from (".*");/, "const $1 = require($2);").replaceAll("export ", "")}module.exports = { Cart, price, refund }; // load\n`;
  const main = `const { Cart, price } = require("./é #1%/shop.js");\n${CALLS}`;
  const files = { "vise.toml": manifest({ main: "node main.js" }), "é #1%/shop.js": `\uFEFF${text}`, "main.js": main };
  expect((await project(files, "a 'b'").json("coverage --all")).files["é #1%/shop.js"]).toEqual(marked(text));
});

test.each([
  ["tsc", tsc("--sourceMap")],
  ["tsc, as CommonJS with inline maps", `${tsc("--module commonjs --inlineSourceMap")}; echo {} > dist/package.json`],
  ["a bundler", `${ROLLDOWN} src/main.ts --platform node --dir dist --sourcemap`],
])("TypeScript built by %s", async (how, build) => {
  const repo = project({ ...TYPED, "vise.toml": manifest({ main: "node dist/main.js" }, { setup: { run: build } }) });
  repo.write({ "src/unused.ts": "export const x: number = 1;\n" });
  const { files, unmeasured } = await repo.json("coverage --all");
  expect([files["src/unused.ts"], unmeasured]).toEqual([lines({ not_executed: [1] }), []]);
  const expected = marked(TYPED_SHOP);
  if (how !== "a bundler") expect(files["src/shop.ts"]).toEqual(expected);
  // A bundler inlines constants and drops declarations. What it has dropped never counts as executed.
  expect(files["src/shop.ts"].executed).toEqual(expected.executed);
  expect(files["src/shop.ts"].not_executed).toEqual(expect.arrayContaining(expected.not_executed));
});

test("TypeScript whose build has no source map, or is stale, is unmeasured and has no percentage", async () => {
  const repo = project({ ...TYPED, "vise.toml": manifest({ main: "node dist/main.js" }) });
  await repo.shell(tsc(""));
  const blind = await repo.json("coverage --all --fail-under 1");
  expect(blind).toMatchObject({ exit: 1, files: {}, unmeasured: ["src/main.ts", "src/shop.ts"] });
  expect([blind.percent, blind.notes]).toEqual([undefined, [expect.stringContaining("ran with no source map")]]);

  for (const flags of ["--sourceMap", "--sourceMap --inlineSources"]) {
    await repo.shell(tsc(flags));
    repo.write({ "src/shop.ts": `\n${repo.read("src/shop.ts")}` });
    const stale = await repo.json("coverage --all");
    expect([stale.unmeasured, stale.notes]).toEqual([
      ["src/shop.ts"],
      [expect.stringContaining("it was built into dist/shop.js")],
    ]);
  }
});

test.each(["forks", "threads", "vmThreads"])("in process, in the %s pool, only probes count", async (pool) => {
  const repo = vitestProject({
    "vitest.config.js": vitestConfig({ pool, setupFiles: ["vise/matchers"] }),
    "src/shop.ts": TYPED_SHOP,
    "shop.test.ts": testFile(`
import { Cart, price, refund } from "./src/shop.js";
describe.concurrent("shop", () => {
  probe("price", async () => { await new Promise((done) => setTimeout(done, 20)); return price(3); });
  probe("again", () => price(3));
  test("ordinary", () => expect(refund(1)).toBe(-1));
  test("skips itself", ({ skip }) => { new Cart().clear(); skip(); });
  test("cart", ({ expect }) => expect(new Cart().add(2)).toMatchBaseline());
});`),
  });
  // Coverage needs no baseline, so one pool is enough to show that it works with one.
  if (pool === "forks") await freeze(repo);
  const { files, notes } = await repo.json("coverage --all");
  expect([notes, files]).toEqual([[], { "src/shop.ts": marked(TYPED_SHOP) }]);
  const lineOf = async (words: string) =>
    (await repo.json(`coverage --line src/shop.ts:${TYPED_SHOP.split(words)[0].split("\n").length}`)).line;
  expect((await lineOf("this.items.push")).probes).toEqual(["shop.test.ts > shop > cart > #1"]);
  if (pool === "forks") expect(await lineOf("const RATE")).toMatchObject({ probes: [], loading: { length: 3 } });
  if (pool === "forks") expect((await lineOf("let label")).probes).toHaveLength(2);
});

test("in process, a probe is credited with the processes that it starts, and a test file's command with its own", async () => {
  const repo = vitestProject({
    "child.js": "console.log(1);\n",
    "command.js": "console.log(2);\n",
    "native.cjs": "exports.one = () => 1;\nexports.two = () => 2;\n",
    "a.test.js": testFile(`
import { execSync } from "node:child_process";
import { createRequire } from "node:module";
probe("child", () => String(execSync("node child.js")));
probe("native", () => createRequire(import.meta.url)("./native.cjs").one());
probe("command", { run: "node command.js" });`),
  });
  expect((await repo.json("coverage --all")).files).toEqual({
    "child.js": lines({ executed: [1] }),
    "command.js": lines({ executed: [1] }),
    "native.cjs": lines({ executed: [1], not_executed: [2] }),
  });
});

test("a runner of the project's own is refused, not read as code that never ran", async () => {
  const repo = vitestProject({
    "vitest.config.js": vitestConfig({ runner: "./runner.js" }),
    "runner.js": 'export { TestRunner as default } from "vitest";\n',
    "a.test.js": testFile('probe("one", () => 1);'),
  });
  expect(await repo.json("coverage --all")).toMatchObject({
    exit: 2,
    next: { detail: expect.stringContaining("vise/runner") },
  });
  repo.write({ "runner.js": 'export { default } from "vise/runner";\n' });
  expect((await repo.json("coverage --all")).exit).toBe(0);
});

test("text, JSX and an operator alone on its line are counted", async () => {
  const text =
    "export const f = (a) =>\n  a\n  &&\n  `one\n\ntwo`;\nexport const g = () => (\n  <p>\n    three\n  </p>\n);\n";
  const repo = project({ "vise.toml": manifest({ idle: "true" }), "a.jsx": text });
  expect((await repo.json("coverage --all")).files["a.jsx"].not_executed).toEqual([1, 2, 3, 4, 6, 7, 8, 9]);
});
