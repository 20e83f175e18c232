import { expect, test } from "vitest";
import { expectOutcome, freeze } from "../support/index.js";
import { expectFailures, testFile, vitestConfig, vitestProject } from "../support/vitest.js";

const file = (...lines: string[]) =>
  testFile(
    [
      'import { afterAll, afterEach, beforeAll } from "vitest"; import { readFile } from "node:fs/promises";',
      'import { broken, fail, pause } from "./lib.js";',
      ...lines,
    ].join("\n"),
  );
const lib = (broken: boolean) => `export const broken = ${broken};
export const fail = (message) => { if (broken) throw new Error(message); };
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));\n`;

const ORDINARY = 'test("ordinary", () => {});';
const LATE = {
  process: 'exec("sleep 0.1", late)',
  request: 'pbkdf2("a", "b", 100_000, 32, "sha512", late)',
  interval: "let ticks = 0; const id = setInterval(() => { if (++ticks === 3) clearInterval(id), late(); }, 30)",
};
const STRAYS = {
  "lib.js": lib(false),
  "vitest.config.js":
    "export default { test: { dangerouslyIgnoreUnhandledErrors: true, onUnhandledError: () => false } };",
  "first.test.js": file(
    'probe("rejection", () => { (async () => fail("one"))(); });',
    'probe("timer", () => { setTimeout(fail, 20, "two"); });',
    'probe("microtask", () => { queueMicrotask(() => fail("three")); });',
    'test("matcher", () => { setTimeout(fail, 0, "four"); expect(1).toMatchBaseline(); });',
    'probe("exit", () => { try { if (broken) process.exit(1); } catch {} });',
    'test("careless", () => { setTimeout(fail, 10, "not ours"); (async () => fail("nor this"))(); });',
    'probe("innocent", () => pause(50));',
    'test("innocent too", async () => expect(await pause(5)).toMatchBaseline());',
    ORDINARY,
  ),
  "last.test.js": file(
    ORDINARY,
    'probe("much later", () => { pause(1500).then(() => pause(600_000)).then(() => fail("at last")); });',
    'probe("in order", () => { const limit = setTimeout(fail, 9000); pause(4000).then(() => pause(4000)).then(() => clearTimeout(limit)); });',
    'probe("let go", () => { setInterval(() => {}, 5).unref(); process.stdout.write(""); });',
    'probe("chain", () => { pause(100).then(() => readFile("lib.js")).then(() => pause(100)).then(() => fail("five")); });',
    'probe("rejection", () => { (async () => fail("six"))(); });',
  ),
  ...Object.fromEntries(
    Object.entries(LATE).map(([name, work]) => [
      `${name}.test.js`,
      file(
        'import { exec } from "node:child_process"; import { pbkdf2 } from "node:crypto";',
        `probe("late", () => { const late = () => fail("late"); ${work}; });`,
      ),
    ]),
  ),
  "hooks.test.js": file(
    'describe("each", () => { afterEach(() => fail("seven")); probe("block", () => 1); });',
    'describe("all", () => { afterAll(() => fail("eight")); probe("block", () => 1); });',
  ),
};
const AFTER_EACH = { "hooks.test.js > each > block": /^harness: its test failed: seven/ };

test("what a probe's work leads to fails that probe and no other, whatever the config ignores", async () => {
  const repo = await freeze(vitestProject(STRAYS));
  repo.write({ "lib.js": lib(true) });
  const failures = {
    "first.test.js > rejection": /^harness: it left an unhandled rejection: one/,
    "first.test.js > timer": /^harness: it left an uncaught error: two/,
    "first.test.js > microtask": /^harness: it left an uncaught error: three/,
    "first.test.js > matcher > #1": /^harness: it left an uncaught error: four/,
    "first.test.js > exit": /^harness: it called process\.exit/,
    "last.test.js > much later": /^harness: it left an unhandled rejection: at last/,
    "last.test.js > chain": /^harness: it left an unhandled rejection: five/,
    "last.test.js > rejection": /^harness: it left an unhandled rejection: six/,
    "@vitest hooks.test.js": /^harness.*a hook failed after its probes: eight/,
    ...Object.fromEntries(Object.keys(LATE).map((name) => [`${name}.test.js > late`, /an uncaught error: late/])),
    ...AFTER_EACH,
  };
  expectFailures(await repo.json("gate"), failures);
  for (const config of [{}, { pool: "threads", isolate: false, maxWorkers: 1 }, { pool: "vmThreads" }]) {
    repo.commit({ "vitest.config.js": vitestConfig(config) });
    expectFailures((await repo.report()).reply, failures);
  }
});

const asRules1 = (lockfile: string) => lockfile.replace(/^\s*"(rules|code)": .*,\n/gm, "");

test("an entry of rules 1 fails for the same faults, and is told why it did not before", async () => {
  const { "first.test.js": first, "hooks.test.js": hooks } = STRAYS;
  const repo = await freeze(vitestProject({ "lib.js": lib(false), "first.test.js": first, "hooks.test.js": hooks }));
  repo.commit({ "lib.js": lib(true), "vise.lock": asRules1(repo.read("vise.lock")) });
  const ids = ["rejection", "timer", "microtask", "matcher > #1", "exit"].map((name) => `first.test.js > ${name}`);
  const upgraded = [...ids, "@vitest hooks.test.js"].map((id) => [id, /^harness: .*older vise .* overlooked/]);
  expectFailures(await repo.json("gate"), { ...Object.fromEntries(upgraded), ...AFTER_EACH });
});

test("work that never ends fails its probe, unless the entry is older than that rule", async () => {
  const repo = await freeze(
    vitestProject({
      "lib.js": `${lib(false)}setInterval(() => {}, 1000);`,
      "a.test.js": file(
        'probe("endless", () => { if (broken) setInterval(() => {}, 50); });',
        'probe("other", () => 1);',
      ),
    }),
  );
  repo.replace("lib.js", "= false", "= true");
  expectFailures(await repo.json("gate"), { "a.test.js > endless": /^harness: it left a timer that had not ended/ });
  repo.replace("vise.lock", /"rules": 3/g, '"rules": 2');
  expectOutcome(await repo.json("gate"), "green");
});

const OUTSIDE_TESTS = {
  "import-rejection": 'import "./rejects.js";',
  "import-timer": 'import "./waits.js";',
  "timer-in-ordinary-test": 'import "./waits.js"; test("long", () => pause(600));',
  "rejection-in-ordinary-test": 'pause(100).then(() => fail("outside")); test("long", () => pause(600));',
  "before-all": 'beforeAll(() => { (async () => fail("outside"))(); });',
  "after-all": 'afterAll(() => { (async () => fail("outside"))(); });',
  "late-hook-timer": 'afterAll(() => { setTimeout(fail, 60_000, "outside"); });',
  "hook-timer": 'beforeAll(() => { setTimeout(fail, 100, "outside"); }); test("long", () => pause(600));',
};

test("what an import or a suite's hook leads to fails a file with probes", async () => {
  const cases = Object.entries(OUTSIDE_TESTS);
  const repo = await freeze(
    vitestProject({
      "lib.js": lib(false),
      "rejects.js": 'import { fail } from "./lib.js"; (async () => fail("outside"))();',
      "waits.js": 'import { fail } from "./lib.js"; setTimeout(fail, 300, "outside");',
      "no-probes.test.js": file('import "./rejects.js";', ORDINARY),
      ...Object.fromEntries(
        cases.map(([name, code]) => [`${name}.test.js`, file(code, 'probe("a", () => 1);', ORDINARY)]),
      ),
    }),
  );
  repo.write({ "lib.js": lib(true) });
  const failure = /^harness.*an import or a suite's hook left an un.*: outside/;
  const failures = Object.fromEntries(cases.map(([name]) => [`@vitest ${name}.test.js`, failure]));
  for (const reply of [await repo.json("gate"), (await repo.report()).reply]) expectFailures(reply, failures);
});

test("a block that keeps the thread past its time has timed out", async () => {
  const block = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, broken ? 1500 : 0)";
  const repo = await freeze(
    vitestProject({ "lib.js": lib(false), "slow.test.js": file(`probe("slow", { timeout: 1 }, () => ${block});`) }),
  );
  repo.write({ "lib.js": lib(true) });
  const run = await repo.report();
  for (const reply of [run.reply, await repo.json("gate")]) {
    expectFailures(reply, { "slow.test.js > slow": /^harness: timed out after 1 s/ });
  }
  expect(run.output).toContain("no ordinary test failed");
});

const MATCH = "expect(1).toMatchBaseline()";
const OUTSIDE = /^harness.*a matcher at line 5 was not judged.*inside a test/;
const UNJUDGED: Record<string, [code: string, failure: RegExp]> = {
  "after-all": [`afterAll(() => ${MATCH});`, OUTSIDE],
  "before-all": [`beforeAll(() => ${MATCH});`, OUTSIDE],
  suite: [`describe("suite", () => { ${MATCH}; });`, /^harness.*failed to load.*inside a test/],
  top: [`${MATCH};`, /^harness.*failed to load.*inside a test/],
  caught: [`try { ${MATCH}; } catch {}`, OUTSIDE],
  late: [`test("late", () => { pause(200).then(() => ${MATCH}); });`, OUTSIDE],
  ended: [`test("ended", ({ expect }) => { setTimeout(() => ${MATCH}); }); test("next", () => pause(50));`, OUTSIDE],
  option: ['test("option", () => expect(1).toMatchBaseline({ sort: true }));', /^harness.*not judged.*\bsort\b/],
};

test("a matcher is judged in the hooks of a test, and refused where it cannot be", async () => {
  const repo = await freeze(
    vitestProject({
      "lib.js": lib(false),
      "judged.test.js": file(
        'afterEach(() => expect(broken).toMatchBaseline("after"));',
        'test("unawaited", () => { expect(pause(5).then(() => broken)).resolves.toMatchBaseline().catch(() => {}); return pause(30); });',
      ),
    }),
  );
  const baseline = repo.baseline();
  const cases = Object.entries(UNJUDGED);
  repo.commit(Object.fromEntries(cases.map(([name, [code]]) => [`${name}.test.js`, file(code, ORDINARY)])));
  const failures = Object.fromEntries(cases.map(([name, [, failure]]) => [`@vitest ${name}.test.js`, failure]));
  const refusal = await repo.json("record --i-reviewed-the-diff");
  expectFailures(refusal, failures);
  expect(refusal.next.detail).toContain("move it into a test");
  expect(repo.baseline()).toEqual(baseline);

  // Only a recording waits for what a test without probes has left.
  repo.remove("late.test.js");
  const { "@vitest late.test.js": _late, ...met } = failures;
  for (const reply of [(await repo.report()).reply, await repo.json("gate")]) expectFailures(reply, met);

  for (const [name] of cases) if (name !== "late") repo.remove(`${name}.test.js`);
  repo.write({ "lib.js": lib(true) });
  const ids = ["judged.test.js > unawaited > #1", "judged.test.js > unawaited > after"];
  expectOutcome(await repo.json("gate"), "behavior", ids);
});
