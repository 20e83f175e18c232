// The reporter and `vise gate` are one judge, also for a caller whose zone and locale are not the stubs'.
import { expect, test } from "vitest";
import { expectOutcome, freeze } from "../support/index.js";
import {
  expectFailures,
  expectVerdict,
  testFile,
  type VitestProject,
  vitestConfig,
  vitestProject,
} from "../support/vitest.js";
import { ordinaryTest, PRICE, shop } from "./shop.js";

const TOKYO = { env: { TZ: "Asia/Tokyo", LANG: "de_DE.UTF-8" } };

/** Judges both ways, and checks that they agree with each other and with Vitest's exit code. */
async function judgeBothWays(repo: VitestProject, options?: typeof TOKYO) {
  const run = await repo.report("", options);
  const gated = await repo.json("gate", options);
  const essence = ({ exit, verdict, counts, classes, lock, metrics, failures, next }: typeof gated) => ({
    exit,
    verdict,
    counts,
    classes,
    lock,
    metrics,
    failures: Object.keys(failures ?? {}).map((id) => [id, failures[id].class, failures[id].operator]),
    action: next.action,
  });
  expect(essence(run.reply), run.output).toEqual(essence(gated));
  expectVerdict(run, gated.exit, new RegExp(`^GATE ${gated.verdict.toUpperCase()} `));
  return run;
}

test("exit 0 in another zone: the ordinary tests run, then vise.toml's probes, and the verdict comes last", async () => {
  const repo = await shop();
  repo.write({
    "slow.test.js": ordinaryTest(`
      await new Promise((resolve) => setTimeout(resolve, 300));
      fs.appendFileSync(process.env.HOME + "/order", "test\\n");
      fs.appendFileSync("written-by-a-test.txt", "");`),
  });
  const before = repo.journal().length;
  const run = await judgeBothWays(repo, TOKYO);
  expectOutcome(run.reply, "green");
  expectVerdict(run, 0, "GATE GREEN — 7/7");
  expect(run.stdout.match(/Test Files/g)).toHaveLength(1);
  expect(run.stdout).toMatch(/vise\.toml.*Tests +7 passed.*GATE GREEN/s);
  expect(repo.home.lines("order"), "the gate runs no ordinary test").toEqual(["test", "probe", "probe"]);
  expect(repo.journal().slice(before)).toMatchObject([{ verdict: "green" }, { verdict: "green" }]);
});

test("exit 1 for a changed value and command, in another zone, on threads and with the user's own runner", async () => {
  const repo = await shop();
  repo.replace("lib.js", "=> 1", "=> 2");
  repo.write({
    "greeting.txt": "goodbye\n",
    "vitest.config.js": vitestConfig({ pool: "threads", runner: "./runner.js" }),
    "runner.js": `import { appendFileSync } from "node:fs";
      import { TestRunner } from "vitest";
      export default class extends TestRunner {
        onBeforeRunTask(task) {
          appendFileSync(process.env.HOME + "/seen", task.name + " in " + process.env.TZ + "\\n");
          return super.onBeforeRunTask(task);
        }
      }`,
  });
  expectOutcome((await judgeBothWays(repo, TOKYO)).reply, "behavior", ["greet", PRICE]);
  expect(repo.home.lines("seen")).toEqual(expect.arrayContaining(["price in Asia/Tokyo", "price in UTC"]));
});

test("exit 2 for an edited dependency, changed options and a probe that the lockfile lacks", async () => {
  const repo = await shop();
  repo.write({ "rate.txt": "6\n" });
  repo.replace("local.test.js", 'probe("hour",', 'probe("new", () => 1); probe("hour", { sortKeys: true },');
  const { reply } = await judgeBothWays(repo);
  expectOutcome(reply, "human");
  expectFailures(reply, {
    "price.test.js > rate": /^harness: its input changed.*rate\.txt/,
    "local.test.js > hour": /^operator: its definition changed/,
    "local.test.js > new": /^operator: declared, but not in the baseline/,
  });
});

test("exit 3 for a value that changes with the process, and both count toward the rerun limit", async () => {
  const repo = await shop();
  repo.replace("lib.js", "=> 1", "=> process.pid");
  expectOutcome((await judgeBothWays(repo)).reply, "flake", [PRICE]);
  expectOutcome((await judgeBothWays(repo)).reply, "human", ["rerun-limit"]);
});

test("exit 4 with no baseline, and none is written", async () => {
  const repo = await shop();
  repo.remove("vise.lock");
  repo.remove(".vise/blobs");
  expectOutcome((await judgeBothWays(repo)).reply, "record_first");
  expect(repo.baseline()).toEqual({});
});

test("exit 5 for a metric that regressed", async () => {
  const repo = await shop();
  repo.write({ debt: "11\n" });
  const run = await repo.report();
  expectVerdict(run, 5, /^GATE RED \[metric\]/);
  expectOutcome(run.reply, "metric", ["debt"]);
});

test("a rerun in vise's zone excuses only the zone: whatever else either run has seen still counts", async () => {
  const lib = (broken: boolean) => `export const broken = ${broken}, isHome = process.env.TZ === "UTC";`;
  const file = (...lines: string[]) =>
    testFile(
      [
        'import { afterAll } from "vitest"; import { broken, isHome } from "./lib.js";',
        'test("hour", () => expect(new Date(0).getHours()).toMatchBaseline());',
        ...lines,
      ].join("\n"),
    );
  const repo = await freeze(
    vitestProject({
      "lib.js": lib(false),
      "both.test.js": file('test("moved", () => expect(new Date(0).getHours() + Number(broken)).toMatchBaseline());'),
      "home.test.js": file('probe("value", () => broken && isHome);'),
      "hook.test.js": file('probe("a", () => 1); afterAll(() => { if (broken && isHome) throw new Error("no"); });'),
      "retry.test.js": file(
        'let runs = 0; test("first", { repeats: 1 }, () => expect(broken && !isHome && runs++ === 0).toMatchBaseline());',
      ),
    }),
  );
  repo.write({ "lib.js": lib(true) });
  expectFailures((await repo.report("", TOKYO)).reply, {
    "both.test.js > moved > #1": /^behavior/,
    "home.test.js > value": /^behavior/,
    "@vitest hook.test.js": /^harness.*a hook failed/,
    "retry.test.js > first > #1": /^flake/,
  });
});
