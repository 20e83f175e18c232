import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { expectOutcome, explanation, freeze } from "../support/index.js";
import { expectVerdict, recordedOnce, testFile, vitestConfig, vitestProject } from "../support/vitest.js";

const concurrent = (delays: Record<string, number>) =>
  Object.entries(delays)
    .map(
      ([name, delay]) => `test.concurrent("${name}", async ({ expect }) => {
        await new Promise((resolve) => setTimeout(resolve, ${delay}));
        expect("${name}").toMatchBaseline();
      });`,
    )
    .join("\n");

const TREES = ["edited", "added", "removed", "renamed", "executable", "untouched"];

const project = recordedOnce({
  ...Object.fromEntries(
    TREES.flatMap((tree) => [
      [`${tree}/index.html`, "<p>\n"],
      [`${tree}/css/a.css`, "p {}\n"],
    ]),
  ),
  "single.txt": "one\n",
  "lib.js": "export const first = () => 1;\nexport const second = () => 2;\nexport const shaky = () => 3;\n",
  "m.test.js": testFile(`
    import { first, second, shaky } from "./lib.js";
    test("pair", () => {
      expect(first()).toMatchBaseline("first");
      expect(typeof second()).toBe("number");
      expect(second()).toMatchBaseline("second");
    });
    test("retried", { retry: 2 }, () => { expect(shaky()).toMatchBaseline(); });
    test("trees", async () => {
      for (const name of ${JSON.stringify([...TREES, "single.txt"])}) await expect(name).toMatchBaselineTree(name);
    });
    ${concurrent({ a: 30, b: 15, c: 0 })}`),
});

const id = (name: string) => `m.test.js > ${name}`;

test("matchers are soft, and a retry does not wash out a mismatch", async () => {
  const repo = await project();
  repo.write({ "lib.js": repo.read("lib.js").replaceAll("=> ", "=> 1") });
  const failing = ["pair > first", "pair > second", "retried > #1"].map(id);
  expectOutcome(await repo.json("gate"), "behavior", failing);
  expect((await repo.vitest("run")).output).toContain("2 failed | 4 passed");
});

test("a value that is wrong only on its first try is a flake", async () => {
  const repo = await project();
  repo.replace(
    "lib.js",
    "export const shaky = () => 3;",
    `import { existsSync, writeFileSync } from "node:fs";
    const mark = process.env.HOME + "/tried";
    export const shaky = () => (existsSync(mark) ? 3 : writeFileSync(mark, ""));`,
  );
  expectOutcome(await repo.json("gate"), "flake", [id("retried > #1")]);
  repo.home.remove("tried");
  expectVerdict(await repo.vitest("run --reporter=vise"), 3, /^GATE INDETERMINATE \[flake\]/);
});

test("a matcher left unreached by an ordinary failure names that failure", async () => {
  const repo = await project();
  repo.replace("lib.js", "=> 2", '=> "2"');
  const reply = await repo.json("gate");
  expectOutcome(reply, "fix_probe", [id("pair > second")]);
  expect(explanation(reply)).toContain("expected 'string' to be 'number'");
});

test("concurrent tests keep their own ids when they are reordered", async () => {
  const repo = await project();
  repo.replace("m.test.js", concurrent({ a: 30, b: 15, c: 0 }), concurrent({ c: 30, a: 0, b: 15 }));
  expectVerdict(await repo.vitest("run --reporter=vise"), 0, "GATE GREEN — 13/13");
});

test("one test skipped and another deleted are both named", async () => {
  const repo = await project();
  repo.replace("m.test.js", 'test("retried"', 'test.skip("retried"');
  repo.replace("m.test.js", concurrent({ c: 0 }), "");
  const reply = await repo.json("gate");
  expect(reply).toMatchObject({ exit: 2, counts: { declared: 13, pass: 11 } });
  expect(Object.keys(reply.failures).sort()).toEqual([id("c > #1"), id("retried > #1")]);
});

test("a tree's names, bytes and executable bits all count", async () => {
  const repo = await project();
  repo.write({
    "edited/css/a.css": "b {}\n",
    "added/.hidden": "",
    "renamed/home.html": "<p>\n",
    "single.txt": "two\n",
  });
  repo.remove("removed/css");
  repo.remove("renamed/index.html");
  chmodSync(repo.path("executable/index.html"), 0o755);
  const reply = await repo.json("verify");
  const changed = [...TREES.filter((tree) => tree !== "untouched"), "single.txt"];
  expectOutcome(
    reply,
    "behavior",
    changed.map((tree) => id(`trees > ${tree}`)),
  );
  expect(reply.failures[id("trees > edited")].diff).toMatch(/css\/a\.css.*p \{\}.*b \{\}/s);
});

test("matchers that come from setupFiles are found, with no import to follow", async () => {
  const source = (value: number) => `test("total", () => { expect(${value}).toMatchBaseline(); });\n`;
  const repo = await freeze(
    vitestProject({
      "vitest.config.js": vitestConfig({ globals: true, setupFiles: ["vise/matchers"] }),
      "total.test.js": source(1),
    }),
  );
  repo.write({ "total.test.js": source(2) });
  expectOutcome(await repo.json("gate"), "behavior", ["total.test.js > total > #1"]);
});
