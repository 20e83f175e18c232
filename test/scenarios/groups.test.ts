import { expect, test } from "vitest";
import { expectOutcome, explanation, GREETER, manifest, recorded } from "../support/index.js";

const numbered = (count: number, command: (n: number) => string) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`p${n}`, command(n)]));

test("among 30 probes with reworded stderr, the one changed exit code comes first", async () => {
  const repo = await recorded({
    "vise.toml": manifest(numbered(30, (n) => `set ${n}; . ./tool.sh`)),
    "tool.sh": 'echo "warning: input $1 is old" >&2',
  });
  repo.commit({ "tool.sh": 'echo "notice: input $1 is old" >&2; [ "$1" != 23 ]' });
  for (const command of ["verify", "record --preview"]) {
    const { groups } = await repo.json(command);
    expect(groups.map(({ changed, ids }) => [changed, ids.length])).toEqual([
      [["exit", "stderr"], 1],
      [["stderr"], 29],
    ]);
    const { stdout } = await repo.vise(command);
    expect(stdout).toMatch(/^p23\b.*exit/);
    expect(stdout.split("\n").length).toBeLessThan(24);
  }
});

test("past 20 groups the rest are counted, unless all are asked for", async () => {
  const repo = await recorded({ "vise.toml": manifest(numbered(25, (n) => `echo $(cat word)${n}`)), word: "old" });
  repo.write({ word: "new" });
  const diffsOf = (text: string) => text.match(/^@@ stdout/gm)?.length;
  const { stdout } = await repo.vise("verify");
  expect(diffsOf(stdout)).toBe(20);
  expect(stdout).toContain("5 more groups: 5 probes in stdout");
  expect(diffsOf((await repo.vise("verify --all")).stdout)).toBe(25);
});

test("record --probe replaces one entry, and keeps the rest byte for byte", async () => {
  const repo = await recorded({ "vise.toml": manifest(numbered(3, (n) => `echo ${n} $(cat word)`)), word: "old" });
  const without = (text: string) => text.replace(/"p1": \{.*?\n {4}\}/s, "");
  const before = repo.read("vise.lock");
  repo.commit({ word: "new" });
  expectOutcome(await repo.json("record --probe p1"), "human", ["operator-review"]);
  const { candidate } = await repo.json("record --probe p1 --preview");
  expectOutcome(await repo.json(`record --probe p1 --accept ${candidate}`), "green");
  expect(without(repo.read("vise.lock"))).toBe(without(before));
  expectOutcome(await repo.json("gate"), "behavior", ["p0", "p2"]);
});

test("record --probe refuses when the fingerprint has moved", async () => {
  const repo = await recorded({ "vise.toml": manifest({ a: "true" }, { env: { fingerprint: ["cat v"] } }), v: "1" });
  repo.commit({ v: "2" });
  expectOutcome(await repo.json("record --probe a --i-reviewed-the-diff"), "human", ["fingerprint"]);
});

test("review without a terminal names the two commands to use instead", async () => {
  const reply = await (await recorded(GREETER)).json("review");
  expectOutcome(reply, "human");
  expect(explanation(reply)).toMatch(/record --preview.*record --accept/);
});
