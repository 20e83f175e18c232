import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { freeze, GREETER, manifest, type Project, project } from "../support/index.js";

const workflow = (name: string) =>
  parse(readFileSync(new URL(`../../examples/github-actions/${name}`, import.meta.url), "utf8"));

/** Runs one step of a workflow as GitHub does, stopping at the first error. */
function step(repo: Project, id: string, BASE = "HEAD^1", job = "gate") {
  const { run } = workflow(`${job}.yml`).jobs[job].steps.find((step) => step.id === id);
  const env = {
    BASE,
    GITHUB_ACTIONS: "true",
    RUNNER_TEMP: repo.home.root,
    GITHUB_STEP_SUMMARY: repo.home.path("summary"),
  };
  return repo.shell(`set -e\n${run.replaceAll("node_modules/.bin/", "")}`, { env });
}

test("gate.yml judges the pull request that adopts vise by its own baseline, and no other", async () => {
  const repo = await freeze(project(GREETER));
  expect(await step(repo, "gate")).toMatchObject({ exit: 0 });
  expect(await step(repo, "gate", "unknown")).toMatchObject({ exit: 128 });

  repo.write({ "greeting.txt": "goodbye\n" });
  expect(await step(repo, "gate")).toMatchObject({ exit: 1 });
  expect(await step(repo, "report")).toMatchObject({ exit: 0 });
  expect(repo.home.read("summary")).toMatch(/has no baseline.*goodbye/s);

  repo.commit({ "vise.lock": `${repo.read("vise.lock")}\n`, "vise.toml": `${repo.read("vise.toml")}# edited\n` });
  expect(await step(repo, "gate")).toMatchObject({ exit: 2 });
});

test("gate.yml reports both what a branch recorded and what it broke", async () => {
  const probes = { greet: "cat greeting.txt", part: "cat parting.txt" };
  const repo = await freeze(project({ ...GREETER, "vise.toml": manifest(probes), "parting.txt": "bye\n" }));
  const base = repo.git("rev-parse", "HEAD");
  repo.commit({ "greeting.txt": "intended\n" });
  await repo.vise("record --i-reviewed-the-diff");
  repo.commit({ "parting.txt": "broken\n" });
  expect(await step(repo, "gate", base)).toMatchObject({ exit: 2, stdout: expect.stringContaining("@against, part") });
  await step(repo, "report", base);
  expect(repo.home.read("summary")).toMatch(/`behavior`.*\+ broken.*`recorded: .*- hello\n\+ intended/s);
});

test("fuzz.yml fails with a mark on the causing line, until a trailer accepts it", async () => {
  const repo = project({
    "package.json": '{ "name": "a", "main": "a.js" }',
    "a.js": '// A unit.\nexports.unit = () => "usd";\n',
  });
  const base = repo.git("rev-parse", "HEAD");
  repo.commit({ "a.js": '// A unit.\nexports.unit = () => "USD";\n' });
  const { exit, stderr } = await step(repo, "fuzz", base, "fuzz");
  const [, trailer] = /^::error file=a\.js,line=2,.*"(Vise-Accept: \w+)"/m.exec(stderr);
  expect([exit, repo.home.read("summary")]).toEqual([
    1,
    expect.stringMatching(/### `a\.js:2`.*- "usd"\n\+ "USD".*--save/s),
  ]);
  repo.git("commit", "--quiet", "--amend", "--message", `Capitals\n\n${trailer}`);
  expect(await step(repo, "fuzz", base, "fuzz")).toMatchObject({ exit: 0 });
});

const FIRST_ON_NODE_24 = { checkout: 5, "setup-node": 5, "upload-artifact": 6, "download-artifact": 7 };

test.each(["gate.yml", "fuzz.yml", "shards.yml"])("%s uses no action that runs on Node 20", (name) => {
  const actions = Object.values(workflow(name).jobs).flatMap(({ steps }) => steps.flatMap(({ uses }) => uses ?? []));
  expect(actions).not.toEqual([]);
  for (const uses of actions) {
    const [, action, major] = uses.split(/\/|@v/);
    expect(Number(major), uses).toBeGreaterThanOrEqual(FIRST_ON_NODE_24[action]);
  }
});
