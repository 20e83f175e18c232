import { expect, test } from "vitest";
import { expectOutcome, explanation, GREETER, recorded } from "../support/index.js";

async function rerecordedOnBranch() {
  const repo = await recorded(GREETER);
  repo.git("switch", "--quiet", "--create", "feature");
  repo.commit({ "greeting.txt": "goodbye\n" });
  expectOutcome(await repo.json("record --i-reviewed-the-diff"), "green");
  repo.commit();
  return repo;
}

test("a branch that re-records a regression is green alone, and exits 2 against main", async () => {
  const repo = await rerecordedOnBranch();
  expectOutcome(await repo.json("gate"), "green");
  const reply = await repo.json("gate --against main");
  expectOutcome(reply, "human", ["@against"]);
  expect(explanation(reply)).toContain("vise.lock (greet)");
});

test("a branch that leaves the judge alone is judged as usual", async () => {
  const repo = await recorded({ ...GREETER, ".gitattributes": "greeting.txt -text\n" });
  expectOutcome(await repo.clone("--config", "core.autocrlf=true").json("gate --against origin/main"), "green");
  repo.commit({ "notes.txt": "unrelated\n" });
  expectOutcome(await repo.json("gate --against HEAD~"), "green");
  repo.commit({ "vise.toml": `${GREETER["vise.toml"]}# edited\n` });
  expect(explanation(await repo.json("gate --against HEAD~"))).toContain("vise.toml");
});

test("diff shows the old output from git, and runs nothing", async () => {
  const repo = await rerecordedOnBranch();
  const journal = repo.journal();
  repo.write({ "greeting.txt": "never recorded\n" });
  const reply = await repo.json("diff main");
  expect(reply).toMatchObject({ exit: 0, changed: ["greet"], groups: [{ changed: ["stdout"], ids: ["greet"] }] });
  expect(reply.review_diff).toContain("- hello\n+ goodbye");
  expect((await repo.json("diff")).changed).toEqual([]);
  expect(repo.journal()).toEqual(journal);
});

test("diff and gate --against say why a ref is of no use", async () => {
  const repo = await rerecordedOnBranch();
  for (const command of ["diff", "gate --against"]) {
    const why = async (where: typeof repo, ref: string) => {
      const reply = await where.json(`${command} ${ref}`);
      expect(reply.exit, command).toBe(2);
      return explanation(reply);
    };
    expect(await why(repo, "nowhere"), command).toContain("nowhere");
    expect(await why(repo, "main~"), command).toContain("has no baseline");
    const shallow = repo.clone("--depth=1");
    const [, remedy] = /shallow.*?`(git fetch.*?)`/.exec(await why(shallow, "origin/main")) ?? [];
    await shallow.shell(remedy);
    expect((await shallow.json("diff origin/main")).changed, command).toEqual(["greet"]);
  }
});

test("a branch that is merely behind is not blamed against the merge base, but one that re-records is", async () => {
  const repo = await rerecordedOnBranch();
  repo.git("switch", "--quiet", "--create", "behind", "main");
  repo.commit({ "notes.txt": "unrelated\n" });
  expect(explanation(await repo.json("gate --against feature"))).toContain("--against feature...HEAD");
  for (const ref of ["feature...HEAD", "feature...", "feature...behind"])
    expectOutcome(await repo.json(`gate --against ${ref}`), "green");
  expect(await repo.json("diff feature...")).toMatchObject({ changed: [], commit: repo.git("rev-parse", "main") });

  repo.git("switch", "--quiet", "feature");
  const reply = await repo.json("gate --against behind...HEAD");
  expectOutcome(reply, "human", ["@against"]);
  expect(explanation(reply)).toMatch(/merge base with behind: vise.lock \(greet\).*`vise diff behind...HEAD`/);
  expect((await repo.json("diff behind...HEAD")).changed).toEqual(["greet"]);
});

test("a range that gives no merge base is refused with its cause", async () => {
  const repo = await rerecordedOnBranch();
  repo.git("branch", "unrelated", repo.git("commit-tree", "-m", "Root", "HEAD^{tree}"));
  for (const [ref, message] of [
    ["main..HEAD", "write main...HEAD"],
    ["...HEAD", "nothing before the dots"],
    ["HEAD...main", "main is not checked out"],
    ["nowhere...", 'no commit "nowhere"'],
    ["unrelated...", "no commit in common"],
  ]) {
    const reply = await repo.json(`gate --against ${ref}`);
    expect([reply.exit, explanation(reply)]).toEqual([2, expect.stringContaining(message)]);
  }
  const shallow = repo.clone("--depth=1", "--no-single-branch");
  const why = explanation(await shallow.json("diff origin/main..."));
  await shallow.shell(/shallow.*where HEAD left.*?`(git fetch.*?)`/.exec(why)[1]);
  expect((await shallow.json("diff origin/main...")).changed).toEqual(["greet"]);
});
