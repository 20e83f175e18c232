import { expect, test } from "vitest";
import { editedSinceBaseline } from "../../src/git/baseline-commit.js";
import { askGit } from "../../src/git/git.js";
import { readObjects } from "../../src/git/objects.js";
import { hasObject, isShallow } from "../../src/git/refs.js";
import { project } from "../support/index.js";

test("an object that git cannot read is not a file that the commit lacks", async () => {
  const repo = project({ "app/vise.lock": "1", "app/blobs/a": "2" });
  const read = (path: string) => readObjects(repo.path("app"), [`HEAD:./${path}`]);
  for (const path of ["vise.lock", "blobs/a"]) {
    repo.remove(`.git/objects/${repo.git("rev-parse", `HEAD:app/${path}`).replace(/^../, "$&/")}`);
    await expect(read(path)).rejects.toMatchObject({ failure: { cause: `git cannot read ${path} in HEAD` } });
  }
  expect(await read("blobs/b")).toEqual(new Map());
});

test.each([
  ["isShallow", (root) => isShallow(root), false],
  ["hasObject", (root) => hasObject(root, "refs/heads/absent"), false],
  ["hasObject", (root) => hasObject(root, "HEAD:./.gitignore"), true],
  ["editedSinceBaseline", (root) => editedSinceBaseline({ root, head: "HEAD" }), []],
  ["askGit", (root) => askGit(root, "config", "--get", "no.such"), undefined],
])("%s gives no answer where git fails", async (_, ask, answer) => {
  const repo = project();
  expect(await ask(repo.root)).toEqual(answer);
  repo.write({ ".git/config": "[broken" });
  await expect(ask(repo.root)).rejects.toMatchObject({ key: "@git" });
});
