import { expect, test } from "vitest";
import { blobPath, expectOutcome, freeze, GREETER, manifest, Project, project, recorded } from "../support/index.js";

test("status follows a project from no repository to ready, and always exits 0", async () => {
  expect(await new Project().json("status")).toMatchObject({ cmd: "status", exit: 0, state: "no-git" });

  const repo = project();
  expect(await repo.json("status")).toMatchObject({
    exit: 0,
    state: "not-initialized",
    manifest: { present: false },
    next: { action: "record_first" },
  });

  repo.commit(GREETER);
  expect(await repo.json("status")).toMatchObject({
    exit: 0,
    state: "unrecorded",
    manifest: { present: true, valid: true, probes: 1, metrics: 0 },
    lock: { present: false },
    next: { action: "record_first" },
  });

  await freeze(repo);
  const { lock } = await repo.json("gate");
  expect(await repo.json("status")).toMatchObject({
    exit: 0,
    state: "ready",
    lock: { present: true, valid: true, probes: 1, metrics: 0, hash: lock, fingerprint_match: true },
    pending_proposals: 0,
    tool: { version: expect.stringMatching(/^\d+\.\d+/) },
    next: { action: "proceed" },
  });
});

test("status names each kind of trouble", async () => {
  const repo = await recorded({
    "vise.toml": manifest({ reads: { run: "cat input", deps: ["input"] } }, { env: { fingerprint: ["cat version"] } }),
    input: "1\n",
    version: "1\n",
  });
  const troubles = [
    [
      { "vise.toml": "[[probe" },
      { state: "harness-error", manifest: { present: true, valid: false, error: expect.stringMatching(/\w/) } },
    ],
    [
      { "vise.lock": "{" },
      { state: "harness-error", lock: { present: true, valid: false, error: expect.stringMatching(/\w/) } },
    ],
    [{ [blobPath("1\n")]: "2\n" }, { state: "harness-error", next: { action: "human" } }],
    [{ version: "2\n" }, { state: "environment-drift", lock: { fingerprint_match: false }, next: { action: "human" } }],
    [{ input: "2\n" }, { state: "baseline-drift", lock: { drift: [expect.stringContaining("reads")] } }],
  ] as const;
  for (const [files, expected] of troubles) {
    repo.write(files);
    expect(await repo.json("status")).toMatchObject({ exit: 0, ...expected });
    repo.git("checkout", ".");
  }
});

test("status runs no probe, writes nothing, and fits in 30 lines however much is wrong", async () => {
  const repo = await recorded({ "vise.toml": manifest({ note: 'touch "$HOME/ran"' }) });
  await repo.json("gate");
  const added = Array.from({ length: 100 }, (_, index) => [`added-${index}`, "true"]);
  repo.write({
    "vise.toml": manifest({ note: 'touch "$HOME/ran"', ...Object.fromEntries(added) }),
    ".vise/journal.jsonl": repo.read(".vise/journal.jsonl").repeat(20),
  });
  repo.home.remove("ran");
  const before = repo.snapshot(".vise", "vise.lock");

  const { exit, stdout } = await repo.vise("status");
  expect(exit).toBe(0);
  expect(stdout).toContain("added-");
  expect(stdout.trimEnd().split("\n").length).toBeLessThanOrEqual(30);
  expect((await repo.json("status")).journal).toHaveLength(5);
  expect(repo.home.exists("ran")).toBe(false);
  expect(repo.snapshot(".vise", "vise.lock")).toEqual(before);
});

test("proposals are counted and validated, but never judged", async () => {
  const repo = await recorded(GREETER);
  repo.write({ ".vise/proposals.toml": '[[probe]]\nid = "draft"\nrun = "exit 127"\n' });
  expect(await repo.json("status")).toMatchObject({ state: "ready", pending_proposals: 1 });
  expect(await repo.json("gate")).toMatchObject({ exit: 0, counts: { declared: 1 } });

  repo.replace(".vise/proposals.toml", "run =", "rnu =");
  expect(await repo.json("status")).toMatchObject({
    exit: 0,
    state: "ready",
    proposal_error: expect.stringContaining("rnu"),
  });
  expectOutcome(await repo.json("gate"), "green");
});
