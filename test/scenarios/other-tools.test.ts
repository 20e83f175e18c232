import { expect, test } from "vitest";
import { expectOutcome, explanation, freeze, manifest, project } from "../support/index.js";

const env = { fingerprint: ['cat "$HOME/version"'], on_mismatch: "replay" };
const PROBES = { a: "cat answer" };

async function recordedWithOlderTool() {
  const repo = project({ "vise.toml": manifest(PROBES, { env }), answer: "1\n" });
  repo.home.write({ version: "v20" });
  await freeze(repo);
  repo.home.write({ version: "v22" });
  return repo;
}

test("with other tools a match is green, and a mismatch is for a person and names both versions", async () => {
  const repo = await recordedWithOlderTool();
  expectOutcome(await repo.json("gate"), "green");
  expect(await repo.json("status")).toMatchObject({
    state: "ready",
    lock: { fingerprint_match: false },
    next: { detail: expect.stringMatching(/v20.*v22/) },
  });

  repo.write({ answer: "2\n" });
  const reply = await repo.json("gate");
  expectOutcome(reply, "human", ["a"]);
  expect(reply.failures.a).toMatchObject({ detail: expect.stringMatching(/v20.*v22/), diff: expect.any(String) });
  repo.home.write({ version: "v20" });
  expect((await repo.json("gate")).exit).toBe(1);
});

test("edits to the manifest stay drift, and so does a fingerprint that fails", async () => {
  const repo = await recordedWithOlderTool();
  for (const tables of [
    { env, stubs: { tz: "Asia/Tokyo" } },
    { env: { ...env, pass: ["TOKEN"] } },
    { env: { ...env, fingerprint: [] } },
    { env: { ...env, fingerprint: [...env.fingerprint, "echo more"] } },
  ]) {
    repo.write({ "vise.toml": manifest(PROBES, tables) });
    expectOutcome(await repo.json("gate"), "human", ["fingerprint"]);
  }
  repo.write({ "vise.toml": manifest(PROBES, { env }) });
  repo.home.remove("version");
  expectOutcome(await repo.json("gate"), "human", ["fingerprint"]);
});

test("a part of the baseline is not recorded with other tools, and the gate does not suggest it", async () => {
  const repo = await recordedWithOlderTool();
  repo.commit({ "vise.toml": manifest({ ...PROBES, b: "echo new" }, { env }) });
  const before = repo.read("vise.lock");
  expect(explanation(await repo.json("gate"))).not.toContain("--new");
  for (const flags of ["--new", "--probe a --i-reviewed-the-diff"])
    expect(explanation(await repo.json(`record ${flags}`))).toMatch(/v20.*v22/);
  expect(repo.read("vise.lock")).toBe(before);
});
