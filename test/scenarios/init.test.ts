import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { expectOutcome, freeze, GREETER, IGNORE_LINES, project } from "../support/index.js";

test("init sets up a repository, and its ignore lines are enough to keep the tree clean", async () => {
  const repo = project();
  repo.remove(".gitignore");
  const reply = await repo.json("init");
  expect(reply).toMatchObject({ cmd: "init", exit: 0, next: { action: "human" } });
  expect(reply.created.toSorted()).toEqual([".gitignore", "AGENTS.md", "vise.toml"]);
  expect(repo.read("vise.toml")).toMatch(/^#/m);
  expect(repo.read("vise.toml")).toMatch(/^jobs = "auto"/m);
  expect(repo.read("AGENTS.md")).toContain("vise gate");
  expect(repo.lines(".gitignore")).toEqual(expect.arrayContaining(IGNORE_LINES.trim().split("\n")));

  repo.commit({ "vise.toml": `${repo.read("vise.toml")}\n[[probe]]\nid = "mine"\nrun = "echo hi"\n` });
  await freeze(repo);
  expectOutcome(await repo.json("gate"), "green");
  expect(repo.git("status", "--porcelain")).toBe("");
  expect(repo.git("ls-files", ".vise")).not.toMatch(/journal|run\.lock|tmp/);
});

test("init takes the package that it is run in for the project, as fuzz does, and says where it wrote", async () => {
  const repo = project({ "apps/web/package.json": '{ "name": "web" }', "apps/web/src/a.js": "", "docs/a.md": "" });
  expect((await repo.vise("-C apps/web/src init")).stdout).toMatch(/^wrote vise.toml, .* in apps\/web$/m);
  expect([repo.exists("apps/web/vise.toml"), repo.exists("vise.toml")]).toEqual([true, false]);
  expect((await repo.vise("-C docs init")).stdout).toMatch(/^wrote vise.toml, .* in the repository's top folder$/m);
});

test("a second init changes nothing", async () => {
  const repo = project();
  await repo.json("init");
  repo.commit();
  expect(await repo.json("init")).toMatchObject({ exit: 0, created: [] });
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("init overwrites nothing, and prints the rules that an AGENTS.md lacks", async () => {
  const mine = { "vise.toml": GREETER["vise.toml"], "AGENTS.md": "Be kind.\n" };
  const repo = project({ ...mine, ".gitignore": ".vise/tmp/\nbuild" });
  const { exit, stdout } = await repo.vise("init");
  expect(exit).toBe(0);
  expect(stdout).toContain("vise gate");
  expect(repo.snapshot("vise.toml", "AGENTS.md")).toEqual(mine);
  const patterns = repo.lines(".gitignore").filter((line) => !line.startsWith("#"));
  expect(patterns).toEqual([".vise/tmp/", "build", ".vise/journal.jsonl", ".vise/run.lock"]);
});

test("init recognizes its ignore lines in a file saved with CRLF", async () => {
  const repo = project({ ".gitignore": IGNORE_LINES.replaceAll("\n", "\r\n") });
  expect((await repo.json("init")).created).not.toContain(".gitignore");
  expect(repo.git("diff", ".gitignore")).toBe("");
});

test("the rules and the skill send an agent to the project's own tests, and earlier rules get only that", async () => {
  const repo = project(GREETER);
  await repo.json("init");
  const ownTests = /Run the project's own tests.*`vise gate` does not run them[^.]*\.\n/;
  const rule = repo.read("AGENTS.md").match(new RegExp(ownTests, "s"))?.[0];
  expect(rule).toBeDefined();
  expect((await repo.json("skills get core")).content).toContain(rule);

  const earlier = readFileSync(new URL("../fixtures/agent-rules/version-0.1.0.txt", import.meta.url), "utf8");
  const findings = async () => (await repo.json("doctor")).findings.filter(({ check }) => check === "agent-contract");
  repo.write({ "AGENTS.md": earlier });
  expect((await repo.json("init")).agent_rules).toBe(rule);
  expect(repo.read("AGENTS.md")).toBe(earlier);
  expect(await findings()).toMatchObject([{ detail: expect.stringContaining("own tests") }]);
  for (const addition of [rule, "Run `npm test` as well.\n"]) {
    repo.write({ "AGENTS.md": earlier + addition });
    expect(await repo.json("init")).not.toHaveProperty("agent_rules");
    expect(await findings()).toEqual([]);
  }
});

test("the rules and the skill have an agent fuzz before it reports, and name the commands that it needs", async () => {
  const repo = project(GREETER);
  await repo.json("init");
  for (const text of [repo.read("AGENTS.md"), (await repo.json("skills get core")).content]) {
    expect(text).toContain("run `vise fuzz` before you report");
    for (const command of ["capture --propose", "show ID", "merge"]) expect(text).toContain(`\`vise ${command}\``);
  }
});
