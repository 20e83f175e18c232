// `.ci/old-vitest` runs these, with a Vitest before 4.1 in the projects under test.
import { expect, test } from "vitest";
import { expectVerdict, testFile, vitestProject } from "../support/vitest.js";

const TOO_OLD = /Vitest \d+\.\d+\.\d+ is too old.*vitest 4\.1 or 5/;
const PROBE = { "a.test.js": testFile('probe("one", () => 1);') };
const ORDINARY = { "a.test.js": 'import { test } from "vitest"; test("one", () => {});' };
const PLUGIN = { "vitest.config.js": 'import vise from "vise/plugin"; export default { plugins: [vise()] };' };

test.for([
  { way: "the reporter", files: PROBE, args: "run --reporter=vise" },
  { way: "the reporter on ordinary tests", files: ORDINARY, args: "run --reporter=vise" },
  { way: "the plugin", files: { ...PROBE, ...PLUGIN }, args: "run" },
])("$way gives a verdict that says what to install", async ({ files, args }) => {
  const run = await vitestProject(files).vitest(args);
  expectVerdict(run, 2, /^GATE INDETERMINATE/);
  expect(run.output).toMatch(TOO_OLD);
  expect(run.output).not.toContain("TypeError");
});

test.for(["vise", "vise/matchers"])("importing %s fails the file, and says what to install", async (entry) => {
  const { exit, output } = await vitestProject({ "a.test.js": `import "${entry}";` }).vitest("run");
  expect({ exit, output }).toEqual({ exit: 1, output: expect.stringMatching(TOO_OLD) });
});

test("record says what to install", async () => {
  const { exit, output } = await vitestProject(PROBE).vise("record");
  expect({ exit, output }).toEqual({ exit: 2, output: expect.stringMatching(TOO_OLD) });
});
