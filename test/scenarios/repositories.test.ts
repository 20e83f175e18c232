import { describe, expect, test } from "vitest";
import {
  blobPath,
  expectOutcome,
  explanation,
  freeze,
  GREETER,
  IGNORE_LINES,
  manifest,
  Project,
  pathWith,
  project,
  recorded,
} from "../support/index.js";

test("the root is the nearest folder with a manifest, from the current folder or -C", async () => {
  const repo = project({
    "vise.toml": manifest({ outer: "true" }),
    "app/vise.toml": GREETER["vise.toml"],
    "app/greeting.txt": "hello\n",
    "app/.gitignore": IGNORE_LINES,
    "app/src/code": "",
  });
  await freeze(repo, { cwd: "app/src" });
  expect([repo.exists("app/vise.lock"), repo.exists("vise.lock")]).toEqual([true, false]);
  expect(repo.read(`app/${blobPath("hello\n")}`)).toBe("hello\n");

  const fromInside = await repo.json("gate", { cwd: "app/src" });
  expectOutcome(fromInside, "green");
  expect(await repo.json("-C app gate")).toEqual(fromInside);
  expectOutcome(await repo.json("gate"), "record_first");
});

test("the search stops at git's top level", async () => {
  const outer = project({ ...GREETER, "out/inner/file": "" });
  outer.git("init", "--quiet", "out/inner");
  expect((await outer.json("status", { cwd: "out/inner" })).state).toBe("not-initialized");
});

test("linked worktrees, shallow clones and submodules gate like the original", async () => {
  const repo = await recorded(GREETER);
  const { lock } = await repo.json("gate");
  repo.git("worktree", "add", "../linked");
  const parent = project();
  parent.git("-c", "protocol.file.allow=always", "submodule", "add", repo.root, "module");

  expect(await repo.json("gate", { cwd: "../linked" })).toMatchObject({ exit: 0, lock });
  expect(await repo.clone("--depth=1").json("gate")).toMatchObject({ exit: 0, lock });
  expect(await parent.json("gate", { cwd: "module" })).toMatchObject({ exit: 0, lock });
});

test("paths with spaces, quotes and accents work", async () => {
  const input = 'données/it\'s "in".txt';
  const output = 'out/l\'été "final".txt';
  const copy = {
    run: 'mkdir -p out; cat "$IN" code > "$OUT"',
    env: { IN: input, OUT: output },
    deps: [input],
    files: [output],
  };
  const repo = await recorded(
    { "vise.toml": manifest({ copy }), [input]: "é\n", code: "" },
    'José\'s "new" $project [1]',
  );
  expectOutcome(await repo.json("gate"), "green");

  repo.write({ code: "changed\n" });
  const reply = await repo.json("verify");
  expectOutcome(reply, "behavior", ["copy"]);
  expect(reply.failures.copy.diff).toContain(output);
});

describe("a place where vise cannot work is exit 2, with the cause and the remedy", () => {
  test("outside a repository", async () => {
    const folder = new Project();
    folder.write(GREETER);
    for (const command of ["init", "record", "gate"]) {
      const reply = await folder.json(command);
      expect(reply.exit).toBe(2);
      expect(explanation(reply)).toContain("git init");
    }
    expect(folder.list()).toEqual(["greeting.txt", "vise.toml"]);
  });

  test("a repository with no commit", async () => {
    const repo = new Project();
    repo.git("init", "--quiet");
    repo.write(GREETER);
    const reply = await repo.json("record --allow-dirty");
    expect(reply.exit).toBe(2);
    expect(reply.next.detail).toMatch(/commit/i);
    expect(repo.baseline()).toEqual({});
  });

  test("git is not installed", async () => {
    const reply = await project(GREETER).json("gate", { env: { PATH: pathWith("sh") } });
    expectOutcome(reply, "human");
    expect(explanation(reply)).toMatch(/install git|git .*(installed|PATH)/i);
  });

  test("-C names a folder that does not exist", async () => {
    const reply = await project(GREETER).json("-C nowhere gate");
    expectOutcome(reply, "fix_invocation");
    expect(explanation(reply)).toContain("nowhere");
  });

  test("no manifest", async () => {
    const reply = await project().json("record");
    expect(reply.exit).toBe(2);
    expect(explanation(reply)).toContain("vise init");
  });
});
