import { chmodSync, lstatSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { beforeEach, expect, test, vi } from "vitest";
import { LinkedCheckout } from "../../src/git/checkouts/linked.js";
import { StandaloneCheckout } from "../../src/git/checkouts/standalone.js";
import { git } from "../../src/git/git.js";
import { TreeGuard } from "../../src/git/guard.js";
import { findProject } from "../../src/git/project.js";
import { takeSnapshot } from "../../src/git/snapshot.js";
import { installSteps } from "../../src/languages/javascript/packages/install.js";
import { Folder, Project, project, temporaryFolder } from "../support/index.js";

// git is called from this process, and the machine's settings must not count.
beforeEach(() => {
  vi.stubEnv("GIT_CONFIG_GLOBAL", "/dev/null");
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
});

const newFolder = () => temporaryFolder().path("checkout");
const found = (folder) => findProject("test", folder);
const ofCommit = async ({ root }, commit = "HEAD") =>
  StandaloneCheckout.ofCommit(await found(root), commit, newFolder());
const ofWorkingTree = async ({ root }) => StandaloneCheckout.ofWorkingTree(await found(root), newFolder());
const filesIn = ({ top }) => new Folder(top);
const statusOf = (folder) => git(folder, "status", "--porcelain=v2", "--untracked-files=all");
const submodule = (repo, ...args) => repo.git("-c", "protocol.file.allow=always", "submodule", "--quiet", ...args);

/** Changes with any write, even one that is undone. */
const stampsOfGit = (repo) =>
  ["", ...readdirSync(repo.path(".git"), { recursive: true })].map(
    (name) => `${name} ${lstatSync(repo.path(`.git/${name}`)).ctimeMs}`,
  );

function withHooks(repo) {
  const hook = `#!/bin/sh\necho "$0" >> ${repo.home.path("hooks.log")}\n`;
  const names = ["post-checkout", "post-index-change", "reference-transaction", "fsmonitor"];
  repo.write(Object.fromEntries(names.map((name) => [`.git/hooks/${name}`, hook])));
  repo.git("config", "core.hooksPath", repo.path(".git/hooks"));
  repo.git("config", "core.fsmonitor", repo.path(".git/hooks/fsmonitor"));
}

test("a checkout of a commit is a guarded project, and its source's .git is only read", async () => {
  const repo = project({ "app/vise.toml": "", "app/a": "old", "app/run": "#!/bin/sh\n" });
  const old = repo.git("rev-parse", "HEAD");
  repo.git("tag", "v1");
  repo.commit({ "app/a": "new", later: "" });
  repo.write({ "app/a": "edited", untracked: "", ".git/info/exclude": "*.private\n" });
  withHooks(repo);
  const before = stampsOfGit(repo);

  const checkout = await ofCommit({ root: repo.path("app") }, "v1");
  const files = filesIn(checkout);
  expect(files.list()).toEqual([".git", ".gitignore", "app"]);
  expect(files.read("app/a")).toBe("old");
  expect(await statusOf(checkout.top)).toBe("");
  expect(await git(checkout.top, "describe", "--tags")).toBe("v1\n");
  const inside = await found(checkout.root);
  expect(inside).toMatchObject({ top: checkout.top, root: files.path("app"), prefix: "app/", head: old });

  const guard = new TreeGuard(inside, new Set(), () => false, await takeSnapshot(inside));
  files.write({ "app/a": "written", "app/stray": "", "app/key.private": "" });
  expect(await guard.look()).toEqual(["a", "stray"]);

  await checkout.remove();
  expect(files.list("..")).toEqual([]);
  expect(stampsOfGit(repo)).toEqual(before);
  expect(repo.home.lines("hooks.log")).toEqual([]);
});

test("a checkout of the working tree has its bytes, modes, links and status", async () => {
  const names = ["edited", "staged", "deleted", "unstaged", "mode", "hidden", "now-folder", "now-link/a", "ü \n*"];
  const repo = project({ ...Object.fromEntries(names.map((name) => [name, name])), ".gitattributes": "crlf text\n" });
  const outside = temporaryFolder();
  outside.write({ a: "outside" });
  repo.write({ staged: "in the index", "out/forced": "" });
  repo.git("add", "--force", "staged", "out/forced");
  repo.git("rm", "--quiet", "--cached", "unstaged");
  for (const name of ["deleted", "now-folder", "now-link"]) repo.remove(name);
  symlinkSync(outside.root, repo.path("now-link"));
  symlinkSync("../nowhere", repo.path("dangling"));
  chmodSync(repo.path("mode"), 0o750);
  repo.write({ edited: "2", staged: "on disk", hidden: "2", crlf: "a\r\n", "now-folder/b": "", "out/ignored": "" });
  const status = await statusOf(repo.root);
  repo.git("update-index", "--assume-unchanged", "hidden");
  repo.write({ "node_modules/x/index.js": "" });
  withHooks(repo);
  const before = stampsOfGit(repo);

  const checkout = await ofWorkingTree(repo);
  const files = filesIn(checkout);
  const copied = [...names, "crlf", "out/forced"];
  expect(files.snapshot(...copied)).toEqual(repo.snapshot(...copied));
  expect(["out/ignored", "node_modules"].filter((name) => files.exists(name))).toEqual([]);
  expect(lstatSync(files.path("mode")).mode & 0o777).toBe(0o750);
  expect(["dangling", "now-link"].map((name) => readlinkSync(files.path(name)))).toEqual(["../nowhere", outside.root]);
  expect(await statusOf(checkout.top)).toBe(status);
  expect(stampsOfGit(repo)).toEqual(before);
  expect(repo.home.lines("hooks.log")).toEqual([]);
});

test("an unresolved merge is copied as it is", async () => {
  const repo = project({ a: "base" });
  const theirs = repo.commit({ a: "theirs" });
  repo.git("reset", "--quiet", "--hard", "HEAD~");
  repo.commit({ a: "ours" });
  expect(() => repo.git("merge", theirs)).toThrow("CONFLICT");
  expect(await statusOf((await ofWorkingTree(repo)).top)).toBe(await statusOf(repo.root));
});

test.each([
  ["a shallow clone", (repo) => repo.clone("--depth=2").root],
  ["a partial clone", (repo) => repo.clone("--filter=blob:none").root],
  [
    "a linked worktree",
    (repo, folder = newFolder()) => {
      repo.git("worktree", "add", "--quiet", "--detach", folder);
      return folder;
    },
  ],
])("both kinds can be made from %s", async (_, rootOf) => {
  const repo = project();
  repo.git("config", "uploadpack.allowFilter", "true");
  for (const a of ["1", "2"]) repo.commit({ a });
  const root = rootOf(repo);
  const [old, current] = [await ofCommit({ root }, "HEAD~"), await ofWorkingTree({ root })];
  expect([filesIn(old).read("a"), filesIn(current).read("a")]).toEqual(["1", "2"]);
  expect(await git(current.top, "log", "--format=%H")).toBe(await git(root, "log", "--format=%H"));
});

test("the source's hash function and filters apply", async () => {
  const repo = new Project();
  repo.git("init", "--quiet", "--object-format=sha256");
  repo.git("config", "filter.up.per.smudge", String.raw`tr "a-z" '\101-\132' # upper case`);
  repo.commit({ ".gitattributes": "a filter=up.per\n", a: "text" });
  expect(filesIn(await ofCommit(repo)).read("a")).toBe("TEXT");
});

test("submodules come from the source, and only a missing one is left to the install", async () => {
  const library = project({ a: "pinned" });
  const repo = project();
  submodule(repo, "add", library.root, "lib");
  repo.commit();
  repo.write({ "lib/a": "edited", "lib/b": "", "nested/c": "c" });
  repo.git("init", "--quiet", "nested");

  const [committed, current] = [await ofCommit(repo), await ofWorkingTree(repo)];
  expect(filesIn(committed).read("lib/a")).toBe("pinned");
  expect(await git(committed.top, "ls-files", "--recurse-submodules")).toContain("lib/a\n");
  expect(filesIn(current).snapshot("lib/a", "lib/b", "nested/c")).toEqual(repo.snapshot("lib/a", "lib/b", "nested/c"));
  expect(await current.editedRepositories()).toEqual(["lib", "nested/"]);
  expect([committed, current].flatMap(installSteps)).toEqual([]);

  const bare = await ofCommit(repo.clone());
  expect(filesIn(bare).list("lib")).toEqual([]);
  expect(installSteps(bare)).toEqual([{ run: "git submodule update --init --recursive", cwd: bare.top }]);
});

test("one that cannot be made leaves nothing, and never takes a folder that exists", async () => {
  const repo = project({ a: "1" });
  const source = await found(repo.root);
  const place = temporaryFolder();
  place.write({ "taken/mine": "" });
  await expect(StandaloneCheckout.ofWorkingTree(source, place.path("taken"))).rejects.toThrow("EEXIST");
  await expect(StandaloneCheckout.ofWorkingTree(source, repo.path("out/x"))).rejects.toThrow("inside the repository");
  repo.remove(`.git/objects/${repo.git("rev-parse", "HEAD:a").replace(/^../, "$&/")}`);
  await expect(StandaloneCheckout.ofCommit(source, "HEAD", place.path("new"))).rejects.toThrow("git read-tree failed");
  expect([place.list(), place.list("taken")]).toEqual([["taken"], ["mine"]]);
});

test("a linked checkout commits to its branch, and a standalone one of that commit holds no more", async () => {
  const repo = project({ a: "1", b: "1" });
  repo.git("config", "user.name", "Test");
  repo.git("config", "user.email", "test@example.invalid");
  const fork = repo.git("rev-parse", "HEAD");
  withHooks(repo);
  const linked = new LinkedCheckout(newFolder(), { repository: repo.root, prefix: "", fork, branch: "work" });
  await linked.create();
  const files = filesIn(linked);
  files.write({ a: "2", b: "2", c: "", d: "", "out/built": "" });
  expect(await linked.changed(fork, await linked.tree())).toEqual(["a", "b", "c", "d"]);
  expect(await linked.ignored()).toEqual(["out/"]);
  await linked.restore(fork, ["b", "d"]);
  const commit = await linked.commit(await linked.tree(), "Work\n");

  const fresh = filesIn(await StandaloneCheckout.ofCommit(linked, commit, newFolder()));
  expect(fresh.snapshot("a", "b", "c", "d", "out")).toEqual({ a: "2", b: "1", c: "" });
  await linked.remove();
  expect(files.list("..")).toEqual([]);
  expect(repo.home.lines("hooks.log")).toEqual([]);
  expect(repo.git("rev-parse", "work")).toBe(commit);
  expect(repo.git("worktree", "list")).not.toContain(linked.top);
});

test.each([
  [{}, []],
  [{ "app/package.json": "{}" }, [["app", "npm install --no-package-lock"]]],
  [{ "app/package.json": "{}", "app/package-lock.json": "{}" }, [["app", "npm ci"]]],
  [{ "app/package.json": "{}", "package.json": "{}", "pnpm-lock.yaml": "" }, [["", "pnpm install --frozen-lockfile"]]],
  [{ "package.json": '{"workspaces": ["app"], "packageManager": "yarn@4.0.0"}' }, [["", "yarn install"]]],
])("the install of a project in app/ with %j", (files, steps) => {
  const folder = temporaryFolder();
  folder.write(files);
  expect(installSteps({ top: folder.root, root: folder.path("app"), lacksSubmodules: false })).toEqual(
    steps.map(([cwd, run]) => ({ cwd: folder.path(cwd), run: expect.stringContaining(run) })),
  );
});
