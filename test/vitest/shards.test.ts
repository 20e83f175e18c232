import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { type Files, manifest } from "../support/index.js";
import { expectVerdict, recordedOnce, testFile } from "../support/vitest.js";

const clone = recordedOnce({
  "vise.toml": manifest(
    { shout: { each: "cases/*.txt", run: 'echo "$VISE_CASE" >> "$HOME/ran"; sh shout "$VISE_CASE"' } },
    { vitest: {}, metric: [{ id: "size", run: "wc -l < shout" }] },
  ),
  shout: 'tr a-z A-Z < "$1"\n',
  "cases/1.txt": "one\n",
  "cases/2.txt": "two\n",
  "cases/3.txt": "three\n",
  "cases/4.txt": "four\n",
  "sum.test.js": testFile('probe("sum", () => 1 + 2);'),
});

/** Runs one shard of two in a clone of its own, as a CI matrix does. */
async function shard(index: number, edits: Files = {}) {
  const repo = await clone();
  repo.write(edits);
  const blob = `--outputFile.blob=out/blobs/${index}.json`;
  return { repo, run: await repo.vitest(`run --shard=${index}/2 --reporter=blob --reporter=vise ${blob}`) };
}

async function merge(shards: Awaited<ReturnType<typeof shard>>[], edits: Files = {}) {
  const merger = await clone();
  // Another commit of the same content is the same tree.
  merger.commit(edits);
  for (const { repo } of shards) cpSync(repo.path("out/blobs"), merger.path("out/blobs"), { recursive: true });
  return merger.vitest("run --merge-reports=out/blobs --reporter=vise");
}

test("shards split the cases evenly, and only all of them from one tree and baseline merge to green", async () => {
  const shards = [await shard(1), await shard(2)];
  for (const { repo, run } of shards) {
    expectVerdict(run, 0, /^GATE PARTIAL/);
    expect(repo.home.lines("ran")).toHaveLength(2);
  }
  expectVerdict(await merge(shards), 0, "GATE GREEN — 6/6");

  const missing = await merge(shards.slice(0, 1));
  expectVerdict(missing, 2, /@shards/);
  expect(missing.output).toContain("shard 2/2 is missing");

  const edited = await merge(shards, { shout: "echo broken\n" });
  expectVerdict(edited, 2, /@shards/);
  expect(edited.output).toContain("another working tree");

  const rebased = await merge(shards, { "vise.toml": `${shards[0].repo.read("vise.toml")}# edited\n` });
  expectVerdict(rebased, 2, /@shards/);
  expect(rebased.output).toContain("another baseline");
});

test("a regression in one shard is red in the merged verdict, with its diff, and in Vitest's own results", async () => {
  const edits = { shout: 'tr a-z A-Z < "$1" | sed s/ONE/UNO/\n' };
  const shards = [await shard(1, edits), await shard(2, edits)];
  const merged = await merge(shards, edits);
  expectVerdict(merged, 1, "GATE RED [behavior] — 4/6: shout:cases/1.txt");
  expect(merged.output).toContain("+ UNO");
  expect(merged.output).toContain("1 failed | 4 passed (5)");

  const [, { repo }] = shards;
  const blob = "--outputFile.blob=out/blobs/1.json";
  await repo.vitest(`run --shard=1/2 --reporter=blob --reporter=vise ${blob}`);
  expect((await repo.vitest("run --merge-reports=out/blobs")).exit, "without vise's reporter").toBe(1);
});
