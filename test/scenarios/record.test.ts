import { describe, expect, test } from "vitest";
import {
  blobPath,
  counts,
  expectOutcome,
  explanation,
  freeze,
  GREETER,
  IGNORE_LINES,
  manifest,
  type Project,
  project,
  recorded,
  sha256,
} from "../support/index.js";

test("record makes two full passes", async () => {
  const repo = project({ "vise.toml": manifest({ a: 'echo a >> "$HOME/ran"', b: 'echo b >> "$HOME/ran"' }) });
  const reply = await repo.json("record");
  expectOutcome(reply, "green");
  expect(reply).toMatchObject({ cmd: "record", counts: counts({ declared: 2, pass: 2 }) });
  expect(repo.home.lines("ran")).toEqual(["a", "b", "a", "b"]);
});

test("passes that differ are exit 3, show the diff and freeze nothing", async () => {
  const repo = project({ "vise.toml": manifest({ steady: "echo hi", noisy: "echo pid $$" }) });
  expectOutcome(await repo.json("record"), "flake", ["noisy"]);
  expect((await repo.vise("record")).stdout).toMatch(/- pid \d+\n\s*\+ pid \d+\n/);
  expect(repo.baseline()).toEqual({});
});

test("a failure exit is frozen, and listed with a line of its stderr", async () => {
  const repo = project({ "vise.toml": manifest({ refuses: "echo 'no such account' >&2; exit 3" }) });
  const { exit, output } = await repo.vise("record");
  expect(exit).toBe(0);
  expect(output).toMatch(/refuses.*no such account/s);
  expect(repo.lockfile().probes.refuses.exit).toBe(3);
  expectOutcome(await repo.json("gate"), "green");
});

test("harness failures are never frozen", async () => {
  const repo = project({
    "vise.toml": manifest({
      fine: "true",
      tool: "no-such-tool",
      killed: "kill -TERM $$",
      artifact: { run: "true", files: ["out/a"] },
    }),
  });
  expectOutcome(await repo.json("record"), "fix_probe", ["artifact", "killed", "tool"]);
  expect(repo.baseline()).toEqual({});
});

test.each(["greeting.txt", "untracked.txt"])("record needs --allow-dirty after writing %s", async (path) => {
  const repo = project(GREETER);
  repo.write({ [path]: "draft\n" });
  const refusal = await repo.json("record");
  expect(refusal.exit).toBe(2);
  expect(refusal.failures).toHaveProperty("working-tree");
  expect(explanation(refusal)).toContain("--allow-dirty");
  expect(repo.exists("vise.lock")).toBe(false);
  expectOutcome(await repo.json("record --allow-dirty"), "green");
});

test("an uncommitted baseline does not make the tree dirty", async () => {
  const repo = project(GREETER);
  await repo.json("record");
  expectOutcome(await repo.json("record --i-reviewed-the-diff"), "green");
});

test("recording unchanged behavior at a later commit gives identical bytes", async () => {
  const repo = await recorded(GREETER);
  repo.commit({ "notes.md": "later\n" });
  expectOutcome(await repo.json("record --i-reviewed-the-diff"), "green");
  expect(repo.git("status", "--porcelain")).toBe("");
});

describe("over an existing baseline", () => {
  test("a bare record is refused", async () => {
    const repo = await recorded(GREETER);
    const baseline = repo.baseline();
    repo.commit({ "greeting.txt": "goodbye\n" });
    const reply = await repo.json("record");
    expectOutcome(reply, "human", ["operator-review"]);
    expect(explanation(reply)).toContain("--preview");
    expect(repo.baseline()).toEqual(baseline);
  });

  test("a preview writes nothing, even on a dirty tree, and its digest can be accepted after a commit", async () => {
    const repo = await recorded(GREETER);
    const before = repo.snapshot("vise.lock", ".vise");
    repo.write({ "greeting.txt": "goodbye\n" });

    const preview = await repo.json("record --preview");
    expect(preview).toMatchObject({ exit: 0, next: { action: "human" } });
    expect(preview.review_diff).toMatch(/- hello\n\s*\+ goodbye/);
    expect(preview.next.detail).toContain(`--accept ${preview.candidate}`);
    expect(repo.snapshot("vise.lock", ".vise")).toEqual(before);

    repo.commit();
    expectOutcome(await repo.json(["record", "--accept", preview.candidate]), "green");
    expect(repo.lockfile().probes.greet.stdout).toBe(sha256("goodbye\n"));
    expectOutcome(await repo.json("gate"), "green");
  });

  test("a digest is refused once behavior has moved on", async () => {
    const repo = await recorded(GREETER);
    const baseline = repo.baseline();
    repo.commit({ "greeting.txt": "reviewed\n" });
    const { candidate } = await repo.json("record --preview");
    repo.commit({ "greeting.txt": "never reviewed\n" });

    const reply = await repo.json(["record", "--accept", candidate]);
    expectOutcome(reply, "human", ["operator-review"]);
    expect(reply.review_diff).toContain("+ never reviewed");
    expect(reply.next.detail).toMatch(/review/);
    expect(repo.baseline()).toEqual(baseline);
  });

  test("a preview shows added, removed and redefined probes, metrics and the fingerprint", async () => {
    const tables = (n: number) => ({
      env: { fingerprint: [`echo tool-${n}`] },
      metric: [{ id: "weight", run: `echo ${n}` }],
    });
    const repo = await recorded({ "vise.toml": manifest({ dropped: "true", redefined: "true" }, tables(1)) });
    repo.commit({ "vise.toml": manifest({ fresh: "true", redefined: ":" }, tables(2)) });
    const { stdout } = await repo.vise("record --preview");
    for (const difference of ["dropped", "fresh", "redefined", "weight", "tool-2"])
      expect(stdout).toContain(difference);
  });

  test("--i-reviewed-the-diff prints the diff, replaces only what changed and prunes its old blob", async () => {
    const repo = await recorded({
      ...GREETER,
      "vise.toml": manifest({ greet: "cat greeting.txt", steady: "echo steady" }),
    });
    const before = repo.lockfile();
    const commit = repo.commit({ "greeting.txt": "goodbye\n" });

    const { exit, output } = await repo.vise("record --i-reviewed-the-diff");
    expect(exit).toBe(0);
    expect(output).toMatch(/- hello\n\s*\+ goodbye/);
    expect(repo.lockfile().probes).toEqual({
      greet: { ...before.probes.greet, stdout: sha256("goodbye\n"), recorded_commit: commit },
      steady: before.probes.steady,
    });
    expect(repo.exists(blobPath("hello\n"))).toBe(false);
    expect(repo.read(blobPath("goodbye\n"))).toBe("goodbye\n");
  });

  test("a record that fails leaves the old baseline whole", async () => {
    const repo = await recorded(GREETER);
    const baseline = repo.baseline();
    repo.commit({ "vise.toml": manifest({ greet: "echo new", noisy: "echo $$" }) });
    expectOutcome(await repo.json("record --i-reviewed-the-diff"), "flake");
    expect(repo.baseline()).toEqual(baseline);
  });
});

test("deleting the lockfile is no way around the review", async () => {
  const repo = await recorded(GREETER);
  repo.commit({ "greeting.txt": "goodbye\n" });
  repo.remove("vise.lock");
  expectOutcome(await repo.json("record"), "human", ["working-tree"]);
  expect(repo.git("status", "--porcelain")).toBe(" D vise.lock");
});

describe("when the deletion of the baseline is committed", () => {
  async function retired(files = GREETER) {
    const repo = await recorded(files);
    const last = repo.git("rev-parse", "--short=12", "HEAD");
    repo.git("rm", "-r", "vise.lock", ".vise/blobs");
    repo.commit();
    repo.commit({ "greeting.txt": "goodbye\n" });
    return { repo, last };
  }

  test("the next one is reviewed against the last in history, which the remedy brings back", async () => {
    const { repo, last } = await retired();
    for (const command of ["record", "record --new", "record --probe greet --i-reviewed-the-diff"]) {
      const refusal = await repo.json(command);
      expectOutcome(refusal, "human", ["operator-review"]);
      expect(refusal.next.detail).toContain(`git checkout ${last} -- vise.lock .vise/blobs`);
    }
    const preview = await repo.json("record --preview");
    expect(preview.review_diff).toMatch(/- hello\n\s*\+ goodbye/);
    expect(preview.notes).toEqual([expect.stringContaining(`deleted after ${last}`)]);
    expectOutcome(await repo.json(["record", "--accept", preview.candidate]), "green");
    repo.git("checkout", last, "--", "vise.lock", ".vise/blobs");
    expectOutcome(await repo.json("gate"), "behavior");
  });

  test("a deletion that a merge brought in counts, in a project below the top level", async () => {
    const repo = project({ "app/vise.toml": manifest({ a: "echo a" }), "app/.gitignore": IGNORE_LINES });
    await freeze(repo, { cwd: "app" });
    repo.git("checkout", "-b", "side");
    repo.git("rm", "app/vise.lock");
    repo.commit();
    repo.git("checkout", "main");
    repo.commit({ "vise.toml": manifest({ b: "echo b" }) });
    repo.git("merge", "--no-edit", "side");
    expectOutcome(await repo.json("record", { cwd: "app" }), "human", ["operator-review"]);
    expectOutcome(await repo.json("record"), "green");
  });

  test.each([
    ["damaged", "{"],
    ["from a newer vise", '{ "v": 99 }'],
  ])("a last lockfile that is %s does not stand in the way of a fresh start", async (_, text) => {
    const repo = project({ ...GREETER, "vise.lock": text });
    repo.remove("vise.lock");
    repo.commit();
    expectOutcome(await repo.json("record"), "human", ["operator-review"]);
    expectOutcome(await repo.json("record --i-reviewed-the-diff"), "green");
  });

  test("a pin that was accepted and is now broken is shown, and starts afresh as unmet", async () => {
    const pin = { run: "cat greeting.txt", expect: { stdout: "spec.txt" } };
    const { repo } = await retired({ ...GREETER, "spec.txt": "hello\n", "vise.toml": manifest({ pin }) });
    const reply = await repo.json("record --i-reviewed-the-diff");
    expect([reply.exit, reply.pins.unmet, reply.review_diff]).toEqual([0, ["pin"], expect.stringMatching(/accept/)]);
  });

  test.each(["--depth=1", "--filter=tree:0"])("a clone with %s records, and says what it cannot see", async (flag) => {
    const { repo } = await retired();
    repo.git("config", "uploadpack.allowFilter", "true");
    const reply = await repo.clone(flag).json("record");
    expect([reply.exit, reply.notes]).toEqual([0, [expect.stringContaining("lacks part of its history")]]);
  });
});

describe("when HEAD has a baseline that the work tree lacks", () => {
  test.each([
    ["deleted", (repo: Project) => repo.remove("vise.lock")],
    ["removed with its blobs, and staged", (repo: Project) => repo.git("rm", "-r", "vise.lock", ".vise/blobs")],
    [
      "deleted where git's status does not look",
      (repo: Project) => {
        repo.git("update-index", "--assume-unchanged", "vise.lock");
        repo.remove("vise.lock");
      },
    ],
  ])("a lockfile that was %s is replaced only after a review against HEAD's", async (_, lose) => {
    const repo = await recorded(GREETER);
    repo.commit({ "greeting.txt": "goodbye\n" });
    lose(repo);
    expectOutcome(await repo.json("record --allow-dirty"), "human", ["operator-review"]);
    expect((await repo.json("record --allow-dirty --probe greet --i-reviewed-the-diff")).exit).toBe(4);
    expect((await repo.json("status")).next.detail).toContain("git checkout HEAD -- vise.lock");
    expect(repo.exists("vise.lock")).toBe(false);

    const preview = await repo.json("record --preview");
    expect(preview.review_diff).toMatch(/- hello\n\s*\+ goodbye/);
    expect(preview.notes).toEqual([expect.stringMatching(/deleted.*HEAD's baseline/)]);
    expectOutcome(await repo.json(["record", "--accept", preview.candidate, "--allow-dirty"]), "green");
    expectOutcome(await repo.json("gate"), "green");
  });

  test("a review is needed even if HEAD's lockfile is damaged", async () => {
    const repo = project({ ...GREETER, "vise.lock": Buffer.from([0xff, 0x7b]) });
    repo.remove("vise.lock");
    expectOutcome(await repo.json("record --allow-dirty"), "human", ["operator-review"]);
    expectOutcome(await repo.json("record --allow-dirty --i-reviewed-the-diff"), "green");
  });

  test("an emptied lockfile needs a preview, and one swapped for another is pointed out", async () => {
    const repo = await recorded(GREETER);
    const swapped = repo.read("vise.lock").replace(sha256("hello\n"), sha256("goodbye\n"));
    repo.commit({ "greeting.txt": "goodbye\n" });
    repo.write({ "vise.lock": "" });
    expectOutcome(await repo.json("record --allow-dirty"), "human", ["vise.lock"]);

    repo.write({ "vise.lock": swapped, [blobPath("goodbye\n")]: "goodbye\n" });
    expectOutcome(await repo.json("record --allow-dirty"), "human", ["operator-review"]);
    expect((await repo.json("record --preview")).notes).toEqual([
      expect.stringMatching(/differed from HEAD's in greet.*vise diff/),
    ]);
  });
});
