import { expect, test } from "vitest";
import { freeze, manifest, recorded } from "../support/index.js";
import { inTerminal } from "../support/terminal.js";
import { testFile, vitestProject } from "../support/vitest.js";

test("on a terminal, frozen output is inert", async () => {
  const repo = await recorded({ "vise.toml": manifest({ wipe: "cat text" }), text: "before\x1b[2Jafter\n" });
  const terminal = await inTerminal(repo, "show wipe");
  expect(await terminal.sees("exit 0")).toContain("before\\x1b[2Jafter\n");
});

test("show prints a call's result and a tree", async () => {
  const repo = await recorded({
    "vise.toml": manifest({ api: { calls: "api.calls.js" }, site: 'cd "$VISE_OUT"; echo hi > a; ln -s a b; mkdir c' }),
    "lib.mjs": "export const upper = (text) => text.toUpperCase();\n",
    "api.calls.js": 'import { upper } from "./lib.mjs";\nupper("x");\n',
  });
  expect((await repo.vise(["show", 'api:upper("x")'])).stdout).toBe('"X"\n');
  expect((await repo.vise("show site")).stdout).toMatch(/@@ file a @@\n\| hi\n@@ symlink b @@\n\| a\n@@ folder c/);
});

test("show prints the value of a probe in a test file, which names its only probe", async () => {
  const repo = await freeze(vitestProject({ "a.test.js": testFile('probe("total", () => ({ sum: 12 }));') }));
  expect((await repo.vise("show a.test.js")).stdout).toMatch(/^\{\s*"?sum"?: 12,?\s*\}\s*$/);
});
