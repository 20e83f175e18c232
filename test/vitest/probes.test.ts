import { expect, test } from "vitest";
import { expectOutcome, explanation, freeze } from "../support/index.js";
import { expectVerdict, recordedOnce, testFile, vitestProject } from "../support/vitest.js";

const everyKind = recordedOnce({
  "cases/a.md": "first\n",
  "cases/b.md": "second\n",
  "greeting.txt": "hello\n",
  "lib.js": "export const render = (text) => text.toUpperCase();\nexport const square = (n) => n * n;\n",
  "sub/kinds.test.js": testFile(`
    import { appendFileSync, readdirSync, writeFileSync } from "node:fs";
    import { render, square } from "../lib.js";
    const note = (facts) => appendFileSync(process.env.HOME + "/notes", JSON.stringify(facts) + "\\n");

    describe("math", () => {
      probe.each([1, 2])("square of %d", (n) => square(n));
    });
    probe.files("render", "cases/*.md", ({ path, text, bytes }) => {
      note({ path, text, size: bytes.length });
      return render(text);
    });
    probe("command", { run: "cat greeting.txt; echo $TZ >&2" });
    probe("world", async ({ seed, tmp }) => {
      const scratch = readdirSync(tmp);
      writeFileSync(tmp + "/file", "");
      await new Promise((resolve) => setTimeout(resolve, 5));
      const random = [Math.random(), Math.random()];
      note({ now: new Date().toISOString(), seed: String(seed), scratch, distinct: random[0] !== random[1] });
      return [Date.now(), random];
    });
    test("ordinary", () => {
      note({ realYear: new Date().getFullYear(), nativeRandom: String(Math.random).includes("[native code]") });
      expect(1).toMatchBaseline();
      expect(2).toMatchBaseline("named");
      expect(3).toMatchBaseline();
    });`),
});

const id = (name: string) => `sub/kinds.test.js > ${name}`;

test("every kind of probe is recorded under its id, and recording again gives the same bytes", async () => {
  const repo = await everyKind();
  const names = [
    "command",
    "math > square of 1",
    "math > square of 2",
    "ordinary > #1",
    "ordinary > #2",
    "ordinary > named",
    "render > cases/a.md",
    "render > cases/b.md",
    "world",
  ];
  expect(Object.keys(repo.lockfile().probes)).toEqual(names.map(id));
  const baseline = repo.baseline();
  expectOutcome(await repo.json("record --i-reviewed-the-diff"), "green");
  expect(repo.baseline()).toEqual(baseline);
});

test.for(["forks", "threads"])("on %s, a block has a fixed date and seed, and ordinary tests do not", async (pool) => {
  const repo = await everyKind();
  expectVerdict(await repo.vitest(`run --reporter=vise --pool=${pool}`), 0, "GATE GREEN — 9/9");
  expect(repo.home.lines("notes").map((line) => JSON.parse(line))).toEqual([
    { path: "cases/a.md", text: "first\n", size: 6 },
    { path: "cases/b.md", text: "second\n", size: 7 },
    { now: "2000-01-01T00:00:00.000Z", seed: "1729", scratch: [], distinct: true },
    { realYear: new Date().getFullYear(), nativeRandom: true },
  ]);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("a change is red in exactly the rows, cases and commands that see it", async () => {
  const repo = await everyKind();
  repo.replace("lib.js", "n * n", "n + n");
  repo.replace("lib.js", "text.toUpperCase()", 'text.toUpperCase().replace("D", "d")');
  repo.write({ "greeting.txt": "goodbye\n" });
  const failing = ["command", "math > square of 1", "render > cases/b.md"].map(id);
  expectOutcome(await repo.json("gate"), "behavior", failing);
  expectVerdict(await repo.vitest("run --reporter=vise"), 1, /^GATE RED \[behavior\] — 6\/9/);
  expect((await repo.vitest("run")).output).toContain("3 failed | 4 passed");
});

test("a case is a dependency of its probe", async () => {
  const repo = await everyKind();
  repo.write({ "cases/a.md": "FIRST\n" });
  expectOutcome(await repo.json("gate"), "fix_probe", [id("render > cases/a.md")]);
});

test("two probes or tests with one name are an error that names both places", async () => {
  const repo = vitestProject({
    "blocks.test.js": testFile('probe("twin", () => 1);\nprobe("twin", () => 1);'),
    "tests.test.js": testFile('\n\ntest("twin", () => expect(1).toMatchBaseline());\n'.repeat(2)),
  });
  const reply = await repo.json("record");
  expect(reply.exit).toBe(2);
  for (const place of ["blocks.test.js:3", "blocks.test.js:4", "tests.test.js:4", "tests.test.js:7"]) {
    expect(explanation(reply)).toContain(place);
  }
  expect(repo.baseline()).toEqual({});
});

test("a value that differs between fresh processes is not recorded", async () => {
  const repo = vitestProject({ "pid.test.js": testFile('probe("pid", () => process.pid);') });
  expectOutcome(await repo.json("record"), "flake", ["pid.test.js > pid"]);
  expect(repo.baseline()).toEqual({});
});

test("a mismatch is confirmed in a fresh process, where module state starts over", async () => {
  const counter = (start: number) => testFile(`let calls = ${start};\nprobe("calls", () => ++calls);`);
  const repo = await freeze(vitestProject({ "count.test.js": counter(0) }));
  repo.write({ "count.test.js": counter(10) });
  expectVerdict(await repo.vitest("run --reporter=vise --no-isolate"), 1, /^GATE RED \[behavior\]/);
});
