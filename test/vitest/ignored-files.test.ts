import { expect, test } from "vitest";
import { expectOutcome, freeze, IGNORE_LINES } from "../support/index.js";
import { expectVerdict, testFile, vitestProject } from "../support/vitest.js";

const FILES = {
  ".gitignore": `${IGNORE_LINES}node_modules/\n.claude/worktrees/\nout/\n*.log\n`,
  "cases/a.txt": "a\n",
  "cases/b.log": "b\n",
  "a.test.js": testFile('probe.files("case", "cases/*", { deps: ["cases"] }, ({ text }) => text);'),
};

test("a nested worktree and ignored files add no probes, for the CLI or the reporter", async () => {
  const repo = vitestProject(FILES);
  repo.git("worktree", "add", "--quiet", ".claude/worktrees/task");
  repo.write({ "out/copy.test.js": FILES["a.test.js"] });
  await freeze(repo);
  expect(Object.keys(repo.lockfile().probes)).toEqual(["a.test.js > case > cases/a.txt"]);
  expect(repo.read("vise.lock")).not.toContain("b.log");
  expectOutcome(await repo.json("gate"), "green");
  expectVerdict(await repo.vitest("run --reporter=vise"), 1, "GATE GREEN — 1/1");
  repo.remove("out");
  expectVerdict(await repo.vitest("run --reporter=vise"), 0, /^GATE GREEN/);
});

test("probe.files refuses 1,200 cases that each depend on them all", async () => {
  const cases = Object.fromEntries(Array.from({ length: 1200 }, (_, at) => [`cases/${at}.txt`, ""]));
  const { output } = await vitestProject({ ...FILES, ...cases }).vise("record");
  expect(output).toMatch(/1201 cases of "case" with 1201 deps.*only the files that every case reads/s);
});

test("test files and cases that setup generates are judged", async () => {
  const run = "mkdir -p out && cp a.test.js out/ && echo made > cases/made.log";
  const toml = `[vise]\nversion = 1\n[vitest]\n[setup]\nrun = "${run}"\n`;
  const repo = await freeze(vitestProject({ ...FILES, "vise.toml": toml }));
  expect(Object.keys(repo.lockfile().probes)).toEqual(
    ["a.test.js", "out/a.test.js"].flatMap((file) => [
      `${file} > case > cases/a.txt`,
      `${file} > case > cases/made.log`,
    ]),
  );
  expectOutcome(await repo.json("gate"), "green");
});
