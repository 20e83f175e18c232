import { expect, test } from "vitest";
import { manifest } from "../support/index.js";
import { expectVerdict, recordedOnce } from "../support/vitest.js";

const clone = recordedOnce({
  "vise.toml": manifest({ api: { calls: "api.calls.js" } }),
  "lib.mjs": "export const half = (n) => n / 2;\n",
  "api.calls.js": 'import { half } from "./lib.mjs";\nhalf(0);\nhalf(1);\nhalf(2);\nhalf(4);\n',
});

test("each call is a test, which fails with its diff, and can be run alone", async () => {
  const repo = await clone();
  expectVerdict(await repo.vitest("run --reporter=vise"), 0, "GATE GREEN — 4/4");

  repo.replace("lib.mjs", "n / 2", "n >> 1");
  const red = await repo.vitest("run --reporter=default --reporter=vise");
  expectVerdict(red, 1, /^GATE RED/);
  expect(red.output).toContain("1 failed | 3 passed");
  expect(red.output).toMatch(/vise.toml:4(:\d+)? > api:half\(1\).*- 0.5\n\+ 0/s);
  expectVerdict(await repo.vitest(["run", "--reporter=vise", "-t", "half\\(2"]), 0, /^GATE PARTIAL/);
});

test("a calls file runs whole in one shard, and the shards merge to one verdict", async () => {
  const repo = await clone();
  for (const index of [1, 2]) {
    const flags = `--shard=${index}/2 --reporter=blob --reporter=vise --outputFile.blob=out/shards/${index}.json`;
    expectVerdict(await repo.vitest(`run ${flags}`), 0, index === 1 ? /^GATE PARTIAL — 4/ : /^GATE PARTIAL — 0/);
  }
  expectVerdict(await repo.vitest("run --merge-reports=out/shards --reporter=vise"), 0, "GATE GREEN — 4/4");
});

test.each([
  ["does not load", "export const half = ;", 1],
  ["has lost the export", "export const other = 1;", 1],
])("a call that is run alone fails when its module %s", async (_, source, exit) => {
  const repo = await clone();
  repo.write({ "lib.mjs": source });
  expectVerdict(await repo.vitest(["run", "--reporter=vise", "-t", "half\\(2"]), exit, /^GATE (RED|INDET)/);
});
