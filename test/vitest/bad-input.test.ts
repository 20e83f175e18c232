import { expect, test } from "vitest";
import { expectOutcome, explanation, STACK_TRACE } from "../support/index.js";
import {
  expectFailures,
  expectVerdict,
  testFile,
  type VitestProject,
  vitestConfig,
  vitestProject,
} from "../support/vitest.js";
import { ordinaryTest, shop } from "./shop.js";

async function expectRefusal(repo: VitestProject, command: string, ...facts: RegExp[]) {
  const reply = await repo.json(command);
  expect(reply, JSON.stringify(reply)).toMatchObject({ exit: 2, verdict: "indeterminate", classes: ["harness"] });
  const told = `${Object.keys(reply.failures).join("\n")}\n${explanation(reply)}`;
  for (const fact of facts) expect(told).toMatch(fact);
  expect(told).not.toMatch(STACK_TRACE);
  return reply;
}

test("a file that fails to load, kills its worker or does not parse is exit 2, with the file and the cause", async () => {
  const repo = await shop();
  repo.write({
    "lib.js": 'export const price = 1;\nthrow new Error("no database");',
    "new.test.js": testFile('probe("new", () => {'),
  });
  repo.replace("local.test.js", "new Date(0).getHours()", 'process.kill(process.pid, "SIGKILL")');
  const run = await repo.report();
  expectVerdict(run, 2, /^GATE INDETERMINATE \[harness\]/);
  for (const reply of [run.reply, await expectRefusal(repo, "gate")]) {
    expectOutcome(reply, "fix_probe");
    expect(reply.failures).toMatchObject({
      "@vitest price.test.js": { detail: expect.stringContaining("failed to load: no database") },
      "@vitest local.test.js": { detail: expect.stringContaining("its worker died") },
      "@vitest new.test.js": { detail: expect.stringContaining("failed to load") },
    });
  }
});

test("a probe that never yields is stopped", async () => {
  const repo = await shop();
  repo.write({
    "vitest.config.js": vitestConfig({ testTimeout: 500, hookTimeout: 100 }),
    // It blocks like an endless loop, without keeping a core busy.
    "lib.js": "export const price = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);",
  });
  await expectRefusal(repo, "gate", /hung, in or after "price\.test\.js > price"/);
});

test("a probe that writes into the work tree is a harness failure", async () => {
  const repo = await shop();
  repo.write({
    "lib.js": 'import fs from "node:fs";\nexport const price = () => fs.writeFileSync("stray.txt", "") ?? 1;',
  });
  expectOutcome(await expectRefusal(repo, "gate", /stray\.txt/), "fix_probe");
});

test("a broken config is exit 2, naming it", async () => {
  const repo = await shop();
  repo.write({ "vitest.config.js": 'throw new Error("no such preset");' });
  await expectRefusal(repo, "gate", /^@vitest$/m, /vitest\.config\.js/, /no such preset/);
});

test("a Vitest that is missing or too old is exit 2, with what to install", async () => {
  const repo = await shop();
  repo.remove("node_modules/vitest");
  await expectRefusal(repo, "gate", /^@vitest$/m, /install/i);
  // Only the manifest of the old release: its version has to be refused before any of its code loads.
  const exports = { "./package.json": "./package.json", "./node": "./node.js" };
  repo.write({
    "node_modules/vitest/package.json": JSON.stringify({ name: "vitest", version: "3.2.4", exports }),
    "node_modules/vitest/node.js": "",
  });
  await expectRefusal(repo, "gate", /^@vitest$/m, /3\.2\.4/, /4\.1/);
});

test("a conflicted lockfile is exit 2 from the reporter, and is not rewritten", async () => {
  const repo = await shop();
  repo.write({ "vise.lock": `<<<<<<< HEAD\n${repo.read("vise.lock")}=======\n{}\n>>>>>>> other\n` });
  const baseline = repo.baseline();
  const run = await repo.vitest("run --reporter=vise");
  expectVerdict(run, 2, /^GATE INDETERMINATE \[harness\]/);
  expect(run.output).toMatch(/conflict/i);
  expect(repo.baseline()).toEqual(baseline);
});

test("a broken manifest is exit 2 from the reporter, with its line", async () => {
  const repo = await shop();
  repo.replace("vise.toml", "[vitest]", '[vitest]\nroots = "."');
  const line = repo.read("vise.toml").split("\n").indexOf('roots = "."') + 1;
  const run = await repo.vitest("run --reporter=vise");
  expectVerdict(run, 2, /^GATE INDETERMINATE \[harness\]/);
  expect(run.output).toMatch(new RegExp(`vise\\.toml:${line}\\b|line ${line}\\b`));
});

test("record refuses each misuse by name, and writes nothing", async () => {
  const repo = vitestProject({
    "option.test.js": testFile('probe("typo", { dep: ["a"] }, () => 1);'),
    "glob.test.js": testFile('probe.files("cases", "nowhere/*.md", () => 1);'),
    "misuse.test.js": testFile(`
      probe("twin", () => 1);
      probe("twin", () => 1);
      test("twins", () => expect(1).toMatchBaseline());
      test("twins", () => expect(1).toMatchBaseline());
      probe("input", { deps: ["absent.json"] }, () => 1);
      probe("hidden", () => new (class Box { #inside = 1 })());
      test("site", () => expect("no-such-folder").toMatchBaselineTree());
      test("negated", () => expect(1).not.toMatchBaseline());
      probe("crash", async () => {
        setTimeout(() => { throw new Error("boom"); });
        await new Promise((resolve) => setTimeout(resolve, 30));
      });`),
  });
  expectFailures(await expectRefusal(repo, "record"), {
    "@vitest option.test.js": /^harness.*\bdep\b/,
    "@vitest glob.test.js": /^harness.*nowhere\/\*\.md/,
    "misuse.test.js > crash": /^harness.*uncaught error: boom/,
    "misuse.test.js > twin": /^harness.*misuse\.test\.js:3 and misuse\.test\.js:4/,
    "misuse.test.js > twins > #1": /^harness.*misuse\.test\.js:5 and misuse\.test\.js:6/,
    "misuse.test.js > input": /absent\.json/,
    "misuse.test.js > hidden": /^harness.*whose state vise cannot see/,
    "misuse.test.js > site > #1": /^harness.*no-such-folder/,
    "misuse.test.js > negated > #1": /^harness.*\.not\b/,
  });
  expect(repo.baseline()).toEqual({});
});

test("a suite with no probes is not recorded as an empty baseline", async () => {
  const repo = vitestProject({ "plain.test.js": ordinaryTest("") });
  await expectRefusal(repo, "record", /no probes/i);
  expect(repo.baseline()).toEqual({});
});
