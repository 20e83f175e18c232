import { expect, test } from "vitest";
import { git, gitBytes, tryGit } from "../../src/git/git.js";
import { project } from "../support/index.js";

test("git takes input, settings and an index of its own, and gives bytes as they are", async () => {
  const bytes = Buffer.from([0xff, 0, 0xfe, 10]);
  const repo = project({ binary: bytes });
  const cwd = repo.root;
  expect(await gitBytes(cwd, "cat-file", "blob", "HEAD:binary")).toEqual(bytes);
  expect(await git({ cwd, input: "é  \n" }, "stripspace")).toBe("é\n");
  expect(await git({ cwd, config: { "a.b": "c d" } }, "config", "a.b")).toBe("c d\n");

  const own = { cwd, index: repo.home.path("index") };
  await git(own, "add", "binary");
  expect([await git(own, "ls-files"), await git(cwd, "ls-files")]).toEqual(["binary\n", ".gitignore\nbinary\n"]);
});

test("a failure names the command, also where git ends before it has read its input", async () => {
  const { root: cwd } = project();
  const options = { cwd, input: "x".repeat(2_000_000), config: { "a.b": "c" } };
  expect(await tryGit(options, "cat-file", "blob", "missing")).toMatchObject({ exit: 128, stdout: "" });
  await expect(git(options, "cat-file", "blob", "missing")).rejects.toThrow(/^git cat-file failed: fatal: .*missing/);
});

test("a missing git is told from a missing folder", async () => {
  const repo = project();
  await expect(git({ cwd: repo.root, env: { PATH: repo.root } }, "status")).rejects.toThrow("git is not on PATH");
  await expect(git(repo.path("gone"), "status")).rejects.toThrow("which is gone");
});
