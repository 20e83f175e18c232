import { expect, test } from "vitest";
import { freeze, GREETER, manifest } from "../support/index.js";
import { expectVerdict, testFile, verdictLines, vitestConfig, vitestProject } from "../support/vitest.js";
import { ordinaryTest, shop } from "./shop.js";

test("an ordinary failure fails the run and leaves the verdict alone, also where vise.toml has no [vitest]", async () => {
  const repo = await freeze(vitestProject(GREETER));
  repo.write({ "plain.test.js": ordinaryTest("expect(1).toBe(2);") });
  const run = await repo.vitest("run --reporter=vise");
  expectVerdict(run, 1, "GATE GREEN — 1/1");
  expect(run.stdout).toContain("vise: 1 ordinary test failed; the gate found nothing wrong");
});

test("a probe in a test file is refused where vise.toml has no [vitest]", async () => {
  const repo = await freeze(vitestProject(GREETER));
  repo.write({ "new.test.js": testFile('probe("new", () => 1);') });
  const run = await repo.vitest("run --reporter=vise");
  expectVerdict(run, 2, /^GATE INDETERMINATE \[harness\]/);
  expect(run.output).toContain("[vitest]");
});

test("an ordinary test may not touch the operator's files", async () => {
  const repo = await shop();
  repo.write({ "plain.test.js": ordinaryTest('fs.appendFileSync("vise.toml", "# edited\\n");') });
  expectVerdict(await repo.vitest("run --reporter=vise"), 2, /^GATE INDETERMINATE \[harness\]/);
});

test("with coverage the verdict follows the table, and a missed threshold does not replace the gate's exit", async () => {
  const repo = await shop();
  repo.remove("local.test.js");
  const run = await repo.vitest("run --reporter=vise --coverage --coverage.thresholds.functions=100");
  expectVerdict(run, 2, /^GATE INDETERMINATE \[harness\] — 3\/7: local\.test\.js > /);
  expect(run.stdout).toMatch(/% Funcs.*lib\.js.*GATE INDETERMINATE/s);
  expect(run.output).toMatch(/does not meet.*threshold/);
});

test("a run narrowed by name exits by what it judged, and its JSON says partial", async () => {
  const repo = await shop();
  const reporters = ["default", ["vise", { outputFile: "out/gate/reply.json" }]];
  repo.write({ "vitest.config.js": vitestConfig({ reporters }) });
  repo.replace("lib.js", "=> 1", "=> 11");
  const run = await repo.vitest("run -t amount");
  expectVerdict(run, 0, "GATE PARTIAL — 1/1 judged, 6 not run");
  expect(run.stdout.match(/Test Files/g)).toHaveLength(1);
  const reply = JSON.parse(repo.read("out/gate/reply.json"));
  expect(reply).toMatchObject({ v: 1, exit: 0, verdict: "partial", partial: true, counts: { pass: 1, skipped: 6 } });
});

test("a run narrowed by file is red for a change in that file", async () => {
  const repo = await shop();
  repo.replace("lib.js", "=> 1", "=> 11");
  const { exit, reply } = await repo.report("price.test.js");
  expect(exit).toBe(1);
  expect(reply).toMatchObject({ exit: 1, verdict: "red", partial: true, counts: { pass: 1, behavior: 1, skipped: 5 } });
});

test("a run narrowed by --changed is partial", async () => {
  const repo = await shop();
  repo.replace("lib.js", "=> 0", "=> -1");
  expectVerdict(await repo.vitest("run --reporter=vise --changed"), 0, "GATE PARTIAL — 2/2 judged, 5 not run");
});

test("without the reporter, a missing baseline fails every probe's test", async () => {
  const repo = await shop();
  repo.remove("vise.lock");
  const { output } = await repo.vitest("run price.test.js");
  expect(output).toMatch(/Tests +2 failed/);
  expect(output).toContain("vise record");
});

test("inside a probe, the reporter does nothing", async () => {
  const nested = "node node_modules/vitest/vitest.mjs run --reporter=vise";
  const repo = vitestProject({ "vise.toml": manifest({ nested }), "plain.test.js": ordinaryTest("") });
  const reply = await repo.json("run nested");
  expect(reply.exit, reply.stderr).toBe(0);
  expect(verdictLines(reply.stdout)).toEqual([]);
});
