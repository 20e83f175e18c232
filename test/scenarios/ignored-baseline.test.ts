import { expect, test } from "vitest";
import { expectOutcome, GREETER, IGNORE_LINES, type Project, project, recorded } from "../support/index.js";

const ignoring = (rule: string) => (repo: Project) => repo.write({ ".gitignore": `${IGNORE_LINES}${rule}\n` });

test.each([
  [".* in .gitignore", ignoring(".*"), /\.vise\/blobs.*"\.\*" at \.gitignore:4/],
  ["*.lock in .gitignore", ignoring("*.lock"), /vise\.lock.*"\*\.lock" at \.gitignore:4/],
  ["a rule after the exceptions", ignoring("!/.vise/\n!/.vise/blobs/\n!/.vise/blobs/*\n.vise/*"), /\.gitignore:7/],
  ["info/exclude", (repo: Project) => repo.write({ ".git/info/exclude": "blobs/\n" }), /blobs.*info\/exclude:1/],
  ["a global file", (repo: Project) => repo.home.write({ ".config/git/ignore": ".*\n" }), /blobs.*git\/ignore:1/],
])("under %s, record and status name the rule, and init lets the baseline through", async (_, ignore, warning) => {
  const repo = project(GREETER);
  ignore(repo);
  repo.commit();
  expect((await repo.vise("status")).stdout).toMatch(warning);
  expect((await repo.vise("record")).stdout).toMatch(warning);
  expect((await repo.json("status")).lock.ignored).toMatch(warning);

  expect((await repo.json("init")).created).toContain(".gitignore");
  expect((await repo.json("init")).created).toEqual([]);
  expect((await repo.json("status")).lock).not.toHaveProperty("ignored");
  repo.commit();
  expect(repo.git("ls-files", ".vise")).toMatch(/^\.vise\/\.gitattributes(\n\.vise\/blobs\/\w+)+$/);
  expectOutcome(await repo.clone().json("gate"), "green");
});

test("init overrides a parent folder's rule, and has its own .gitignore committed", async () => {
  const repo = project({ "app/vise.toml": GREETER["vise.toml"], "app/greeting.txt": "hello\n" });
  repo.commit({ ".gitignore": ".*\n*.lock\n" });
  const inApp = { cwd: "app" };
  expect((await repo.json("status", inApp)).lock.ignored).toMatch(/vise\.lock.*blobs.* at \.gitignore:2/);
  await repo.json("init", inApp);
  repo.commit();
  expect(await repo.json("record", inApp)).not.toHaveProperty("notes");
  repo.commit();
  const clone = repo.clone();
  expectOutcome(await clone.json("gate", inApp), "green");
  expect(clone.git("status", "--porcelain")).toBe("");
});

test("init names a rule that it cannot override, and does not try again", async () => {
  const repo = project({ ...GREETER, ".vise/.gitignore": "*\n" });
  expect((await repo.json("init")).next.detail).toMatch(/\.vise\/\.gitignore:1.*change that rule/);
  expect((await repo.json("init")).created).toEqual([]);
});

test("a rule cannot hide a tracked lockfile, but it would hide the next blobs", async () => {
  const repo = await recorded(GREETER);
  ignoring("*.lock")(repo);
  expect((await repo.json("status")).lock).not.toHaveProperty("ignored");
  ignoring(".*")(repo);
  expect((await repo.json("status")).lock.ignored).toMatch(/^git ignores \.vise\/blobs \(/);
});
