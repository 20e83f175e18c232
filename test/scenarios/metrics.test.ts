import { expect, test } from "vitest";
import { counts, expectOutcome, GREETER, manifest, project, recorded } from "../support/index.js";

const DEBT = { id: "debt", run: "cat debt", enforce: "no-regress", version_cmd: "cat version" };
const measured = (...metric: object[]) => ({
  ...GREETER,
  "vise.toml": manifest({ greet: "cat greeting.txt" }, { metric }),
  debt: "10\n",
  version: "1.0\n",
});

test("exit 5: an enforced metric may improve but not regress", async () => {
  const repo = await recorded(measured(DEBT));
  repo.write({ debt: "7.5\n" });
  const better = await repo.json("gate");
  expectOutcome(better, "green");
  expect(better.counts).toEqual(counts({ declared: 2, pass: 2 }));
  expect(better.metrics).toEqual({
    debt: { base: 10, now: 7.5, delta: -2.5, direction: "down", enforce: "no-regress" },
  });

  repo.write({ debt: "12\n" });
  const worse = await repo.json("gate");
  expectOutcome(worse, "metric", ["debt"]);
  expect(worse).toMatchObject({ classes: ["metric"], counts: counts({ declared: 2, pass: 1, metric: 1 }) });
  const { stdout } = await repo.vise("verify");
  expect(stdout).toContain("RED [metric] — 1/2: debt");
  expect(stdout).toMatch(/debt.*10.*12/);
});

test("direction up regresses downward, and a metric that is not enforced only reports", async () => {
  const repo = await recorded(
    measured({ ...DEBT, direction: "up" }, { id: "watched", run: "cat debt", direction: "up" }),
  );
  repo.write({ debt: "9\n" });
  const reply = await repo.json("gate");
  expectOutcome(reply, "metric", ["debt"]);
  expect(reply.metrics.watched).toEqual({ base: 10, now: 9, delta: -1, direction: "up", enforce: "none" });
});

test("metrics do not run after a failed probe, nor under --probe", async () => {
  const repo = await recorded(measured({ ...DEBT, run: 'touch "$HOME/ran"; cat debt' }));
  repo.home.remove("ran");
  repo.write({ debt: "99\n" });
  expectOutcome(await repo.json("gate --probe greet"), "green");

  repo.write({ "greeting.txt": "changed\n" });
  const reply = await repo.json("gate");
  expectOutcome(reply, "behavior", ["greet"]);
  expect(reply.counts).toEqual(counts({ declared: 2, behavior: 1, skipped: 1 }));
  expect(repo.home.exists("ran")).toBe(false);
});

test("a change that a second run does not confirm is a flake", async () => {
  const repo = await recorded({ ...measured({ ...DEBT, run: "sh debt" }), debt: "echo 0" });
  repo.write({ debt: "echo $$" });
  expectOutcome(await repo.json("gate"), "flake", ["debt"]);
});

test("a new tool version, a loosened definition or a deleted metric is for a person", async () => {
  const repo = await recorded(measured(DEBT));
  for (const change of [{ version: "2.0\n" }, measured({ ...DEBT, enforce: "none" }), measured()]) {
    repo.write(change);
    const reply = await repo.json("gate");
    expectOutcome(reply, "human", ["debt"]);
    expect(reply.counts.declared).toBe(2);
  }
});

test("a metric must exit 0 and print exactly one finite number", async () => {
  const commands = {
    silent: "true",
    words: "echo 3 items",
    two: "echo 1; echo 2",
    infinite: "echo Infinity",
    huge: "echo 1e999",
    failing: "echo 1; exit 1",
  };
  const repo = project(
    measured(...Object.entries(commands).map(([id, run]) => ({ id, run })), { id: "padded", run: "echo '  -1.5e2 '" }),
  );
  expectOutcome(await repo.json("record"), "fix_probe", Object.keys(commands));
  expect(repo.baseline()).toEqual({});
});
