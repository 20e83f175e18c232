import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { recentEntries } from "../../src/baseline/journal.js";
import { readRun } from "../../src/loop/state/store.js";
import { counts, Folder, project } from "../support/index.js";
import { vitestProject } from "../support/vitest.js";

const stored = new Folder(fileURLToPath(new URL("../fixtures/format-1", import.meta.url)));

test("a manifest, lockfile and blobs of format 1 gate green, and would be recorded the same", async () => {
  const files = Object.entries(new Folder(stored.path("project")).snapshot("."));
  const repo = vitestProject(Object.fromEntries(files.map(([path, bytes]) => [path, Buffer.from(bytes, "latin1")])));
  const { lock } = repo.journal().at(-1);
  expect(await repo.json("gate")).toMatchObject({ exit: 0, lock, counts: counts({ declared: 11, pass: 11 }) });
  const { groups, review_diff } = await repo.json("record --preview");
  // On another platform the fingerprint moves, and nothing else may.
  expect([groups ?? [], review_diff]).toEqual([[], expect.not.stringMatching(/changed|added|removed/)]);
  repo.replace("values.test.js", "-0", "0");
  expect((await repo.json("gate")).exit).not.toBe(0);
});

test("a journal of format 1 is read whole", () => {
  const lines = stored.lines("project/.vise/journal.jsonl").map((line) => JSON.parse(line));
  expect([...recentEntries(stored.path("project"))].reverse()).toEqual(lines);
});

test("a loop state file of format 1 is read whole, and status lists its run", async () => {
  const text = stored.read("loop-state.json");
  expect(readRun(stored.path("loop-state.json"))).toEqual(JSON.parse(text));
  const repo = project();
  repo.home.write({ ".local/state/vise/project/outcome/20260101T000000000Z.json": text });
  expect((await repo.json("loop status --all")).runs).toMatchObject([{ state: "passed", attempts: 2 }]);
});
