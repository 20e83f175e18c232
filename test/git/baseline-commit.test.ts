import { expect, test } from "vitest";
import { baselineCommit, editedSinceBaseline } from "../../src/git/baseline-commit.js";
import { findProject } from "../../src/git/project.js";
import { Project, project } from "../support/index.js";

const commitOf = async (repo) => baselineCommit(await findProject("test", repo.root));
const editedIn = async (repo) => editedSinceBaseline(await findProject("test", repo.root));

test("the baseline's commit is the last that changed the lockfile, and HEAD before there is one", async () => {
  const repo = project({ a: "1", b: "1" });
  await expect(commitOf(repo)).rejects.toMatchObject({ key: "vise.lock" });
  repo.write({ "vise.lock": "1" });
  expect(await commitOf(repo)).toBe(repo.git("rev-parse", "HEAD"));

  const recorded = repo.commit();
  repo.commit({ a: "2" });
  repo.write({ b: "2" });
  expect(await commitOf(repo)).toBe(recorded);
  expect(await editedIn(repo)).toEqual(["a", "b"]);

  repo.write({ "vise.lock": "2" });
  expect(await editedIn(repo)).toEqual(["b", "vise.lock"]);
});

test("a shallow clone that hides it is refused, but still tells the edits that it can see", async () => {
  const repo = project();
  repo.commit({ a: "1", b: "1" });
  const recorded = repo.commit({ "vise.lock": "1" });
  repo.commit({ a: "2" });
  repo.commit({ b: "2" });
  const shallow = repo.clone("--depth=2");
  await expect(commitOf(shallow)).rejects.toMatchObject({ failure: { cause: expect.stringContaining("shallow") } });
  expect(await editedIn(shallow)).toEqual(["b"]);

  expect(await commitOf(repo.clone("--depth=4"))).toBe(recorded);
});

test("nothing counts as edited before the first commit", async () => {
  const repo = new Project();
  repo.git("init", "--quiet");
  repo.write({ "vise.lock": "1" });
  expect(await editedIn(repo)).toEqual([]);
});
