import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { expectOutcome, Folder, freeze } from "../support/index.js";
import { expectFailures, expectVerdict, OWN_MODULES, testFile, vitestProject } from "../support/vitest.js";

const FIXTURE = new Folder(fileURLToPath(new URL("../fixtures/rules-1-titles", import.meta.url)));
const id = (name: string) => `a.test.js > ${name}`;

test("a debounce finishes under a running clock, which the timeout of a frozen one names", async () => {
  const repo = vitestProject({
    "a.test.js": testFile(`
      import debounce from "lodash/debounce.js";
      const wait = () => new Promise((done) => debounce(done, 20)());
      probe("idle", { timeout: 1 }, () => 1);
      probe("debounce", { timeout: 1, clock: "running" }, () => wait().then(() => new Date().toJSON().slice(0, 16)));
      probe("still", { clock: "frozen" }, () => Date.now());`),
  });
  repo.link("lodash", `${OWN_MODULES}/lodash`);
  await freeze(repo);
  const { probes } = repo.lockfile();
  expect(repo.read(`.vise/blobs/${probes[id("debounce")].value.slice(7)}`)).toBe("2000-01-01T00:00");
  expect(probes[id("debounce")].run_hash).not.toBe(probes[id("idle")].run_hash);

  repo.replace("a.test.js", '{ clock: "frozen" }, ', "");
  repo.replace("a.test.js", ', clock: "running"', "");
  repo.replace("a.test.js", "() => 1)", "() => new Promise(() => {}))");
  const { reply, output } = await repo.report();
  expectFailures(reply, {
    [id("debounce")]: /timed out after 1 s, having read the frozen clock; .*clock: "running"/,
    [id("idle")]: /^(?!.*clock).*timed out/,
  });
  expect(output).toContain("Test timed out in 1000ms, having read the frozen clock");
});

test("cases recorded under rules 1 keep their ids until they are recorded again", async () => {
  const repo = vitestProject(FIXTURE.files());
  // Vitest 5 writes the same title without quotes, so a lockfile recorded there has another id.
  if (JSON.parse(repo.read("node_modules/vitest/package.json")).version.startsWith("5.")) {
    repo.replace("vise.lock", "'a sentence that goes on for long enou…'", "a sentence that goes on for long enough…");
    repo.commit();
  }
  expectOutcome(await repo.json("gate"), "green");

  const { review_diff } = await repo.json("record --i-reviewed-the-diff");
  expect(review_diff).toContain(`${id("sizes > of {}")} → ${id("sizes > of Map{ 'a' => 1 }")}`);
  repo.replace("a.test.js", "[new Map", '[new Map([["b", 2]]), new Map');
  repo.replace("a.test.js", "[{ text", '[{ text: "a sentence that goes on for long enough to be cut, twice" }, { text');
  repo.commit();
  expect((await repo.json("record --i-reviewed-the-diff")).exit).toBe(0);
  expect(Object.keys(repo.lockfile().probes)).toEqual([
    id("length of 'a sentence that goes on for long enough to be cut short'"),
    id("length of 'a sentence that goes on for long enough to be cut, twice'"),
    id("sizes > of Map{ 'a' => 1 }"),
    id("sizes > of Map{ 'b' => 2 }"),
    id("square of 3"),
  ]);
  expectVerdict(await repo.vitest("run --reporter=vise"), 0, "GATE GREEN — 5/5");
});

test("a probe that is skipped, alone or yet to be written is never green, and is never dropped", async () => {
  const repo = await freeze(
    vitestProject({
      "a.test.js": testFile(`
        let resolve;
        const promise = new Promise((done) => { resolve = done; });
        probe.concurrent("waits", () => promise.then(() => Date.now()));
        probe.concurrent.each([1])("wakes %d", (n) => resolve(n));
        probe.skipIf(false).runIf(true)("kept", () => 1);`),
      "b.test.js": testFile('probe("first", () => 1); probe("second", () => 2);'),
    }),
  );
  const lockfile = repo.read("vise.lock");
  repo.replace("a.test.js", "skipIf(false)", "skipIf(true)");
  repo.replace("b.test.js", 'probe("first"', 'probe.only("first"');
  repo.commit({
    "c.test.js": testFile(`
      probe.todo("later");
      probe.todo.each([1])("later %d");
      probe.skip.each([1])("case %d", (n) => n);
      probe.runIf(false)("command", { run: "true" });
      probe.skip.files("files", "package.json", ({ text }) => text);`),
  });
  const failures = {
    [id("kept")]: /harness: it is skipped/,
    "b.test.js > first": /probe\.only/,
    "@vitest b.test.js": /\.only/,
    "c.test.js > later": /probe\.todo/,
    "c.test.js > later 1": /probe\.todo/,
    "c.test.js > case 1": /it is skipped/,
    "c.test.js > command": /it is skipped/,
    "c.test.js > files > package.json": /it is skipped/,
  };
  const { reply } = await repo.report();
  expect(reply.exit).toBe(2);
  expect(Object.keys(reply.failures)).toEqual(expect.arrayContaining(Object.keys(failures)));
  expectFailures(await repo.json("record --i-reviewed-the-diff"), failures);
  expect((await repo.json(["record", "--i-reviewed-the-diff", "--probe", "b.test.js > second"])).exit).toBe(2);
  expect(repo.read("vise.lock")).toBe(lockfile);
});

test("a command's name is a probe's id like any other", async () => {
  const tables = ["help", "verify"].map((name) => `[[probe]]\nid = "${name}"\nrun = "cat ${name}.txt"\n`);
  const repo = await freeze(
    vitestProject({ "vise.toml": `[vise]\nversion = 1\n${tables.join("")}`, "help.txt": "a", "verify.txt": "a" }),
  );
  repo.write({ "verify.txt": "b" });
  expect((await repo.json("run help")).exit).toBe(0);
  expectFailures(await repo.json("verify"), { verify: /^behavior/ });
  expect((await repo.json("verify --probe nothing")).failures).toEqual({
    verify: expect.objectContaining({ class: "harness", usage: true }),
  });
});
