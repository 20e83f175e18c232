import { expect, test } from "vitest";
import { suggestionsFor } from "../../src/actions/init/manifest-template.js";
import { temporaryFolder } from "../support/index.js";

const suggests = (setup: string) => ({ setup, fingerprint: [expect.stringContaining("node --version")] });

test.each([
  [{ "package.json": '\ufeff{"scripts":{"build":"tsc"}}' }, suggests("npm run build")],
  [{ "package.json": '{"scripts":{"build":"tsc"}}', "yarn.lock": "" }, suggests("yarn run build")],
  [
    { "package.json": '{"packageManager":"pnpm@9.0.0","scripts":{"build":"tsc"}}', "yarn.lock": "" },
    suggests("pnpm run build"),
  ],
  [{ "package.json": "{" }, undefined],
  [{ "package.json": "null" }, undefined],
])("what a new manifest suggests for %j", (files, suggestions) => {
  const folder = temporaryFolder();
  folder.write(files);
  expect(suggestionsFor(folder.root)).toEqual(suggestions);
});
