import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { linkPackages } from "../../src/languages/javascript/packages/links.js";
import { temporaryFolder } from "../support/folder.js";

const workspace = (side) => ({
  "package.json": "{}",
  "packages/app/package.json": "{}",
  "packages/lib/package.json": "{}",
  "packages/lib/index.js": `module.exports = "${side}";`,
  "packages/lib/cli.js": `#!/usr/bin/env node\nconsole.log("${side}");`,
});

/** A link's target that starts with `/` is absolute, from the source's top. */
async function linked(files, links, via = ".") {
  const [source, checkout] = [temporaryFolder(), temporaryFolder()];
  source.write({ ...workspace("source"), ...files });
  checkout.write(workspace("checkout"));
  for (const [path, target] of Object.entries<string>(links)) {
    mkdirSync(dirname(source.path(path)), { recursive: true });
    symlinkSync(target.startsWith("/") ? source.path(target) : target, source.path(path));
  }
  execFileSync("git", ["init", "-q"], { cwd: checkout.root });
  await linkPackages(via === "." ? source.root : source.path(via), checkout.root);
  const run = (script) =>
    execFileSync("sh", ["-c", script], { cwd: checkout.path("packages/app") })
      .toString()
      .trim();
  return { checkout, run, required: (name) => run(`node -p 'require("${name}")'`) };
}

test("npm: hoisted and nested packages are the installed ones, and a workspace is the checkout's", async () => {
  const { checkout, run, required } = await linked(
    {
      "node_modules/@scope/dep/index.js": 'module.exports = "hoisted";',
      "packages/app/node_modules/dep/index.js": 'module.exports = "nested";',
      "node_modules/.cache/stale": "",
    },
    {
      "node_modules/@scope/lib": "../../packages/lib",
      "node_modules/gone": "../nowhere",
      "node_modules/.bin/lib": "../@scope/lib/cli.js",
      "node_modules/.bin/absolute": "/packages/lib/cli.js",
    },
  );
  expect(["@scope/dep", "dep", "@scope/lib"].map(required)).toEqual(["hoisted", "nested", "checkout"]);
  expect(run("../../node_modules/.bin/lib; ../../node_modules/.bin/absolute")).toBe("checkout\ncheckout");
  expect(checkout.list("node_modules")).toEqual([".bin", "@scope"]);
});

test("pnpm: a package finds its own dependencies in the store, and a program's script runs", async () => {
  const { run, required } = await linked(
    {
      "node_modules/.pnpm/a@1/node_modules/a/index.js": 'module.exports = require("b");',
      "node_modules/.pnpm/b@1/node_modules/b/index.js": 'module.exports = "b";',
      "packages/app/node_modules/.bin/lib": '#!/bin/sh\nexec node "$(dirname "$0")/../lib/cli.js"',
    },
    {
      "node_modules/.pnpm/a@1/node_modules/b": "../../b@1/node_modules/b",
      "packages/app/node_modules/a": "../../../node_modules/.pnpm/a@1/node_modules/a",
      "packages/app/node_modules/lib": "../../lib",
    },
  );
  expect([required("a"), required("lib"), run("node_modules/.bin/lib")]).toEqual(["b", "checkout", "checkout"]);
});

test("a source that is named through a link still lends no workspace", async () => {
  const { required } = await linked({}, { alias: ".", "node_modules/lib": "../packages/lib" }, "alias");
  expect(required("lib")).toBe("checkout");
});

test("node_modules may itself be a link", async () => {
  const { required } = await linked({ "deps/a/index.js": 'module.exports = "a";' }, { node_modules: "deps" });
  expect(required("a")).toBe("a");
});
