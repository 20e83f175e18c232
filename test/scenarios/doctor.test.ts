import { expect, test } from "vitest";
import { manifest, Project, project, recorded } from "../support/index.js";

const WRAPPED = { run: "./wrapper.sh", deps: ["wrapper.sh"] };
const declare = (probe: object) => ({
  "vise.toml": manifest({ app: { ...WRAPPED, ...probe } }, { env: { fingerprint: ["echo v1"] } }),
});
const HEALTHY = {
  ...declare({}),
  "wrapper.sh": "#!/bin/sh\necho hi\n",
  "AGENTS.md": "Run `vise gate` after each change.\n",
};

/** Each check that is named must have found its subject. */
async function expectFindings(repo: Project, subjects: Record<string, string>) {
  const reply = await repo.json("doctor");
  expect(reply).toMatchObject({ exit: 0, ready: false, next: { action: "human" } });
  for (const [check, subject] of Object.entries(subjects)) {
    expect(reply.findings).toContainEqual({
      check,
      detail: expect.stringContaining(subject),
      remedy: expect.stringMatching(/\w+ \w+/),
    });
  }
}

test("a healthy project has no findings, and doctor writes nothing", async () => {
  const repo = await recorded(HEALTHY);
  const before = repo.snapshot(".");
  expect(await repo.json("doctor")).toMatchObject({
    cmd: "doctor",
    exit: 0,
    ready: true,
    findings: [],
    next: { action: "proceed" },
  });
  expect(repo.snapshot(".")).toEqual(before);
});

test("each flaw of the manifest and the repository is a finding of its own", async () => {
  const repo = project({
    ...HEALTHY,
    "vise.toml": manifest({ app: { run: "./wrapper.sh", files: ["report.txt"] } }),
    "report.txt": "",
    ".gitignore": ".vise/run.lock\n.vise/tmp/\n",
    "AGENTS.md": "Be kind.\n",
  });
  await expectFindings(repo, {
    "env-fingerprint": "fingerprint",
    "declared-inputs": "wrapper.sh",
    "local-state-ignored": "journal.jsonl",
    "agent-contract": "AGENTS.md",
    "tracked-artifacts": "report.txt",
  });
});

test("portable-paths", async () => {
  const repo = project(HEALTHY);
  repo.home.write({ "data.csv": "" });
  repo.commit(declare({ run: `./wrapper.sh ${repo.home.path("data.csv")}` }));
  await expectFindings(repo, { "portable-paths": repo.home.path("data.csv") });
});

test("baseline-committed, also when .gitignore hides the blobs", async () => {
  const repo = project(HEALTHY);
  await repo.json("record");
  await expectFindings(repo, { "baseline-committed": "vise.lock" });
  repo.commit({ ".gitignore": ".vise/\n" });
  await expectFindings(repo, { "baseline-committed": "blob" });
});

test("snapshot-cost", async () => {
  const repo = project(HEALTHY);
  repo.write(Object.fromEntries(Array.from({ length: 5001 }, (_, index) => [`vendor/${index}`, ""])));
  await expectFindings(repo, { "snapshot-cost": "untracked" });
});

test("doctor exits 0 with a finding when it cannot even read the project", async () => {
  for (const place of [new Project(), project({ "vise.toml": "[[probe" })]) {
    const reply = await place.json("doctor");
    expect(reply).toMatchObject({ exit: 0, ready: false });
    expect(reply.findings).not.toEqual([]);
  }
});
