import { expect, test } from "vitest";
import { expectOutcome } from "../support/index.js";
import { recordedExample } from "./copy.js";

test("the library is green as recorded, and red in the probes that see a change", async () => {
  const repo = await recordedExample("library");
  expect(await repo.vitest("run")).toMatchObject({ exit: 0, stdout: expect.stringContaining("GATE GREEN — 10/10") });

  repo.replace("src/notes.js", "Fixes", "Bug fixes");
  expectOutcome(await repo.json("gate"), "behavior", [
    "cli",
    "test/notes.test.js > render > cases/major.txt",
    "test/notes.test.js > render > cases/minor.txt",
  ]);
  expect(await repo.vitest("run")).toMatchObject({
    exit: 1,
    stdout: expect.stringContaining("GATE RED [behavior] — 7/10"),
  });

  repo.git("checkout", "src");
  repo.replace("src/commits.js", "minor + 1", "minor + 2");
  repo.replace("src/notes.js", '"VERSION"', '"VERSION.txt"');
  expectOutcome(await repo.json("gate"), "behavior", [
    "test/commits.test.js > next version > after a feature",
    "test/notes.test.js > release > files",
  ]);
});
