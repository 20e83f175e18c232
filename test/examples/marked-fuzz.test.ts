import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { temporaryFolder } from "../support/index.js";

const DEMO = fileURLToPath(new URL("../../examples/marked/fuzz-demo.mjs", import.meta.url));

test("the gate is green on marked 15.0.7, fuzz finds a heading that it lost, and once that is saved the gate is red", async () => {
  const { stdout } = await execa(process.execPath, [DEMO], { env: { TMPDIR: temporaryFolder().root } });
  expect(stdout).toMatch(/GATE GREEN — 652\/652.*- "<h[12]>.*FUZZ RED.*GATE RED \[behavior\] — 652\//s);
});
