import { expect, test } from "vitest";
import { findProject } from "../../src/git/project.js";
import { project } from "../support/index.js";

test("a project is found in a folder whose name holds a line break", async () => {
  const repo = project({ "app/vise.toml": "", "app/src/a.js": "" }, "two\nlines");
  repo.git("worktree", "add", "--quiet", "../linked");
  const shared = { prefix: "app/", excludeFile: repo.path(".git/info/exclude"), head: repo.git("rev-parse", "HEAD") };

  expect(await findProject("gate", repo.path("app/src"))).toEqual({
    ...shared,
    top: repo.root,
    root: repo.path("app"),
  });
  expect(await findProject("gate", repo.path("../linked/app"))).toMatchObject(shared);
});

test("git's own folder is no project", async () => {
  await expect(findProject("gate", project().path(".git"))).rejects.toThrow("is not in a git work tree");
});
