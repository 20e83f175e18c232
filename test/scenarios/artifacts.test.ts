import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { expectOutcome, explanation, manifest, project, recorded, sha256 } from "../support/index.js";

const REPORT = {
  "vise.toml": manifest({ report: { run: "sh report.sh", files: ["out/report.txt"] } }),
  "report.sh": "mkdir -p out; echo total 3 >> out/report.txt",
};

test("an artifact is deleted before each run, and a change in it is behavior", async () => {
  const repo = await recorded(REPORT);
  expect(repo.lockfile().probes.report.files).toEqual({ "out/report.txt": sha256("total 3\n") });
  repo.replace("report.sh", "3", "4");
  const reply = await repo.json("verify");
  expectOutcome(reply, "behavior", ["report"]);
  expect(reply.failures.report.got.files).toEqual({ "out/report.txt": sha256("total 4\n") });
  expect(reply.failures.report.diff).toMatch(/out\/report\.txt.*- total 3\n\+ total 4/s);
});

test("a stale artifact does not stand in for one that is no longer written", async () => {
  const repo = await recorded(REPORT);
  repo.write({ "report.sh": "true", "out/report.txt": "total 3\n" });
  const reply = await repo.json("gate");
  expectOutcome(reply, "fix_probe", ["report"]);
  expect(explanation(reply)).toContain("out/report.txt");
});

test("a declared artifact need not be ignored", async () => {
  const repo = project({ "vise.toml": manifest({ report: { run: "echo 3 > report.txt", files: ["./report.txt"] } }) });
  expectOutcome(await repo.json("record"), "green");
  expectOutcome(await repo.json("gate"), "green");
});

test("an artifact that is tracked, a folder, a symlink or behind one is refused, and nothing is deleted", async () => {
  const declare = (path: string) => ({ run: 'touch "$HOME/ran"', files: ["out/innocent", path] });
  const repo = project({
    "vise.toml": manifest({
      tracked: declare("tracked.txt"),
      folder: declare("out/folder"),
      link: declare("out/link"),
      behind: declare("out/door/precious"),
    }),
    "tracked.txt": "mine\n",
    "out/folder/work": "mine\n",
    "out/innocent": "mine\n",
  });
  repo.home.write({ "documents/precious": "mine\n" });
  symlinkSync(repo.home.path("documents/precious"), repo.path("out/link"));
  symlinkSync(repo.home.path("documents"), repo.path("out/door"));
  const before = repo.snapshot("tracked.txt", "out");

  const reply = await repo.json("record");
  expect(reply.exit).toBe(2);
  expect(reply.failures).toMatchObject({
    tracked: { detail: expect.stringContaining("tracked.txt") },
    folder: { detail: expect.stringContaining("out/folder") },
    link: { detail: expect.stringMatching(/symlink|symbolic/) },
    behind: { detail: expect.stringMatching(/symlink|symbolic/) },
  });
  expect((await repo.vise("run tracked")).exit).toBe(2);
  expect(repo.snapshot("tracked.txt", "out")).toEqual(before);
  expect(repo.home.exists("ran")).toBe(false);
});

test("a symlink or a named pipe left where the artifact should be is not read", async () => {
  const repo = project({
    "vise.toml": manifest({
      link: { run: "mkdir -p out; ln -s ../vise.toml out/link", files: ["out/link"] },
      pipe: { run: "mkdir -p out; mkfifo out/pipe", files: ["out/pipe"] },
    }),
  });
  expectOutcome(await repo.json("record"), "fix_probe", ["link", "pipe"]);
});
