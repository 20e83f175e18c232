import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { shardsFault } from "../../src/verdict/shards.js";
import { manifest } from "../support/index.js";
import { expectVerdict, recordedOnce, testFile, type VitestProject } from "../support/vitest.js";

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

const runShard = (repo: VitestProject, index: number) =>
  repo.vitest(`run --shard=${index}/2 --reporter=blob --reporter=vise --outputFile.blob=out/shards/${index}.json`);

const MERGE = "run --merge-reports=out/shards";

test("shards in separate clones split the cases evenly, and merge to green only on their own tree", async () => {
  const merger = await clone();
  for (const index of [1, 2]) {
    const repo = await clone();
    expectVerdict(await runShard(repo, index), 0, /^GATE PARTIAL/);
    expect(repo.home.lines("ran")).toHaveLength(2);
    cpSync(repo.path("out/shards"), merger.path("out/shards"), { recursive: true });
  }
  // Another commit of the same content is the same tree.
  merger.commit();
  expectVerdict(await merger.vitest(`${MERGE} --reporter=vise`), 0, "GATE GREEN — 6/6");

  for (const [path, cause] of [
    ["shout", "another working tree"],
    ["vise.toml", "another baseline"],
  ]) {
    merger.commit({ [path]: `${merger.read(path)}# edited\n` });
    const merged = await merger.vitest(`${MERGE} --reporter=vise`);
    expectVerdict(merged, 2, /@shards/);
    expect(merged.output).toContain(cause);
  }
});

test("a regression in one shard is red in the merged verdict, with its diff, and in Vitest's own results", async () => {
  const repo = await clone();
  repo.write({ shout: 'tr a-z A-Z < "$1" | sed s/ONE/UNO/\n' });
  for (const index of [1, 2]) await runShard(repo, index);
  const merged = await repo.vitest(`${MERGE} --reporter=vise`);
  expectVerdict(merged, 1, "GATE RED [behavior] — 4/6: shout:cases/1.txt");
  expect(merged.output).toContain("+ UNO");
  expect(merged.output).toContain("1 failed | 4 passed (5)");
  expect((await repo.vitest(MERGE)).exit, "without vise's reporter").toBe(1);
});

const HERE = { lock: "lock", tree: "tree" };
const shard = (index: number, count = 2) => ({ ...HERE, index, count });

test.for([
  ["no merged report was made with vise's reporter", []],
  ["shard 2/2 is missing", [shard(1)]],
  ["shard 3/3 is from another run", [shard(1), shard(2), shard(3, 3)]],
  ["shard 1/2 has two reports", [shard(1), shard(1), shard(2)]],
  ["shard 2/2 judged another baseline", [shard(1), { ...shard(2), lock: "other" }]],
  ["shard 2/2 ran on another working tree", [shard(1), { ...shard(2), tree: "other" }]],
] as const)("a merge is refused when %s", ([cause, shards]) => {
  expect(shardsFault(shards, HERE)?.cause).toContain(cause);
});
