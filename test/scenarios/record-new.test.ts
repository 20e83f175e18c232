import { expect, test } from "vitest";
import { expectOutcome, manifest, project, recorded } from "../support/index.js";

const WORDS = { words: { each_line: "words.txt", run: 'echo "$(cat prefix) $VISE_LINE"' } };
const FILES = { "vise.toml": manifest(WORDS), "words.txt": "one\ntwo\n", prefix: "say" };

test("new probes show their values and name the command once, and --new adds them alone", async () => {
  const repo = await recorded(FILES);
  const before = repo.lockfile().probes;
  repo.write({ "words.txt": "three\ntwo\nfour\none\n", prefix: "shout" });
  for (const command of ["gate", "verify"]) {
    const { exit, stdout, stderr } = await repo.vise(command);
    expect(exit).toBe(2);
    expect(stdout + stderr).toMatch(/\+ shout three\n[\s\S]*\+ shout four\n/);
    expect((stdout + stderr).match(/record --new/g)).toHaveLength(1);
  }

  const { exit, stdout } = await repo.vise("record --new");
  expect(exit).toBe(0);
  expect(stdout).toMatch(/\+ shout three\n[\s\S]*RECORDED — 2\/2/);
  expect(repo.lockfile().probes).toMatchObject(before);
  expectOutcome(await repo.json("gate"), "behavior", ["words:one", "words:two"]);

  const [baseline, journal] = [repo.baseline(), repo.journal()];
  expect(await repo.vise("record --new")).toMatchObject({ exit: 0, stdout: expect.stringContaining("NOTHING NEW") });
  expect([repo.baseline(), repo.journal()]).toEqual([baseline, journal]);
});

test.each([
  ["a renamed probe", { "words.txt": "one\n2\n" }, "a recorded probe is gone: words:two"],
  ["a probe that is only gone", { "words.txt": "one\n" }, "a recorded probe is gone: words:two"],
  ["a moved fingerprint", { "vise.toml": manifest({ ...WORDS, b: "true" }, { stubs: { seed: "1" } }) }, "has moved"],
])("--new refuses %s, and the gate does not send anyone to it", async (_, files, cause) => {
  const repo = await recorded(FILES);
  const baseline = repo.baseline();
  repo.write(files);
  expect(await repo.json("record --new")).toMatchObject({ exit: 2, next: { detail: expect.stringContaining(cause) } });
  expect(repo.baseline()).toEqual(baseline);
  const { stdout, stderr } = await repo.vise("gate");
  expect(stdout + stderr).not.toContain("--new");
});

test("--new makes a first baseline in a dirty tree, but is no way around a deleted one", async () => {
  const repo = project(FILES);
  repo.write({ prefix: "hum" });
  expect((await repo.vise("record --new")).stdout).toContain("+ hum one");
  repo.commit();
  expectOutcome(await repo.json("gate"), "green");
  repo.git("rm", "-q", "vise.lock");
  expect((await repo.json("record --new")).exit).toBe(4);
});

test("--new freezes nothing if a new probe is flaky", async () => {
  const repo = await recorded(FILES);
  const baseline = repo.baseline();
  repo.write({ "vise.toml": manifest({ ...WORDS, steady: "true", noisy: "echo $$" }) });
  expectOutcome(await repo.json("record --new"), "flake", ["noisy"]);
  expect(repo.baseline()).toEqual(baseline);
});

test("add --each-line declares the probe, and --probe picks a line", async () => {
  const repo = project({
    "vise.toml": manifest({ own: { run: 'test "$VISE_LINE" = x', env: { VISE_LINE: "x" } } }),
    "a.txt": "$(x) 'y'\nz\n",
  });
  const added = await repo.vise(["add", "say", "--each-line", "a.txt", "--", "echo", "$VISE_LINE"]);
  expect(added.stdout).toContain('each_line = "a.txt"');
  expect((await repo.vise("record --new")).stdout).toContain("+ $(x) 'y'");
  expect(repo.lockfile().probes.own.exit).toBe(0);
  expect((await repo.json("gate --probe say:z")).counts).toMatchObject({ declared: 1, pass: 1 });
  expect((await repo.json("gate --probe say")).counts).toMatchObject({ declared: 2, pass: 2 });
});
