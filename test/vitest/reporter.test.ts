import { expect, test } from "vitest";
import { freeze, GREETER, manifest } from "../support/index.js";
import { expectVerdict, recordedOnce, testFile, verdictLines, vitestConfig, vitestProject } from "../support/vitest.js";

const ordinary = (body: string) =>
  `import { expect, test } from "vitest";\ntest("ordinary", async () => { ${body} });\n`;

const suite = recordedOnce({
  "vise.toml": manifest({ greet: 'echo probe >> "$HOME/order"; cat greeting.txt' }, { vitest: {} }),
  "greeting.txt": "hello\n",
  "lib.js": "export const one = () => 1;\nexport const unused = () => 0;\n",
  "a.test.js": testFile('import { one } from "./lib.js";\nprobe("one", () => one());\nprobe("two", () => 2);'),
  "b.test.js": testFile('probe("three", () => 3);'),
});

test("the ordinary results print once, vise.toml's probes among them, and then the verdict", async () => {
  const repo = await suite();
  repo.write({
    "slow.test.js": ordinary(`
      await new Promise((resolve) => setTimeout(resolve, 300));
      const { appendFileSync } = await import("node:fs");
      appendFileSync(process.env.HOME + "/order", "test\\n");
      appendFileSync("written-by-a-test.txt", "");`),
  });
  const run = await repo.vitest("run --reporter=vise");
  expectVerdict(run, 0, "GATE GREEN — 4/4");
  expect(run.stdout.match(/Test Files/g)).toHaveLength(1);
  expect(run.stdout).toMatch(/vise\.toml.*Tests +5 passed.*GATE GREEN/s);
  expect(repo.home.lines("order")).toEqual(["test", "probe"]);
});

test("an ordinary failure fails the run and leaves the verdict alone", async () => {
  const repo = await suite();
  repo.write({ "plain.test.js": ordinary("expect(1).toBe(2);") });
  const run = await repo.vitest("run --reporter=vise");
  expectVerdict(run, 1, "GATE GREEN — 4/4");
  expect(run.stdout.trimEnd().split("\n").slice(-4).join("\n")).toMatch(/fail/i);
});

test("an ordinary test may not touch the operator's files", async () => {
  const repo = await suite();
  repo.write({ "plain.test.js": ordinary('(await import("node:fs")).appendFileSync("vise.toml", "# edited\\n");') });
  expectVerdict(await repo.vitest("run --reporter=vise"), 2, /^GATE INDETERMINATE \[harness\]/);
});

test("with coverage the verdict follows the table, and a missed threshold does not replace the gate's exit", async () => {
  const repo = await suite();
  const covered = "run --reporter=vise --coverage --coverage.thresholds.functions=100";
  const green = await repo.vitest(covered);
  expectVerdict(green, 1, "GATE GREEN — 4/4");
  expect(green.stdout).toMatch(/% Funcs.*lib\.js.*GATE GREEN/s);
  repo.remove("b.test.js");
  expectVerdict(await repo.vitest(covered), 2, "GATE INDETERMINATE [harness] — 3/4: b.test.js > three");
});

test.for([
  ["a.test.js", "2/2 judged, 2 not run"],
  ["-t three", "1/1 judged, 3 not run"],
])("a run narrowed by `%s` is partial", async ([narrowing, tally]) => {
  expectVerdict(await (await suite()).vitest(`run --reporter=vise ${narrowing}`), 0, `GATE PARTIAL — ${tally}`);
});

test("--changed and --shard are partial too", async () => {
  const repo = await suite();
  repo.replace("lib.js", "=> 0", "=> -1");
  expectVerdict(await repo.vitest("run --reporter=vise --changed"), 0, /^GATE PARTIAL/);
  expectVerdict(await repo.vitest("run --reporter=vise --shard=1/2"), 0, /^GATE PARTIAL/);
});

test("a narrowed run exits by what it judged, and its JSON says partial", async () => {
  const repo = await suite();
  repo.write({ "vitest.config.js": vitestConfig({ reporters: [["vise", { outputFile: "out/gate/reply.json" }]] }) });
  repo.replace("lib.js", "=> 1", "=> 11");
  const reply = () => JSON.parse(repo.read("out/gate/reply.json"));
  expect((await repo.vitest("run b.test.js")).exit).toBe(0);
  expect(reply()).toMatchObject({ v: 1, exit: 0, verdict: "partial", partial: true, counts: { pass: 1, skipped: 3 } });
  expect((await repo.vitest("run a.test.js")).exit).toBe(1);
  expect(reply()).toMatchObject({ exit: 1, verdict: "red", partial: true, counts: { behavior: 1, skipped: 2 } });
});

test("without the reporter, a mismatch or a missing baseline still fails its test", async () => {
  const repo = await suite();
  const journal = repo.journal();
  repo.replace("lib.js", "=> 1", "=> 4711");
  const changed = await repo.vitest("run");
  expect(changed.exit).toBe(1);
  expect(changed.output).toContain("1 failed | 2 passed");
  expect(changed.output).toMatch(/^\+ ?4711/m);
  expect(verdictLines(changed.output)).toEqual([]);

  repo.remove("vise.lock");
  const unrecorded = await repo.vitest("run");
  expect(unrecorded.output).toMatch(/Tests +3 failed/);
  expect(unrecorded.output).toContain("vise record");
  expect(repo.journal()).toEqual(journal);
});

test("a user's own runner keeps running, and every probe is still judged", async () => {
  const repo = await suite();
  repo.write({
    "vitest.config.js": vitestConfig({ runner: "./runner.js" }),
    "runner.js": `import { appendFileSync } from "node:fs";
      import { TestRunner } from "vitest";
      export default class extends TestRunner {
        onBeforeRunTask(task) {
          appendFileSync(process.env.HOME + "/seen", task.name + "\\n");
          return super.onBeforeRunTask(task);
        }
      }`,
    "greeting.txt": "goodbye\n",
  });
  expectVerdict(await repo.vitest("run --reporter=vise"), 1, "GATE RED [behavior] — 3/4: greet");
  expect(repo.home.lines("seen")).toEqual(expect.arrayContaining(["one", "two", "three"]));
  repo.home.remove("seen");
  expectVerdict(await repo.vise("gate"), 1, "GATE RED [behavior] — 3/4: greet");
  expect(repo.home.lines("seen")).toEqual(expect.arrayContaining(["one", "two", "three"]));
});

test("a manifest with no [vitest] is judged too, until a probe turns up in a test file", async () => {
  const repo = await freeze(vitestProject(GREETER));
  expectVerdict(await repo.vitest("run --reporter=vise"), 0, "GATE GREEN — 1/1");
  repo.write({ "new.test.js": testFile('probe("new", () => 1);') });
  const run = await repo.vitest("run --reporter=vise");
  expectVerdict(run, 2, /^GATE INDETERMINATE \[harness\]/);
  expect(run.output).toContain("[vitest]");
});

test("inside a probe, the reporter does nothing", async () => {
  const nested = "node node_modules/vitest/vitest.mjs run --reporter=vise";
  const repo = vitestProject({ "vise.toml": manifest({ nested }), "plain.test.js": ordinary("") });
  const reply = await repo.json("run nested");
  expect(reply.exit, reply.stderr).toBe(0);
  expect(verdictLines(reply.stdout)).toEqual([]);
});
