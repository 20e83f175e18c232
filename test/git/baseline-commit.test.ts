import { expect, test } from "vitest";
import { editedSinceBaseline } from "../../src/git/baseline-commit.js";
import { findProject } from "../../src/git/project.js";
import { Project, project } from "../support/index.js";

const editedIn = async (repo) => editedSinceBaseline(await findProject("test", repo.root));

test("edits count from the last commit that changed the lockfile, and from HEAD while it is edited itself", async () => {
  const repo = project({ a: "1", b: "1" });
  repo.write({ "vise.lock": "1" });

  repo.commit();
  repo.commit({ a: "2" });
  repo.write({ b: "2" });
  expect(await editedIn(repo)).toEqual(["a", "b"]);

  repo.write({ "vise.lock": "2" });
  expect(await editedIn(repo)).toEqual(["b", "vise.lock"]);
});

test("a shallow clone that hides that commit still tells the edits that it can see", async () => {
  const repo = project();
  repo.commit({ a: "1", b: "1" });
  repo.commit({ "vise.lock": "1" });
  repo.commit({ a: "2" });
  repo.commit({ b: "2" });
  const shallow = repo.clone("--depth=2");
  expect(await editedIn(shallow)).toEqual(["b"]);
});

test("nothing counts as edited before the first commit", async () => {
  const repo = new Project();
  repo.git("init", "--quiet");
  repo.write({ "vise.lock": "1" });
  expect(await editedIn(repo)).toEqual([]);
});
