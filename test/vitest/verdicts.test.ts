// The reporter and `vise gate` are one judge, also for a caller whose zone is not the pinned one.
import { expect, test } from "vitest";
import { expectOutcome, manifest } from "../support/index.js";
import { expectVerdict, recordedOnce, testFile, type VitestProject, vitestConfig } from "../support/vitest.js";

const TOKYO = { env: { TZ: "Asia/Tokyo", LANG: "de_DE.UTF-8" } };
const DEBT = { id: "debt", run: "cat debt", enforce: "no-regress", version_cmd: "echo 1" };
const config = (pool: string) =>
  vitestConfig({ pool, reporters: ["default", ["vise", { outputFile: "out/reply.json" }]] });

const project = recordedOnce({
  "vise.toml": manifest({ greet: "cat greeting.txt" }, { vitest: {}, metric: [DEBT] }),
  "vitest.config.js": config("forks"),
  "greeting.txt": "hello\n",
  debt: "10\n",
  "rate.txt": "5\n",
  "lib.js": "export const price = () => 1;\n",
  "lib.test.js": testFile(`
    import { price } from "./lib.js";
    probe("price", { deps: ["rate.txt"] }, () => price());
    probe("hour", () => new Date(0).getHours());
    probe("amount", () => (1234.5).toLocaleString());
    test("clock", () => { expect(new Date(0).getHours()).toMatchBaseline("hour"); });`),
});

/** Judges both ways, checks that they agree with each other and with the process, and returns the reply. */
async function judgeBothWays(repo: VitestProject) {
  const run = await repo.vitest("run", TOKYO);
  const reported = JSON.parse(repo.read("out/reply.json"));
  const gated = await repo.json("gate", TOKYO);
  const essence = ({ exit, verdict, counts, classes, lock, metrics, failures, next }: typeof gated) => ({
    exit,
    verdict,
    counts,
    classes,
    lock,
    metrics,
    failing: Object.keys(failures ?? {}),
    action: next.action,
  });
  expect(essence(reported), run.output).toEqual(essence(gated));
  expectVerdict(run, gated.exit, new RegExp(`^GATE ${gated.verdict.toUpperCase()} `));
  return gated;
}

test.for(["forks", "threads"])("exit 0 on %s, though the values depend on the zone and the locale", async (pool) => {
  const repo = await project();
  repo.write({ "vitest.config.js": config(pool) });
  const before = repo.journal().length;
  const reply = await judgeBothWays(repo);
  expectOutcome(reply, "green");
  expect(reply.counts).toMatchObject({ declared: 6, pass: 6 });
  expect(repo.journal().slice(before)).toMatchObject([{ verdict: "green" }, { verdict: "green" }]);
});

test("exit 1 for a changed value and a changed command, on threads", async () => {
  const repo = await project();
  repo.write({
    "vitest.config.js": config("threads"),
    "lib.js": "export const price = () => 2;\n",
    "greeting.txt": "goodbye\n",
  });
  expectOutcome(await judgeBothWays(repo), "behavior", ["greet", "lib.test.js > price"]);
});

test("exit 2 for an edited dependency", async () => {
  const repo = await project();
  repo.write({ "rate.txt": "6\n" });
  expectOutcome(await judgeBothWays(repo), "fix_probe", ["lib.test.js > price"]);
});

test("exit 2 for a probe that the lockfile lacks, and for changed options", async () => {
  const repo = await project();
  repo.replace("lib.test.js", 'probe("hour",', 'probe("new", () => 1); probe("hour", { sortKeys: true },');
  expectOutcome(await judgeBothWays(repo), "human", ["lib.test.js > hour", "lib.test.js > new"]);
});

test("exit 3 for a value that changes with the process, and both count toward the rerun limit", async () => {
  const repo = await project();
  repo.write({ "lib.js": "export const price = () => process.pid;\n" });
  expectOutcome(await judgeBothWays(repo), "flake", ["lib.test.js > price"]);
  expectOutcome(await judgeBothWays(repo), "human", ["rerun-limit"]);
});

test("exit 4 with no baseline", async () => {
  const repo = await project();
  repo.remove("vise.lock");
  expectOutcome(await judgeBothWays(repo), "record_first");
});

test("exit 5 for a metric that regressed", async () => {
  const repo = await project();
  repo.write({ debt: "11\n" });
  expectOutcome(await judgeBothWays(repo), "metric", ["debt"]);
});
