import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { gate } from "../../dist/api.js";
import { expectOutcome, explanation, GREETER, manifest, project, recorded } from "../support/index.js";

test("setup cannot put the old source back and have that judged", async () => {
  const toml = manifest({ greet: "cat greeting.txt" }, { setup: { run: "sh build" } });
  const repo = await recorded({ ...GREETER, "vise.toml": toml, build: "true" });
  repo.write({ "greeting.txt": "broken\n", build: "echo hello > greeting.txt" });
  const reply = await repo.json("gate");
  expectOutcome(reply, "fix_probe", ["@setup"]);
  expect(explanation(reply)).toContain("greeting.txt");
});

test("a crash that the shell outlives is not frozen, but a plain exit 130 is", async () => {
  const repo = project({ "vise.toml": manifest({ crash: "sh -c 'kill -9 $$'; exit $?", plain: "exit 130" }) });
  const reply = await repo.json("record");
  expectOutcome(reply, "fix_probe", ["crash"]);
  expect(explanation(reply)).toContain("SIGKILL");
});

test("a missing tool at the head of a fingerprint's pipeline is not frozen", async () => {
  const repo = project({
    "vise.toml": manifest({ a: "true" }, { env: { fingerprint: ["no-such-tool -V | cut -c1"] } }),
  });
  expectOutcome(await repo.json("record"), "human", ["fingerprint"]);
});

test("a lockfile that is a dangling link is not read as no baseline", async () => {
  const repo = project(GREETER);
  symlinkSync("nowhere", repo.path("vise.lock"));
  expectOutcome(await repo.json("gate"), "human", ["vise.lock"]);
});

test("the API refuses an option that it does not know", async () => {
  expectOutcome(await gate({ dir: project(GREETER).root }), "fix_invocation", ["gate"]);
});
