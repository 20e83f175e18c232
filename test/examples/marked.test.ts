import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { project, temporaryFolder } from "../support/index.js";

const DEMO = fileURLToPath(new URL("../../examples/marked/demo.mjs", import.meta.url));

async function demo(...args: string[]) {
  const scratch = temporaryFolder();
  const result = await project().spawn(process.execPath, [DEMO, ...args], { env: { TMPDIR: scratch.root } }).finished;
  expect(scratch.list(), "what the demo left behind").toEqual([]);
  return result;
}

test("the demo finds the one changed example among five, and shows its diff", async () => {
  const { exit, output } = await demo("--every", "117");
  expect(exit, output).toBe(0);
  expect(output.match(/^GATE .*/gm)).toEqual([
    "GATE GREEN — 5/5",
    "GATE RED [behavior] — 4/5: render:cases/585.md", // gate
    "GATE RED [behavior] — 4/5: render:cases/585.md", // verify
    "GATE GREEN — 5/5",
  ]);
  expect(output).toMatch(/^\s*-.*alt="\*foo\* bar".*\n\s*\+.*alt="foo bar"/m);
  expect(output).toContain("Examples that differ: 585\n");
});

test("the demo fails when the gate does not do what it announced", async () => {
  // Both versions render the last example alike, so the gate stays green where the story needs red.
  const { exit, stderr } = await demo("--every", "652");
  expect(stderr).toContain("DEMO FAILED: `vise gate` should exit 1, but ended with 0");
  expect(exit).toBe(1);
});

test("a wrong option gives the usage", async () => {
  const { exit, stderr } = await demo("--every", "some");
  expect(stderr).toContain("usage: npm run demo");
  expect(exit).toBe(1);
});
