import { join } from "node:path";
import { expect, test } from "vitest";
import { OWN_MODULES, testFile, vitestProject } from "../support/vitest.js";

const USAGE = `
  probe("plain", () => 1);
  probe("options", { deps: ["a.json"], sortKeys: true }, async ({ seed, tmp }) => [seed, tmp.length]);
  probe("command", { run: "echo hello", timeout: 5 });
  probe.each([1, 2])("square of %d", (n) => n.toFixed());
  probe.files("render", "*.md", ({ path, text, bytes }) => path.length + text.length + bytes.byteLength);
  probe.skip.each([[1, "a"]])("%d %s", { clock: "running" }, (n, text) => n.toFixed() + text.length);
  probe.concurrent.only("alone", ({ tmp }) => tmp.length);
  probe.skipIf(false).runIf(1).files("some", "*.md", ({ text }) => text);
  probe.todo("later");
  probe.todo.each([1])("later %d");
  probe.todo.each([1])("drafted %d", (n) => n.toFixed());
  // @ts-expect-error: only a todo needs no function
  probe.skip("empty");
  test("matchers", async ({ expect: local }) => {
    expect(1).toMatchBaseline();
    local(1).toMatchBaseline("name");
    await expect("out").toMatchBaselineTree("site").then(() => {});
  });
  // @ts-expect-error: no such option
  probe("typo", { dep: [] }, () => 1);
  // @ts-expect-error: the rows are numbers
  probe.each([1])("row", (n) => n.length);
  // @ts-expect-error: a name is a string
  expect(1).toMatchBaseline(1);`;

test.for([
  { module: "nodenext", moduleResolution: "nodenext" },
  { module: "esnext", moduleResolution: "bundler" },
])("the types need no set-up under $moduleResolution resolution, without skipLibCheck", async (resolution) => {
  const repo = vitestProject({
    "tsconfig.json": JSON.stringify({
      compilerOptions: { ...resolution, strict: true, types: ["node"], skipLibCheck: false, noEmit: true },
    }),
    "usage.test.ts": testFile(USAGE),
    "entries.ts": `import "vise/matchers";
      import { gate, record, status } from "vise/api";
      import Runner from "vise/runner";
      export class Mine extends Runner {}
      export const exits: number[] = [(await gate()).exit, (await record()).exit, (await status()).exit];
      // @ts-expect-error: no such option
      await gate({ probez: [] });`,
    "vitest.config.ts": `import vise from "vise/plugin";
      import { defineConfig } from "vitest/config";
      export default defineConfig({ plugins: [vise()], test: { reporters: [["vise", { outputFile: "out.json" }]] } });`,
  });
  repo.link("@types/node", join(OWN_MODULES, "@types/node"));
  const { output } = await repo.spawn(join(OWN_MODULES, ".bin/tsc"), []).finished;
  // Vitest's types reach the happy-dom beside it, which wants the types of a newer Node.
  expect(output.replace(/^\S*\/happy-dom\/.*\n/gm, "")).toBe("");
});
