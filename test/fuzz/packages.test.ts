// The old side's packages, really installed. Each comes from a folder or a tarball, so no test needs a registry.

import { join } from "node:path";
import { expect, test } from "vitest";
import { project, temporaryFolder } from "../support/index.js";
import { OWN_MODULES } from "../support/vitest.js";

const TAX = "export const rate = (net) => (net > 100 ? 20 : 10);\n";
const readme = (call) => `\`\`\`js\n${call};\n\`\`\`\n`;
const packageJson = (name, more = {}) =>
  JSON.stringify({ name, version: "1.0.0", type: "module", exports: "./index.js", ...more });

function offline(files) {
  const repo = project({ ".gitignore": "node_modules/\ndist/\n", ...files });
  Object.assign(repo.env, {
    PATH: `${repo.env.PATH}:${join(OWN_MODULES, ".bin")}`,
    TMPDIR: temporaryFolder().root,
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  });
  const run = async (script) => {
    const { exit, output } = await repo.shell(script);
    expect(exit, output).toBe(0);
  };
  const fuzz = (cwd = ".") => repo.json("fuzz --seed 1 --runs 1500", { cwd });
  return { repo, run, fuzz };
}

/** `shop` imports `tax`. `till` does too, but only through `invoice` and `plugin`, which are installed. */
async function workspace(
  manager,
  { isDeclared = true, files = {}, link = manager === "pnpm" ? "workspace:*" : "*" } = {},
) {
  const tarballs = { invoice: "file:../../invoice-1.0.0.tgz", plugin: "file:../../plugin-1.0.0.tgz" };
  const { repo, run, fuzz } = offline({
    "package.json": JSON.stringify({
      name: "all",
      private: true,
      ...(manager === "npm" && { workspaces: ["packages/*"] }),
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

const finding = (input) => ({ verdict: "red", differences: [{ input }] });

test.for(["npm", "pnpm"])("a change in one package of a workspace is found from everywhere: %s", async (manager) => {
  const { repo, fuzz } = await workspace(manager);
  expect(await fuzz("packages/tax")).toMatchObject(finding("rate(100)"));
  expect(await fuzz("packages/shop")).toMatchObject(finding("gross(100)"));
  expect(await fuzz("packages/till")).toMatchObject(finding("due(100)"));
  expect(await fuzz()).toMatchObject(finding("rate(100)"));
  expect(repo.git("status", "--porcelain")).toBe(" M packages/tax/index.js");
});

test.for(["npm", "pnpm"])("a workspace package that is a build is built on both sides: %s", async (manager) => {
  const scripts = { build: "mkdir -p dist && cp index.js dist" };
  const files = { "packages/tax/package.json": packageJson("tax", { exports: "./dist/index.js", scripts }) };
  const { repo, fuzz } = await workspace(manager, { files });
  expect(await fuzz("packages/till")).toMatchObject(finding("due(100)"));
  expect(repo.list("packages/tax")).not.toContain("dist");
});

test("an installed package that reaches the working tree by an undeclared import is refused", async () => {
  const { fuzz } = await workspace("npm", { isDeclared: false });
  expect(await fuzz("packages/till")).toMatchObject({
    exit: 2,
    next: { detail: expect.stringMatching(/loads packages\/tax\/index\.js from the working tree.*peer dependency/) },
  });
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
