// The sides' packages, really installed. Each comes from a folder or a tarball, so no test needs a registry.

import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { Folder } from "../support/index.js";
import { finding, offline, packageJson, readme, TAX } from "../support/package-managers.js";
import { OWN_MODULES } from "../support/vitest.js";

/** `shop` imports `tax`. `till` does too, but only through `invoice` and `plugin`, which are installed. */
async function workspace(
  manager,
  { isDeclared = true, files = {}, link = manager === "npm" ? "*" : "workspace:*" } = {},
) {
  const tarballs = { invoice: "file:../../invoice-1.0.0.tgz", plugin: "file:../../plugin-1.0.0.tgz" };
  const { repo, run, fuzz } = offline({
    "package.json": JSON.stringify({
      name: "all",
      private: true,
      ...(manager !== "pnpm" && { workspaces: ["packages/*"] }),
    }),
    ...(manager === "pnpm" && { "pnpm-workspace.yaml": "packages:\n  - packages/*\n" }),
    "packages/tax/package.json": packageJson("tax"),
    "packages/tax/index.js": TAX,
    "packages/tax/README.md": readme("rate(5)"),
    "packages/shop/package.json": packageJson("shop", { dependencies: { tax: link } }),
    "packages/shop/index.js": 'import { rate } from "tax";\nexport const gross = (net) => net + rate(net);\n',
    "packages/shop/README.md": readme("gross(5)"),
    "packages/till/package.json": packageJson("till", { dependencies: { tax: link, ...tarballs } }),
    "packages/till/index.js": 'import { bill } from "invoice";\nexport const due = (net) => bill(net);\n',
    "packages/till/README.md": readme("due(5)"),
    ...files,
  });
  repo.home.write({
    "invoice/package.json": packageJson("invoice", { peerDependencies: { plugin: "*" } }),
    "invoice/index.js": 'export { levy as bill } from "plugin";',
    "plugin/package.json": packageJson("plugin", isDeclared ? { peerDependencies: { tax: "*" } } : {}),
    "plugin/index.js": 'export { rate as levy } from "tax";',
  });
  await run(`npm pack ~/invoice ~/plugin && ${manager} install`);
  repo.commit();
  repo.replace("packages/tax/index.js", "> 100", ">= 100");
  return { repo, run, fuzz };
}

test.for(["npm", "pnpm"])("a change in one package of a workspace is found from everywhere: %s", async (manager) => {
  const { repo, fuzz } = await workspace(manager);
  expect(await fuzz("packages/tax")).toMatchObject(finding("rate(100)"));
  expect(await fuzz("packages/shop")).toMatchObject(finding("gross(100)"));
  expect(await fuzz("packages/till")).toMatchObject(finding("due(100)"));
  expect(await fuzz()).toMatchObject(finding("rate(100)"));
  expect(repo.git("status", "--porcelain")).toBe(" M packages/tax/index.js");
});

test.for([
  ["bun", {}],
  ["yarn", { "yarn.lock": "" }],
  ["yarn", { "yarn.lock": "", ".yarnrc.yml": "nodeLinker: pnpm\n" }],
] as const)("an installed package finds its side's workspace peer: %s %j", async ([manager, files]) => {
  const { fuzz } = await workspace(manager, { files });
  expect(await fuzz("packages/till")).toMatchObject(finding("due(100)"));
});

test.for(["npm", "pnpm", "yarn"])("a workspace package that is a build is built on both sides: %s", async (manager) => {
  const scripts = { build: "mkdir -p dist && cp index.js dist" };
  const files = { "packages/tax/package.json": packageJson("tax", { exports: "./dist/index.js", scripts }) };
  const { repo, fuzz } = await workspace(manager, { files });
  expect(await fuzz("packages/till")).toMatchObject(finding("due(100)"));
  expect(repo.list("packages/tax")).not.toContain("dist");
});

test.for(["", "--no-sandbox"])("an undeclared import of a workspace package leads into the side %s", async (flags) => {
  const { fuzz } = await workspace("npm", { isDeclared: false });
  expect(await fuzz("packages/till", flags)).toMatchObject(finding("due(100)"));
});

test("pnpm's copy of a changed folder is not lent to the old side", async () => {
  const { fuzz } = await workspace("pnpm", { link: "file:../tax" });
  expect(await fuzz("packages/shop")).toMatchObject(finding("gross(100)"));
});

test.for(["npm", "pnpm"])("an upgrade that changes only package.json and its lockfile: %s", async (manager) => {
  const { repo, run, fuzz } = offline({
    "package.json": packageJson("session"),
    "index.js": 'import cookie from "cookie";\nexport const read = (header) => ({ ...cookie.parse(header) });\n',
    "README.md": readme('read("a=1; b=2")'),
  });
  const versions = ["0.7.0", "0.7.1"].map((version) => `"${join(OWN_MODULES, `cookie-${version}`)}"`);
  await run(`npm pack --ignore-scripts ${versions.join(" ")} && ${manager} add ./cookie-0.7.0.tgz`);
  repo.commit();
  await run(`${manager} add ./cookie-0.7.1.tgz`);
  expect(repo.git("diff", "--name-only")).toMatch(/^(package-lock.json\npackage.json|package.json\npnpm-lock.yaml)$/);
  const { verdict, differences } = await repo.json("fuzz --seed 1 --runs 15000");
  expect([verdict, differences[0]?.input]).toEqual(["red", expect.stringMatching(/^read\(/)]);

  // The tarball is gone from this commit, though its lockfile names it.
  repo.git("rm", "--quiet", "--cached", "cookie-0.7.0.tgz");
  repo.git("commit", "--quiet", "--message", "Lose the tarball");
  await run("rm -rf ~/.npm ~/.local ~/.cache");
  expect(await fuzz()).toMatchObject({
    exit: 2,
    next: { action: "human", detail: expect.stringMatching(`does not install with \`${manager} .*--since REF`) },
  });
});

/** Two versions of `tax` that differ at 100. The first is installed. */
async function withTarballs(manager) {
  const { repo, run, fuzz } = offline({
    "package.json": packageJson("shop"),
    "index.js": 'import { rate } from "tax";\nexport const gross = (net) => net + rate(net);\n',
    "README.md": readme("gross(5)"),
  });
  for (const version of ["1.0.0", "2.0.0"])
    repo.home.write({
      [`${version}/package.json`]: packageJson("tax", { version }),
      [`${version}/index.js`]: version === "1.0.0" ? TAX : TAX.replace("> 100", ">= 100"),
    });
  await run(`npm pack ~/1.0.0 ~/2.0.0 && ${manager} add ./tax-1.0.0.tgz`);
  repo.commit();
  return { repo, run, fuzz };
}

test.for([
  ["npm", "--package-lock-only"],
  ["pnpm", "--lockfile-only"],
])("an upgrade that is locked counts, installed or not: %s", async ([manager, onlyLocked]) => {
  const { repo, run, fuzz } = await withTarballs(manager);
  const refusal = (detail) => ({ exit: 2, next: { detail: expect.stringMatching(detail) } });
  repo.replace("package.json", "tax-1", "tax-2");
  expect(await fuzz()).toMatchObject(refusal(`does not install with \`${manager} .*; run ${manager} install`));

  await run(`git checkout . && ${manager} add ${onlyLocked} ./tax-2.0.0.tgz`);
  expect(await fuzz()).toMatchObject({ ...finding("gross(100)"), notes: [] });
});

test("a new dependency that only the working tree can install is no obstacle", async () => {
  const { repo, run, fuzz } = await withTarballs("pnpm");
  await run("mkdir dist && cp tax-2.0.0.tgz dist && pnpm add -D tool@file:dist/tax-2.0.0.tgz && rm -rf ~/.local");
  repo.replace("index.js", "net + rate(net)", "rate(net) + net");
  expect(await fuzz()).toMatchObject({
    verdict: "clear",
    notes: [expect.stringContaining("the new side uses your installed packages")],
  });
});

/** `shop` imports the folder `tax`, which imports the installed `rates`. */
async function besideFolder(install, { isOutside = false, copies = "" } = {}) {
  const { repo, run, fuzz } = offline({
    "shop/index.js": 'import { rate } from "tax";\nexport const gross = (net) => (net > 50 ? rate(net) : 0);\n',
    "shop/README.md": readme("gross(60)"),
  });
  const tax = isOutside ? repo.home.path("tax") : repo.path("tax");
  repo.home.write({ "rates/package.json": packageJson("rates"), "rates/index.js": "" });
  repo.write({
    "shop/package.json": packageJson("shop", { dependencies: { tax: `file:${relative(repo.path("shop"), tax)}` } }),
    "shop/.npmrc": copies,
  });
  new Folder(tax).write({
    "package.json": packageJson("tax", { dependencies: { rates: `file:${repo.path("rates-1.0.0.tgz")}` } }),
    "index.js": `import "rates";\n${TAX}`,
  });
  await run(`npm pack ~/rates && (cd '${tax}' && npm install) && cd shop && ${install}`);
  repo.commit();
  return { repo, run, fuzz };
}

test.for([
  ["npm", true],
  ["npm", false],
  ["pnpm", true],
] as const)("%s installs a folder on the old side; it is outside the repository: %s", async ([manager, isOutside]) => {
  const { repo, run, fuzz } = await besideFolder(`${manager} install`, { isOutside });
  await run(`cd shop && ${manager} add ../rates-1.0.0.tgz`);
  repo.replace("shop/index.js", "> 50", ">= 50");
  expect(await fuzz("shop")).toMatchObject({ ...finding("gross(50)"), notes: [] });
});

// Yarn 1 and Bun always copy.
test("a plain copy of a changed folder is not lent to the old side", async () => {
  const { repo, run, fuzz } = await besideFolder("npm install", { copies: "install-links=true" });
  repo.replace("tax/index.js", "> 100", ">= 100");
  await run("cp tax/index.js shop/node_modules/tax");
  expect(await fuzz("shop")).toMatchObject(finding("gross(100)"));
});
