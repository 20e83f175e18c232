import { describe, expect, test } from "vitest";
import { IGNORE_LINES, manifest } from "../support/index.js";
import { prepared } from "./in-process.js";
import { changesOn, greeter, greeterInSubfolder, REFACTOR, unrecorded } from "./support.js";

const PROJECT = {
  "vise.toml": manifest({ greet: "sh src/greet.sh Ada" }, { vise: { protect: ["**/*.snap"] } }),
  "old.snap": "",
  "notes.txt": "notes\n",
};
const LIMITS = { contract: "test.sh", scope: ["src/**", "test.sh", "vise.*"] };

async function breachAfter(script, { work, run, edit }) {
  edit(script);
  return work.breach(await work.snapshot(), run.ground);
}

test.each([
  [`${REFACTOR}; echo true > test.sh`, "a contract was changed: test.sh"],
  [
    "mkdir -p a/b; touch a/b/c src/é 'ü 文.txt'; git mv notes.txt src/notes.txt",
    "paths out of scope were changed: a/b/c, notes.txt, ü 文.txt",
  ],
  ["mkdir out; touch out/x; git add -f out/x", "paths out of scope were changed: out/x"],
  [
    "touch src/new.snap; echo >> vise.lock; git update-index --assume-unchanged vise.toml; echo >> vise.toml",
    "the operator's files were changed: src/new.snap, vise.lock, vise.toml",
  ],
])("`%s` is a breach, committed or not", async (script, breach) => {
  const worktree = await prepared(await greeter(PROJECT), LIMITS);
  expect(await breachAfter(script, worktree)).toBe(breach);
  expect(await breachAfter("git add -A; git commit -q --allow-empty -m work", worktree)).toBe(breach);
});

test("the journal may only grow", async () => {
  const worktree = await prepared(await greeter(PROJECT), LIMITS);
  expect(await breachAfter(`${REFACTOR}; echo {} >> .vise/journal.jsonl`, worktree)).toBeUndefined();
  for (const script of ["echo [] > .vise/journal.jsonl", "rm .vise/journal.jsonl"]) {
    expect(await breachAfter(script, worktree)).toBe("the operator's files were changed: .vise/journal.jsonl");
  }
});

test("work in a nested repository is a breach", async () => {
  const worktree = await prepared(await unrecorded());
  expect(await breachAfter("git init -q src/inner; touch src/inner/x", worktree)).toContain("nested repository");
});

test("in a subfolder, paths are from the project's root, and the rest of the repository is out of scope", async () => {
  const worktree = await prepared(await greeterInSubfolder(), { scope: "src" }, { cwd: "app" });
  expect(await breachAfter(`${REFACTOR}; touch ../top`, worktree)).toBe("paths out of scope were changed: ../top");
});

test("a subfolder's baseline is guarded from the top level too, with a warning that it is no check", async () => {
  const worktree = await prepared(await greeterInSubfolder());
  expect(await breachAfter("echo >> app/vise.lock", worktree)).toBe("the operator's files were changed: app/vise.lock");
  expect(worktree.run.warnings[0]).toContain("the gate is not a check, although there is app/vise.lock");
});

describe("what is no part of the work", () => {
  test("a link is not committed, whatever git is told", async () => {
    const repo = await unrecorded({ ".gitignore": `${IGNORE_LINES}.env\n`, ".env": "secret" });
    const { work, edit } = await prepared(repo, { link: ".env" });
    for (const script of ["echo > .gitignore", "git checkout .gitignore; git add -f .env"]) {
      edit(script);
      expect(repo.git("ls-tree", "--name-only", await work.snapshot())).not.toContain(".env");
    }
  });

  test("the lockfile that npm adds to a project without one is not out of scope", async () => {
    const repo = await unrecorded({ "package.json": "{}" });
    const worktree = await prepared(repo, { scope: "src" });
    expect(await breachAfter(`${REFACTOR}; echo {} > package-lock.json`, worktree)).toBeUndefined();
    expect(changesOn(repo, await worktree.work.snapshot())).toBe("M\tsrc/greet.sh");
  });

  test("a probe's artifact is not committed", async () => {
    const repo = await unrecorded({ "vise.toml": manifest({ greet: { run: "echo > said", files: ["said"] } }) });
    const { work, edit } = await prepared(repo);
    edit(`${REFACTOR}; echo > said`);
    expect(changesOn(repo, await work.snapshot())).toBe("M\tsrc/greet.sh");
  });
});
