import { expect, test } from "vitest";
import { suggestionsFor } from "../../src/actions/init/manifest-template.js";
import { project } from "../support/index.js";

const suggests = (setup?: string) => ({ setup, fingerprint: [expect.stringContaining("node --version")] });

const built = (fields: object) => JSON.stringify({ name: "lib", scripts: { build: "tsc" }, ...fields });

test.each([
  [{ "package.json": built({ main: "a.js" }), "a.js": "" }, suggests()],
  [{ "package.json": built({ main: "a.js" }) }, suggests("npm run build")],
  [{ "package.json": built({ main: "a.js" }), "a.js": "", ".gitignore": "a.js" }, suggests("npm run build")],
  [{ "package.json": built({ main: "a.js", bin: { lib: "cli.js" } }), "a.js": "" }, suggests("npm run build")],
  [{ "package.json": built({ devDependencies: { vitest: "4" } }) }, suggests()],
  [{ "package.json": '\ufeff{"scripts":{"build":"tsc"}}' }, suggests("npm run build")],
  [{ "package.json": '{"scripts":{"build":"tsc"}}', "yarn.lock": "" }, suggests("yarn run build")],
  [
    { "package.json": '{"packageManager":"pnpm@9.0.0","scripts":{"build":"tsc"}}', "yarn.lock": "" },
    suggests("pnpm run build"),
  ],
  [{ "package.json": "{" }, undefined],
  [{ "package.json": "null" }, undefined],
])("what a new manifest suggests for %j", async (files, suggestions) => {
  expect(await suggestionsFor(project(files).root)).toEqual(suggestions);
});

test("init suggests capture to a package with an entry point, and to no other", async () => {
  const next = async (files) => (await project(files).json("init")).next.detail;
  expect(await next({ "package.json": built({ main: "a.js" }), "a.js": "" })).toContain("vise capture");
  expect(await next({ "package.json": built({}) })).not.toContain("vise capture");
});
