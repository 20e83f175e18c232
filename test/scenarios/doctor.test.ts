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

async function expectFinding(repo: Project, check: string, subject: string) {
  const reply = await repo.json("doctor");
  expect(reply).toMatchObject({ exit: 0, ready: false, next: { action: "human" } });
  expect(reply.findings).toContainEqual({
    check,
    detail: expect.stringContaining(subject),
    remedy: expect.stringMatching(/\w+ \w+/),
  });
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

test.each([
  { check: "env-fingerprint", files: { "vise.toml": manifest({ app: WRAPPED }) }, subject: "fingerprint" },
  { check: "declared-inputs", files: declare({ deps: [] }), subject: "wrapper.sh" },
  { check: "local-state-ignored", files: { ".gitignore": ".vise/run.lock\n.vise/tmp/\n" }, subject: "journal.jsonl" },
  { check: "agent-contract", files: { "AGENTS.md": "Be kind.\n" }, subject: "AGENTS.md" },
  {
    check: "tracked-artifacts",
    files: { ...declare({ files: ["report.txt"] }), "report.txt": "" },
    subject: "report.txt",
  },
])("$check", async ({ check, files, subject }) => {
  await expectFinding(project({ ...HEALTHY, ...files }), check, subject);
});

test("portable-paths", async () => {
  const repo = project(HEALTHY);
  repo.home.write({ "data.csv": "" });
  repo.commit(declare({ run: `./wrapper.sh ${repo.home.path("data.csv")}` }));
  await expectFinding(repo, "portable-paths", repo.home.path("data.csv"));
});

test("baseline-committed, also when .gitignore hides the blobs", async () => {
  const repo = project(HEALTHY);
  await repo.json("record");
  await expectFinding(repo, "baseline-committed", "vise.lock");
  repo.commit({ ".gitignore": ".vise/\n" });
  await expectFinding(repo, "baseline-committed", "blob");
});

test("snapshot-cost", async () => {
  const repo = project(HEALTHY);
  repo.write(Object.fromEntries(Array.from({ length: 5001 }, (_, index) => [`vendor/${index}`, ""])));
  await expectFinding(repo, "snapshot-cost", "untracked");
});

test("doctor exits 0 with a finding when it cannot even read the project", async () => {
  for (const place of [new Project(), project({ "vise.toml": "[[probe" })]) {
    const reply = await place.json("doctor");
    expect(reply).toMatchObject({ exit: 0, ready: false });
    expect(reply.findings).not.toEqual([]);
  }
});
