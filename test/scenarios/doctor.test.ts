import { mkdirSync, symlinkSync, utimesSync } from "node:fs";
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

test("declared-inputs names a driver that is no shell script", async () => {
  const repo = project({ ...declare({ run: "node probes/drive.mjs", deps: [] }), "probes/drive.mjs": "" });
  await expectFindings(repo, { "declared-inputs": "probes/drive.mjs" });
});

const BUILT = {
  ".gitignore": "dist/\ntarget/\nnode_modules/\n",
  "package.json": '{ "name": "app", "main": "dist/app.js" }',
  "src/app.ts": "",
  "src/app.test.ts": "",
  "dist/app.js": "",
  "dist/other.js": "",
  "target/release/app": "#!/bin/sh\n",
  "bin/app.js": 'require("../dist/app");',
  "probes/start.py": 'subprocess.run(["target/release/app"])',
};
const PROBING = { "vise.toml": manifest({}, { vitest: {} }) };
const importing = (name: string) => `import { probe } from "vise";\nimport "${name}";\n`;

const staleBuilds = async (repo: Project) =>
  (await repo.json("doctor")).findings.filter(({ check }) => check === "stale-build");

/** Dates the files in this order, after every other file. */
function touch(repo: Project, ...paths: string[]) {
  for (const [at, path] of paths.entries()) utimesSync(repo.path(path), 0, Date.now() / 1000 + 100 + at);
}

test.each([
  ["a command", { "vise.toml": manifest({ a: "node dist/app.js" }) }, "dist", "dist/other.js"],
  ["a launcher", { "vise.toml": manifest({ a: "node bin/app.js" }) }, "dist", "dist/app.js"],
  ["a driver", { "vise.toml": manifest({ a: "python probes/start.py" }) }, "target", "target/release/app"],
  ["a test file", { ...PROBING, "a.test.js": importing("./dist/app.js") }, "dist", "dist/app.js"],
  [
    "a test file's command",
    { ...PROBING, "a.test.js": `${importing("x")}probe("a", { run: "node dist/app.js" });` },
    "dist",
    "dist/app.js",
  ],
  ["the package's name", { ...PROBING, "a.test.js": importing("app") }, "dist", "dist/app.js"],
])("stale-build, reached through %s", async (_, files, build, rebuilt) => {
  const repo = project({ ...BUILT, ...files });
  touch(repo, "src/app.ts");
  expect(await staleBuilds(repo)).toMatchObject([
    {
      detail: expect.stringContaining(`${build}, a build older than its source src/app.ts`),
      remedy: expect.stringContaining("[setup]"),
    },
  ]);
  touch(repo, "src/app.ts", rebuilt, "src/app.test.ts", "probes/start.py");
  expect(await staleBuilds(repo)).toEqual([]);
});

test("stale-build compares a workspace's package with its own source", async () => {
  const repo = project({
    ...BUILT,
    ...PROBING,
    "a.test.js": importing("core"),
    "core/package.json": '{ "exports": { ".": "./dist/core.js" } }',
    "core/core.ts": "",
    "core/dist/core.js": "",
  });
  mkdirSync(repo.path("node_modules"));
  symlinkSync("../core", repo.path("node_modules/core"));
  touch(repo, "core/dist/core.js", "src/app.ts");
  expect(await staleBuilds(repo)).toEqual([]);
  touch(repo, "core/dist/core.js", "core/core.ts");
  expect(await staleBuilds(repo)).toHaveLength(1);
});

test.each([manifest({ a: "node dist/app.js" }, { setup: { run: "true" } }), manifest({ a: "tsx src/app.ts" })])(
  "an old build that [setup] renews, or that nothing runs, is no finding (%#)",
  async (text) => {
    const repo = project({ ...BUILT, "vise.toml": text });
    touch(repo, "src/app.ts");
    expect(await staleBuilds(repo)).toEqual([]);
  },
);
