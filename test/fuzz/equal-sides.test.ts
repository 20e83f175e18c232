// The sides differ by the change and by nothing else, and the dependencies are part of the change.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freeze } from "../support/index.js";
import { finding, offline, packageJson, readme, TAX } from "../support/package-managers.js";

const SHOP = {
  "package.json": packageJson("shop"),
  "index.js": 'import { rate } from "tax";\nexport const gross = (net) => net + rate(net);\n',
  "README.md": readme("gross(5)"),
};
const GROSS_DIFFERS = finding(expect.stringMatching(/^gross\(/));

/** Two versions of `tax`, as tarballs in the repository. The second has other rates. */
async function withTax(install, files = {}, options = {}) {
  const shop = offline({ ...SHOP, ...files }, options);
  for (const [version, source] of [
    ["1.0.0", TAX],
    ["2.0.0", TAX.replace(": 10", ": 11")],
  ])
    shop.repo.home.write({
      [`${version}/package.json`]: packageJson("tax", { version }),
      [`${version}/index.js`]: source,
    });
  await shop.run(`npm pack ~/1.0.0 ~/2.0.0 && ${install}`);
  shop.repo.commit();
  return shop;
}

/** A module whose one function gives this value, after a harmless edit. */
function giving(value, files = {}) {
  const source = `import fs from "node:fs";
    const at = (name) => new URL(name, import.meta.url);
    export const give = (n) => [n, ${value}];\n`;
  const shop = offline({ ...SHOP, "index.js": source, "README.md": readme("give(1)"), ...files });
  shop.repo.replace("index.js", "(n) => [n,", "(m) => [m,");
  return { ...shop, fuzz: () => shop.repo.json("fuzz --seed 1 --runs 50") };
}

test("neither side has an ignored .env or the user's home", async () => {
  const read = (place) => `fs.existsSync(${place}) && fs.readFileSync(${place}, "utf8")`;
  const { repo, fuzz } = giving(`${read('at(".env")')}, home`);
  repo.write({ "index.js": `${repo.read("index.js")}const home = ${read('process.env.HOME + "/key"')};\n` });
  repo.commit();
  repo.write({ ".env": "KEY=sk-secret" });
  repo.home.write({ key: "sk-secret" });
  repo.replace("index.js", "(m) => [m,", "(n) => [n,");
  expect(await fuzz()).toMatchObject({ verdict: "clear" });
  repo.replace("index.js", "[n,", "[0,");
  const reply = await fuzz();
  expect([reply.verdict, JSON.stringify(reply).includes("sk-secret")]).toEqual(["red", false]);
});

test("with core.autocrlf, code that reads a text file is clear", async () => {
  const { repo, fuzz } = giving('fs.readFileSync(at("words.txt"), "utf8")', { "words.txt": "a\nb\n" });
  repo.git("config", "core.autocrlf", "true");
  expect(await fuzz()).toMatchObject({ verdict: "clear" });
});

test("fs.Stats count only in what can be the same", async () => {
  const stats = 'fs.statSync(at("words.txt")), { ...fs.statSync(at("."), { bigint: true }) }';
  const { repo, fuzz } = giving(stats, { "words.txt": "a\n" });
  expect(await fuzz()).toMatchObject({ verdict: "clear" });
  repo.write({ "words.txt": "longer\n" });
  expect(await fuzz()).toMatchObject({ verdict: "red", differences: [{ diff: expect.stringContaining('"size": 7') }] });
});

const GENERATE = "cp rates.js node_modules/tax/index.js";
const CALLS = '[[probe]]\nid = "api"\ncalls = "api.calls.js"\n';

test.for([
  ["a build", "", { "vise.toml": `[vise]\nversion = 1\n[setup]\nrun = "${GENERATE}"\n${CALLS}` }],
  ["a build", "--no-sandbox", { "vise.toml": `[vise]\nversion = 1\n[setup]\nrun = "${GENERATE}"\n${CALLS}` }],
  [
    "a postinstall",
    "",
    {
      "vise.toml": `[vise]\nversion = 1\n${CALLS}`,
      "package.json": packageJson("shop", { scripts: { postinstall: GENERATE } }),
    },
  ],
] as const)("%s that writes in a package does so on each side, and not in the user's %s", async ([, flags, files]) => {
  const { repo, fuzz } = offline({
    ...SHOP,
    "rates.js": TAX,
    "api.calls.js": 'import { gross } from "shop";\n\ngross(100);\n',
    ...files,
  });
  repo.write({ "node_modules/tax/package.json": packageJson("tax"), "node_modules/tax/index.js": TAX });
  await freeze(repo);
  const users = TAX.replace("> 100", "> 99");
  repo.write({ "rates.js": TAX.replace("> 100", ">= 100"), "node_modules/tax/index.js": users });
  expect(await fuzz(".", flags)).toMatchObject(finding("gross(100)"));
  expect(repo.read("node_modules/tax/index.js")).toBe(users);
});

test("a postinstall that needs what the sandbox lacks is only a note, unless it fails on one side alone", async () => {
  const scripts = { postinstall: "sh fetch.sh" };
  const { repo, fuzz } = giving("1", { "package.json": packageJson("shop", { scripts }), "fetch.sh": "exit 7" });
  repo.write({ "node_modules/.package-lock.json": "{}" });
  expect(await fuzz()).toMatchObject({
    verdict: "clear",
    notes: [expect.stringMatching(/npm run postinstall.*exit 7/)],
  });
  repo.write({ "fetch.sh": "true" });
  expect(await fuzz()).toMatchObject({
    exit: 2,
    next: { detail: expect.stringMatching(/^in \w{7}, `npm run postin/) },
  });
});

test.for(["pnpm", "bun"])("a side that %s installs shares no file with the user's packages", async (manager) => {
  const { repo, run, fuzz } = await withTax(`${manager} add ./tax-1.0.0.tgz`);
  const scripts = { postinstall: "echo // >> node_modules/tax/index.js" };
  repo.commit({ "package.json": JSON.stringify({ ...JSON.parse(repo.read("package.json")), scripts }) });
  repo.replace("package.json", "tax-1", "tax-2");
  await run(`${manager} install --ignore-scripts`);
  const before = repo.read("node_modules/tax/index.js");
  expect(await fuzz(".", "--no-sandbox")).toMatchObject(GROSS_DIFFERS);
  expect(repo.read("node_modules/tax/index.js")).toBe(before);
});

test("a new patch of patch-package is a change", async () => {
  const scripts = { postinstall: "patch-package" };
  const { repo, run, fuzz } = await withTax("npm add ./tax-1.0.0.tgz", {
    "package.json": packageJson("shop", { scripts }),
  });
  const file = "node_modules/tax/index.js";
  const header = `diff --git a/${file} b/${file}\n--- a/${file}\n+++ b/${file}\n@@ -1 +1 @@\n`;
  repo.write({ "patches/tax+1.0.0.patch": `${header}-${TAX}+${TAX.replace(": 10", ": 11")}` });
  await run("patch-package --error-on-fail");
  expect(await fuzz()).toMatchObject(GROSS_DIFFERS);
});

test("an upgrade in package-lock.json counts beside a stale yarn.lock", async () => {
  const { repo, run, fuzz } = await withTax("npm add ./tax-1.0.0.tgz", {
    "package.json": packageJson("shop", {
      exports: "./dist/index.js",
      scripts: { build: "mkdir dist && cp index.js dist" },
    }),
  });
  repo.commit({ "yarn.lock": "# yarn lockfile v1\n" });
  repo.replace("index.js", "net + rate(net)", "net - rate(net)");
  expect(await fuzz()).toMatchObject(GROSS_DIFFERS);
  await run("git checkout index.js");
  await run("npm add ./tax-2.0.0.tgz && git checkout yarn.lock");
  expect(await fuzz()).toMatchObject(GROSS_DIFFERS);
});

test("another commit of a git dependency counts under the same version", async () => {
  const { repo, run, fuzz } = offline(SHOP);
  const tax = offline({ "package.json": packageJson("tax"), "index.js": TAX }).repo;
  await run(`npm add git+file://${tax.root}`);
  repo.commit();
  tax.commit({ "index.js": TAX.replace(": 10", ": 11") });
  await run("rm -rf node_modules package-lock.json && npm install");
  expect(repo.git("diff", "--name-only")).toBe("package-lock.json");
  expect(await fuzz()).toMatchObject(GROSS_DIFFERS);
});

test("Yarn's Plug'n'Play serves calls and builds, and an upgrade counts", async () => {
  const files = {
    "yarn.lock": "",
    "package.json": packageJson("shop", { exports: "./dist/index.js", scripts: { build: "node build.js" } }),
    "build.js": 'import "tax";\nimport fs from "node:fs";\nfs.cpSync("index.js", "dist/index.js");\n',
  };
  const { repo, run, fuzz } = await withTax("yarn add tax@file:./tax-1.0.0.tgz", files);
  expect(repo.list(".")).not.toContain("node_modules");
  repo.replace("index.js", "net + rate(net)", "net - rate(net)");
  expect(await fuzz()).toMatchObject(GROSS_DIFFERS);
  await run("git checkout . && yarn add tax@file:./tax-2.0.0.tgz");
  expect(await fuzz()).toMatchObject(GROSS_DIFFERS);
});

test("Yarn 1 installs the tools of a build under NODE_ENV=production", async () => {
  const { repo, run, fuzz } = await withTax("yarn add --offline --dev file:./tax-1.0.0.tgz", {}, { yarn: 1 });
  await run("yarn add --offline --dev file:./tax-2.0.0.tgz");
  repo.env.NODE_ENV = "production";
  expect(await fuzz()).toMatchObject(GROSS_DIFFERS);
});

test("a missing package manager is named as the cause", async () => {
  const { repo, run, fuzz } = await withTax("bun add ./tax-1.0.0.tgz");
  await run("bun remove tax && bun add ./tax-2.0.0.tgz");
  expect(await fuzz()).toMatchObject(GROSS_DIFFERS);
  repo.git("commit", "--quiet", "--allow-empty", "--message", "Need another old side");
  const others = repo.env.PATH.split(":").filter((folder) => !existsSync(join(folder, "bun")));
  repo.env.PATH = others.join(":");
  expect(await fuzz()).toMatchObject({
    exit: 2,
    next: { detail: expect.stringMatching(/with bun, which is not on PATH; install bun$/) },
  });
});
