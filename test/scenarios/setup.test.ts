import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { expectOutcome, explanation, freeze, manifest, project, recorded } from "../support/index.js";

const BUILT = {
  "vise.toml": manifest(
    { a: "sh out/app", b: 'echo probe >> "$HOME/log"' },
    { setup: { run: 'echo "$STEP" >> "$HOME/log"; sh build.sh', env: { STEP: "setup" } } },
  ),
  "build.sh": "echo building as $$; mkdir -p out; cp app out/app",
  app: "echo hello",
};

test("setup runs once per command, before any probe, so a stale build is never judged", async () => {
  const repo = await recorded(BUILT);
  expect(repo.home.lines("log")).toEqual(["setup", "probe", "probe"]);
  repo.home.remove("log");

  repo.write({ app: "echo goodbye" });
  expectOutcome(await repo.json("gate"), "behavior", ["a"]);
  expect(repo.home.lines("log")).toEqual(["setup", "probe"]);
  repo.write({ app: "echo again" });
  expect((await repo.vise("run a")).stdout).toBe("again\n");
});

test("a failed setup shows the tail of its output and runs nothing", async () => {
  const repo = await recorded(BUILT);
  repo.home.remove("log");
  repo.write({ "build.sh": "seq 5000; echo 'app:3: type error'; exit 1" });
  const reply = await repo.json("gate");
  expectOutcome(reply, "fix_probe", ["@setup"]);
  expect(reply.counts).toMatchObject({ declared: 2, pass: 0 });
  expect(JSON.stringify(reply)).toContain("app:3: type error");
  expect(JSON.stringify(reply).length).toBeLessThan(5000);
  expect(repo.home.lines("log")).toEqual(["setup"]);
});

test("setup is frozen with the baseline: editing or removing it runs nothing", async () => {
  const repo = await recorded(BUILT);
  repo.home.remove("log");
  repo.replace("vise.toml", "sh build.sh", "true");
  expectOutcome(await repo.json("gate"), "human");
  repo.write({ "vise.toml": manifest({ a: "sh out/app", b: 'echo probe >> "$HOME/log"' }) });
  expectOutcome(await repo.json("gate"), "human");
  expect(repo.home.lines("log")).toEqual([]);
});

test("a setup that edits the baseline cannot turn the gate green", async () => {
  const repo = await recorded(BUILT);
  repo.write({ "build.sh": `${BUILT["build.sh"]}; echo >> vise.lock` });
  const reply = await repo.json("gate");
  expect(reply.exit).toBe(2);
  expect(explanation(reply)).toContain("vise.lock");
});

test("setup has a timeout of its own", async () => {
  const reply = await project({
    "vise.toml": manifest({ a: "true" }, { setup: { run: "sleep 99", timeout: 1 } }),
  }).json("record");
  expectOutcome(reply, "fix_probe", ["@setup"]);
  expect(explanation(reply)).toMatch(/timed? ?out/);
});

test("without setup, a change that the build lacks is not green", async () => {
  const repo = project({ "vise.toml": manifest({ a: "node out/app.js" }), "src/app.js": "console.log(1);" });
  const build = () => repo.write({ "out/app.js": repo.read("src/app.js") });
  const age = () => utimesSync(repo.path("out/app.js"), 1, 1);
  build();
  await freeze(repo);
  age();
  expectOutcome(await repo.json("gate"), "green");

  repo.commit({ "src/app.js": "console.log(2);" });
  const reply = await repo.json("gate");
  expectOutcome(reply, "fix_probe", ["@build"]);
  expect(explanation(reply)).toMatch(/older than its source src\/app.js.*build it/);
  build();
  expectOutcome(await repo.json("gate"), "behavior", ["a"]);

  repo.write({ "src/app.js": "console.log(0 + 1);" });
  build();
  expectOutcome(await repo.json("gate"), "green");
});
