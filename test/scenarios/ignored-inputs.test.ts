import { expect, test } from "vitest";
import { Inputs } from "../../src/manifest/inputs.js";
import { expectOutcome, freeze, IGNORE_LINES, manifest, project, recorded } from "../support/index.js";

const FILES = { ".gitignore": `${IGNORE_LINES}out/\n*.log\n*.gen\ntrees/\n`, "cases/a.txt": "a\n" };
const SHOW = { show: { run: 'cat "$VISE_CASE"', each: "cases/*", deps: ["cases"] } };

test("a pattern leaves out what git ignores, unless it is aimed at it", () => {
  const repo = project(FILES);
  repo.git("worktree", "add", "--quiet", "trees/task");
  repo.write({ "cases/forced.log": "" });
  repo.git("add", "--force", "cases/forced.log");
  repo.write({ "cases/new.txt": "", "cases/b.log": "", "out/x.gen": "", "trees/task/out/x.gen": "" });
  const inputs = new Inputs(repo.root, new Set());
  const expected = {
    "cases/*": ["cases/a.txt", "cases/forced.log", "cases/new.txt"],
    cases: ["cases/a.txt", "cases/forced.log", "cases/new.txt"],
    "**/*.txt": ["cases/a.txt", "cases/new.txt"],
    "cases/b.log": ["cases/b.log"],
    out: ["out/x.gen"],
    "**/*.gen": ["out/x.gen"],
    "trees/task/cases": ["trees/task/cases/a.txt"],
  };
  for (const [pattern, files] of Object.entries(expected)) expect(inputs.matching(pattern), pattern).toEqual(files);
  // The baselines of rules 1 list ignored files.
  expect(inputs.matching("cases", new Set(["cases/b.log"]))).toContain("cases/b.log");
  expect(inputs.cases("cases/*", (path) => path === "cases/b.log")).toContain("cases/b.log");
});

test("a submodule's own rules say which of its files count", () => {
  const repo = project(FILES);
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", project(FILES).root, "suite");
  repo.write({ "suite/cases/b.log": "" });
  expect(new Inputs(repo.root, new Set()).matching("**/cases/*")).toEqual(["cases/a.txt", "suite/cases/a.txt"]);
});

test("an ignored file is no case, dependency or protected file, so a clone is green", async () => {
  const toml = manifest(SHOW).replace("[vise]\n", '[vise]\nprotect = ["cases"]\n');
  const repo = await freeze(project({ ...FILES, "vise.toml": toml, "cases/b.log": "b\n" }));
  expect(Object.keys(repo.lockfile().protected)).toEqual(["cases/a.txt"]);
  expect(repo.read("vise.lock")).not.toContain("b.log");
  repo.write({ "cases/c.log": "c\n" });
  expectOutcome(await repo.json("gate"), "green");
  expectOutcome(await repo.clone().json("gate"), "green");
});

test("cases that setup generates count, also among tracked and stray files", async () => {
  const toml = manifest(SHOW, { setup: { run: "echo made > cases/made.gen" } });
  const repo = await freeze(project({ ...FILES, "vise.toml": toml, "cases/b.log": "b\n" }));
  expect(Object.keys(repo.lockfile().probes)).toEqual(["show:cases/a.txt", "show:cases/made.gen"]);
  expectOutcome(await repo.clone().json("gate"), "green");
});

test("git lists the files only when a pattern matches one that is not recorded", async () => {
  const repo = await recorded({ ...FILES, "vise.toml": manifest(SHOW) });
  const listings = async () => {
    repo.home.write({ trace: "" });
    expectOutcome(await repo.json("gate", { env: { GIT_TRACE: repo.home.path("trace") } }), "green");
    return repo.home.lines("trace").filter((line) => line.includes("--cached --others")).length;
  };
  expect(await listings()).toBe(0);
  repo.write({ "cases/b.log": "" });
  expect(await listings()).toBeGreaterThan(0);
});
