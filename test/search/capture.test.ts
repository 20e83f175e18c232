import { join } from "node:path";
import { expect, test } from "vitest";
import {
  expectOutcome,
  explanation,
  Folder,
  freeze,
  IGNORE_LINES,
  project,
  temporaryFolder,
} from "../support/index.js";
import { OWN_MODULES } from "../support/vitest.js";

const START = { "vise.toml": "[vise]\nversion = 1\n", ".gitignore": `${IGNORE_LINES}node_modules\ndist/\n.env\n` };
const library = (source, more = {}) =>
  project({
    ...START,
    "package.json": '{ "name": "shop", "type": "module", "exports": "./index.js" }',
    "index.js": source,
    ...more,
  });
const readme = (...calls) => ({ "README.md": `\`\`\`js\n${calls.join(";\n")};\n\`\`\`\n` });

test("minimist is frozen by init, capture and record, and its conversion to TypeScript and ESM is green", async () => {
  const repo = project(
    new Folder(join(OWN_MODULES, "minimist")).snapshot("index.js", "package.json", "README.md", "test"),
  );
  await repo.shell(`ln -s "${OWN_MODULES}" node_modules; echo node_modules >> .gitignore; vise init`);
  repo.commit();
  const reply = await repo.json("capture --runs 20000");
  expect(reply).toMatchObject({ exit: 0, file: "probes/api.calls.js", uncalled: [], notes: [] });
  expect(reply.branches.reached / reply.branches.total).toBeGreaterThan(0.9);
  repo.commit();
  await freeze(repo);

  const source = repo
    .read("index.js")
    .replace("'use strict';", "")
    .replace("module.exports = function (args, opts)", "export default function (args: string[], opts?: any)");
  repo.remove("index.js");
  repo.write({
    "src/index.ts": source,
    "package.json": '{ "name": "minimist", "type": "module", "exports": "./src/index.ts" }',
  });
  expectOutcome(await repo.json("gate"), "green");
  repo.replace("src/index.ts", "letters.length; j++", "letters.length - 1; j++");
  expect(await repo.json("gate")).toMatchObject({ exit: 1, classes: ["behavior"] });
});

test("it finds the edge of a comparison, gives the same file for the same seed, and then only adds", async () => {
  const files = readme("shipping(20)");
  const source = "export const shipping = (total) => (total > 4999 ? 0 : 490);";
  const [repo, twin] = [library(source, files), library(source, files)];
  for (const each of [repo, twin]) await each.json("capture --no-tests --runs 2000");
  const first = repo.read("probes/api.calls.js");
  expect(first).toContain("shipping(4999);");
  expect(twin.read("probes/api.calls.js")).toBe(first);

  repo.write({
    "index.js": `${source}\n/** @param {string} code */ export const isCoupon = (code) => code === "SPRING";`,
  });
  const second = await repo.json("capture --no-tests --runs 2000");
  expect(repo.read("probes/api.calls.js").replace('import { isCoupon } from "shop";\n', "").startsWith(first)).toBe(
    true,
  );
  expect(repo.read("probes/api.calls.js")).toContain('isCoupon("SPRING");');
  expect(second.added).toBeLessThan(second.calls);
  expect(repo.read("vise.toml").match(/\[\[probe/g)).toHaveLength(1);
});

test("it leaves out what is unsafe, unsteady or secret, and the rest records", async () => {
  const source = `import fs from "node:fs";
    let [last, unit] = [0, "kg"];
    export const nextId = (prefix) => prefix + last++;
    export const setUnit = (name) => { unit = name; };
    export const label = (n) => n + unit;
    export const remove = (path) => fs.rmSync(path, { recursive: true });
    export const read = (path) => fs.readFileSync(path, "utf8");
    export const home = () => process.env.HOME;`;
  const repo = library(source, { "kept.txt": "" });
  repo.home.write({ "own.txt": "private" });
  const outside = JSON.stringify(repo.home.path("own.txt"));
  const calls = [
    'nextId("a")',
    'nextId("b")',
    'setUnit("lb")',
    "label(1)",
    'remove("kept.txt")',
    `remove(${outside})`,
    `read(${outside})`,
    'read(".env")',
    "home()",
  ];
  repo.commit({ ...readme(...calls), ".env": "TOKEN=hidden" });

  const reply = await repo.json("capture --no-tests --runs 0");
  expect(reply.left_out).toMatchObject({ forbidden: 2, outside: 1, environment: 1 });
  expect(reply.uncalled).toContain("home");
  expect(repo.read("probes/api.calls.js")).not.toContain('remove("');
  expect(repo.read("probes/api.calls.js")).toContain("label(1);");
  expect(repo.read("probes/api.calls.js")).not.toContain('setUnit("lb")');
  expect([repo.exists("kept.txt"), repo.home.exists("own.txt")]).toEqual([true, true]);
  repo.remove(".env");
  repo.commit();
  await freeze(repo);
});

test("a token that a test reads from an untracked file stays out of the calls file", async () => {
  const repo = library("export const header = (token) => `Bearer ${token}`;", {
    "package.json":
      '{ "name": "shop", "type": "module", "exports": "./index.js", "scripts": { "test": "node --test" } }',
    "a.test.js": `import { readFileSync } from "node:fs";
      import { test } from "node:test";
      import { header } from "./index.js";
      test("header", () => [header("plain"), header(readFileSync(".env.local", "utf8").split("=")[1])]);`,
  });
  repo.write({ ".env.local": "SHOP=madeup_9f3a7c1e5b2d8e4f" });
  expect(await repo.json("capture --runs 300")).toMatchObject({ exit: 0, left_out: { environment: 1 } });
  expect(repo.read("probes/api.calls.js")).toContain('header("plain")');
  expect(repo.read("probes/api.calls.js")).not.toMatch(/9f3a|8e4f/);
});

test.for(["dist/index.js", "wrapper.js"])("the entry point %s is a build, and gets its [setup]", async (main) => {
  const manifest = { name: "shop", main, scripts: { build: "mkdir -p dist && cp index.js dist" } };
  const repo = library("exports.double = (n) => n * 2;", {
    "package.json": JSON.stringify(manifest),
    "wrapper.js": 'module.exports = require("./dist/index.js");',
    ...readme("double(2)"),
  });
  expect(await repo.json("capture --no-tests --runs 0")).toMatchObject({ exit: 0, uncalled: [] });
  expect(repo.read("vise.toml")).toContain('[setup]\nrun = "npm run build"');
  expect(repo.exists("dist")).toBe(false);
  repo.commit();
  await freeze(repo);
});

test("in an application it takes the modules that the tests import, and a second capture adds nothing", async () => {
  const repo = project({
    ...START,
    "package.json": '{ "private": true, "type": "module", "scripts": { "test": "node --test" } }',
    "src/tokens.js": "export const isExpired = (time, id) => time < Date.now() || id.length === 0;",
    "src/browser.js": "export const width = globalThis.window.innerWidth;",
    "src/untested.js": "export const other = () => 1;",
    "test/tokens.test.js": `import { test } from "node:test"; import { isExpired } from "../src/tokens.js";
      test("fresh", () => { isExpired(Date.now() + 5000, crypto.randomUUID() + Math.random()); });`,
    "test/browser.test.js": `import { test } from "node:test";
      test("width", async () => { globalThis.window = {}; await import("../src/browser.js"); });`,
  });
  const capture = () => repo.json("capture --runs 0", { env: { TMPDIR: temporaryFolder().root } });
  expect(await capture()).toMatchObject({ exit: 0, notes: [expect.stringMatching(/^src\/browser.js does not load/)] });
  expect(repo.read("probes/api.calls.js")).toMatch(/from "..\/src\/tokens.js".*isExpired\(9466848\d+, "/s);
  expect(repo.read("probes/api.calls.js")).not.toContain("untested");
  expect(await capture()).toMatchObject({ exit: 0, added: 0 });
  repo.commit();
  await freeze(repo);
});

test.for([
  ["no entry point", { "package.json": '{ "name": "shop" }', "lib.js": "" }, /names no entry point.*--module/s],
  ["no export", { "package.json": '{ "name": "shop" }', "index.js": "" }, /shop exports nothing.*--module/s],
  [
    "a module that exits",
    { "package.json": '{ "name": "shop" }', "index.js": "process.exit(1)" },
    /"shop": it called process.exit.*as a command/s,
  ],
  ["a calls file that does not parse", { "probes/api.calls.js": "\nf(" }, /api\.calls\.js:2 does not parse.*correct/s],
])("%s gives a cause and a remedy, and writes nothing", async ([, files, message]) => {
  const repo = project({ ...START, ...files });
  const reply = await repo.json("capture --no-tests --runs 0");
  expect(reply.exit).toBe(2);
  expect(explanation(reply)).toMatch(message);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("an exported value is frozen, unless calls change it", async () => {
  const source =
    "export const LIMIT = 20; export const seen = new Set(); export const note = (text) => void seen.add(text);";
  const repo = project({ ...START, "package.json": '{ "name": "shop", "type": "module" }', "index.js": source });
  expect(await repo.json("capture --no-tests --runs 0")).toMatchObject({
    exit: 0,
    uncalled: [],
    left_out: { unsteady: 1 },
  });
  expect(repo.read("probes/api.calls.js")).toContain('import { note, LIMIT } from "shop";\n\nLIMIT;\n');
  repo.commit();
  await freeze(repo);
  repo.replace("index.js", "20", "2");
  expect(Object.keys((await repo.json("gate")).failures)).toEqual(["api:LIMIT"]);
});
