// Every way to declare a probe, in one project.
import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { expectOutcome, freeze } from "../support/index.js";
import { expectVerdict, recordedOnce, testFile, verdictLines, vitestProject } from "../support/vitest.js";

/** Each ends sooner than the one before it. */
const concurrent = (...names: string[]) =>
  names
    .map(
      (name) => `test.concurrent("${name}", async ({ expect }) => {
        globalThis.delay = (globalThis.delay || 45) - 15;
        await new Promise((resolve) => setTimeout(resolve, globalThis.delay));
        expect("${name}").toMatchBaseline();
      });`,
    )
    .join("\n");

const CHANGED_TREES = ["edited", "added", "removed", "renamed", "executable"];
const TREES = [...CHANGED_TREES, "untouched"];
const HELPER = 'import { probe } from "vise";\nexport const declare = (name) => probe(name, () => name);\n';
const KINDS = "sub/kinds.test.js";

const everyKind = recordedOnce({
  ...Object.fromEntries(TREES.map((tree) => [`${tree}/index.html`, "<p>\n"])),
  ...Object.fromEntries(TREES.map((tree) => [`${tree}/css/a.css`, "p {}\n"])),
  "single.txt": "one\n",
  "cases/a.md": "first\n",
  "cases/b.md": "second\n",
  "greeting.txt": "hello\n",
  "lib.js": "export const render = (text) => text.toUpperCase(), square = (n) => n * n, total = 12;\n",
  [KINDS]: testFile(`
    import { appendFileSync, readdirSync, writeFileSync } from "node:fs";
    import { beforeEach, vi } from "vitest";
    import { render, square, total } from "../lib.js";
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
    probe("masked", { scrub: [{ json: "data.id" }] }, () => ({ data: { id: crypto.randomUUID(), total } }));
    probe("scrubbed", { scrub: ["uuid"] }, () => ({ id: crypto.randomUUID() }));
    // Only a fresh process can confirm a change in this one.
    let calls = total;
    probe("counter", () => ++calls);
    test("ordinary", () => {
      note({ realYear: new Date().getFullYear(), nativeRandom: String(Math.random).includes("[native code]") });
      expect(total).toMatchBaseline();
      expect(total).toMatchBaseline("named");
      expect(3).toMatchBaseline();
    });
    test("trees", async () => {
      for (const name of ${JSON.stringify([...TREES, "single.txt"])}) await expect(name).toMatchBaselineTree(name);
    });
    ${concurrent("a", "b", "c")}
    describe("faked clock", () => {
      beforeEach(() => (vi.useFakeTimers({ now: 5000 }), () => vi.useRealTimers()));
      probe("advances", () => (vi.advanceTimersByTime(100), String(Date.now())));
    });`),
});

const ids = (...names: string[]) => names.map((name) => `${KINDS} > ${name}`);

test("every kind of probe is recorded under its id", async () => {
  const repo = await everyKind();
  const expected = ids(
    ...["command", "world", "masked", "scrubbed", "counter", "faked clock > advances"],
    ...["math > square of 1", "math > square of 2", "render > cases/a.md", "render > cases/b.md"],
    ...["ordinary > #1", "ordinary > #2", "ordinary > named", "a > #1", "b > #1", "c > #1"],
    ...[...TREES, "single.txt"].map((tree) => `trees > ${tree}`),
  );
  expect(Object.keys(repo.lockfile().probes)).toEqual(expected.sort());
  expect(Object.values(repo.baseline()), "a faked clock still advances").toContain("5100");
});

test.for(["forks", "threads"])("on %s, a block has a fixed date and seed, and ordinary tests do not", async (pool) => {
  const repo = await everyKind();
  // Concurrent tests keep their own ids in any order.
  repo.replace(KINDS, concurrent("a", "b", "c"), concurrent("c", "a", "b"));
  expectVerdict(await repo.vitest(`run --reporter=vise --pool=${pool}`), 0, "GATE GREEN — 23/23");
  expect(repo.home.lines("notes").map((line) => JSON.parse(line))).toEqual([
    { path: "cases/a.md", text: "first\n", size: 6 },
    { path: "cases/b.md", text: "second\n", size: 7 },
    { now: "2000-01-01T00:00:00.000Z", seed: "1729", scratch: [], distinct: true },
    { realYear: new Date().getFullYear(), nativeRandom: true },
  ]);
  expect(repo.git("status", "--porcelain")).toBe(` M ${KINDS}`);
});

async function changed() {
  const repo = await everyKind();
  repo.replace("lib.js", "n * n", "n + n");
  repo.replace("lib.js", "text.toUpperCase()", 'text.toUpperCase().replace("D", "d")');
  repo.replace("lib.js", "12", "4711");
  repo.write({ "greeting.txt": "goodbye\n", "single.txt": "two\n" });
  repo.write({ "edited/css/a.css": "b {}\n", "added/.hidden": "", "renamed/home.html": "<p>\n" });
  repo.remove("removed/css");
  repo.remove("renamed/index.html");
  chmodSync(repo.path("executable/index.html"), 0o755);
  return repo;
}

test("a change is red in exactly the rows, cases, commands, matchers and trees that see it", async () => {
  const run = await (await changed()).report("--no-isolate");
  const failing = ids(
    ...["command", "math > square of 1", "render > cases/b.md", "masked", "counter"],
    ...["ordinary > #1", "ordinary > named"],
    ...[...CHANGED_TREES, "single.txt"].map((tree) => `trees > ${tree}`),
  );
  expectOutcome(run.reply, "behavior", failing);
  expectVerdict(run, 1, /^GATE RED \[behavior\] — 10\/23/);
  expect(run.reply.failures[`${KINDS} > trees > edited`].diff).toMatch(/css\/a\.css.*p \{\}.*b \{\}/s);
});

test("without the reporter, a mismatch or an edited case fails its test, and -u writes nothing", async () => {
  const repo = await changed();
  const [baseline, journal] = [repo.baseline(), repo.journal()];
  repo.write({ "cases/a.md": "FIRST\n" });
  const { exit, output } = await repo.vitest("run -u");
  expect(exit).toBe(1);
  expect(output).toContain("8 failed | 7 passed");
  expect(output).toMatch(/^\+ ?4711/m);
  expect(output).toContain("its input changed since it was recorded: cases/a.md");
  expect(verdictLines(output)).toEqual([]);
  expect([repo.baseline(), repo.journal()]).toEqual([baseline, journal]);
});

test("probes are found behind a helper, a package and a computed import, and no other file is loaded", async () => {
  const repo = await freeze(
    vitestProject({
      "node_modules/helper/package.json": '{ "name": "helper", "type": "module", "main": "index.js" }',
      "node_modules/helper/index.js": HELPER,
      "helper.js": HELPER,
      "helper.test.js": 'import { declare } from "./helper.js";\ndeclare("one");\n',
      "package.test.js": 'import { declare } from "helper";\ndeclare("two");\n',
      "computed.test.js": 'const name = "./helper.js";\n(await import(name)).declare("three");\n',
      "ordinary.test.js": 'import fs from "node:fs";\nfs.writeFileSync(process.env.HOME + "/loaded", "");\n',
    }),
  );
  expect(await repo.vise("gate")).toMatchObject({
    exit: 0,
    stdout: expect.stringMatching(/^GATE GREEN — 3\/3\nlock: sha256:\w+\n$/),
  });
  expect(repo.home.exists("loaded")).toBe(false);
});
