import { expect, test } from "vitest";
import { blobPath, expectOutcome, explanation, manifest, project, recorded } from "../support/index.js";

const CASES = {
  "vise.toml": manifest({ cat: { run: 'sh show.sh < "$VISE_CASE"', each: "cases/*" } }),
  "show.sh": "cat\n",
  "cases/a": "one\n",
  "cases/m": "two\n",
};

async function recordChange(repo, files) {
  repo.commit(files);
  expect((await repo.json("record --i-reviewed-the-diff")).exit).toBe(0);
  repo.commit();
}

/** Leaves the repository on the branch `ours`. */
async function branches(files, theirs, ours) {
  const repo = await recorded(files);
  repo.git("branch", "ours");
  repo.git("checkout", "-qb", "theirs");
  await recordChange(repo, theirs(repo));
  repo.git("checkout", "-q", "ours");
  await recordChange(repo, ours(repo));
  return repo;
}

const addProbe = (id) => (repo) => ({
  "vise.toml": `${repo.read("vise.toml")}\n[[probe]]\nid = "${id}"\nrun = "echo ${id}"\n`,
});

test.for(["merge theirs", "rebase theirs", "cherry-pick theirs~ theirs", "merge --squash theirs"])(
  "two branches add probes side by side: git %s",
  async (command) => {
    const repo = await branches(CASES, addProbe("x1"), addProbe("x2"));
    let stop = await repo.shell(`git ${command}`);
    expect(stop.exit).toBe(1);
    expect(explanation(await repo.json("gate"))).toContain("`vise merge`");
    const goOn = /^merge/.test(command) ? "git commit -qm Merge" : `git ${command.split(" ")[0]} --continue`;
    while (stop.exit === 1 && /CONFLICT/.test(stop.stdout)) {
      expect(await repo.json("merge")).toMatchObject({ exit: 0, disputed: [], unresolved: [] });
      stop = await repo.shell(`git add vise.lock .vise vise.toml && GIT_EDITOR=true ${goOn}`);
    }
    expect([stop.exit, repo.git("status", "--porcelain")]).toEqual([0, ""]);
    expect(await repo.json("gate")).toMatchObject({ exit: 0, counts: { pass: 4 } });
  },
);

test("one branch adds a case whose blob the other prunes", async () => {
  const repo = await branches(
    CASES,
    () => ({ "cases/z": "one\n" }),
    () => ({ "cases/a": "uno\n" }),
  );
  repo.git("merge", "-q", "--no-edit", "theirs");
  expect(explanation(await repo.json("gate"))).toMatch(/damaged blob.*`vise merge`/s);
  // Later commits are no obstacle.
  repo.commit({ "notes.txt": "later\n" });
  expect((await repo.vise("merge")).stdout).toContain("MERGE — brought back 1 blob\n");
  expect(repo.read(blobPath("one\n"))).toBe("one\n");
  expectOutcome(await repo.json("gate"), "green");
});

test("a result that both sides changed is not green until it is reviewed, even where the code gives the older one", async () => {
  const files = { "vise.toml": manifest({ say: "cat word", other: "echo other" }), word: "old\n" };
  const repo = await branches(
    files,
    () => ({ word: "theirs\n" }),
    () => ({ word: "ours\n" }),
  );
  await repo.shell("git merge theirs");
  expect(await repo.json("merge")).toMatchObject({
    exit: 2,
    disputed: ["say"],
    next: { action: "human", detail: expect.stringContaining("unmerged (word)") },
  });
  repo.commit({ word: "old\n" });
  expect(explanation(await repo.json("gate"))).toContain("both sides of a merge changed it");
  repo.write({ word: "both\n" });
  expect((await repo.vise("record --preview --allow-dirty")).stdout).toMatch(
    /both sides of a merge changed it.*\n.*\n- old\n\+ both/,
  );
  await repo.vise("record --i-reviewed-the-diff --allow-dirty");
  repo.git("commit", "-qa", "--amend", "--no-edit");
  const before = repo.baseline();
  expect(await repo.json("merge")).toMatchObject({ exit: 0, joined: [] });
  expect(repo.baseline()).toEqual(before);
});

test("calls are joined one by one, in the file and in the baseline", async () => {
  const calls = (...more) => ({
    "api.calls.js": ['import { twice } from "./lib.mjs";', "twice(1);", ...more, ""].join("\n"),
  });
  const files = {
    "vise.toml": manifest({ api: { calls: "api.calls.js" } }),
    "lib.mjs": "export const twice = (n) => 2 * n;\n",
    ...calls(),
  };
  const repo = await branches(
    files,
    () => calls("twice(3);"),
    () => calls("twice(2);"),
  );
  await repo.shell("git merge theirs");
  expect(await repo.json("merge")).toMatchObject({ exit: 0, joined: ["vise.lock", "api.calls.js"] });
  expect(repo.read("api.calls.js")).toBe(calls("twice(2);", "twice(3);")["api.calls.js"]);
  repo.commit();
  expect(await repo.json("gate")).toMatchObject({ exit: 0, counts: { pass: 3 } });
});

test("a helper that both sides changed is named, and its file is left as git left it", async () => {
  const withSize = (size) => ({ "api.calls.js": `const size = ${size};\nString(size);\n` });
  const files = { "vise.toml": manifest({ api: { calls: "api.calls.js" } }), ...withSize(1) };
  const repo = await branches(
    files,
    () => withSize(3),
    () => withSize(2),
  );
  await repo.shell("git merge theirs");
  const conflicted = repo.read("api.calls.js");
  expect(await repo.json("merge")).toMatchObject({
    exit: 2,
    unresolved: ["api.calls.js"],
    next: { detail: expect.stringContaining("in api.calls.js (both sides changed the helper `size`) by hand") },
  });
  expect(repo.read("api.calls.js")).toBe(conflicted);
});

test("a blob that no commit has is named, and nothing is written", async () => {
  const repo = await recorded(CASES);
  repo.write({ "cases/n": "never committed\n" });
  await repo.vise("record --new");
  repo.remove(blobPath("never committed\n"));
  const before = repo.baseline();
  expect(explanation(await repo.json("merge"))).toMatch(/no commit of this clone has .*record --preview/s);
  expect(repo.baseline()).toEqual(before);
});

test("a project in a folder of its repository gets its blob back too", async () => {
  const repo = project(Object.fromEntries(Object.entries(CASES).map(([path, text]) => [`app/${path}`, text])));
  await repo.vise("-C app record");
  repo.commit();
  repo.write({ [`app/${blobPath("one\n")}`]: "altered\n" });
  repo.commit();
  expect(await repo.json("-C app merge")).toMatchObject({ exit: 0, restored: 1 });
  expectOutcome(await repo.json("-C app gate"), "green");
});

test("a changed result follows the folder that the other side moved", async () => {
  const move = (repo) => {
    repo.git("mv", "cases", "inputs");
    return { "vise.toml": repo.read("vise.toml").replace("cases/", "inputs/") };
  };
  const repo = await branches(CASES, move, () => ({ "show.sh": "sed s/two/zwei/\n" }));
  await repo.shell("git merge theirs");
  expect(await repo.json("merge")).toMatchObject({ exit: 0, disputed: [] });
  repo.commit();
  expect(await repo.json("gate")).toMatchObject({ exit: 0, counts: { pass: 2 } });
});
