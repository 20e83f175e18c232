import { expect, test } from "vitest";
import { review } from "../../src/actions/review/review.js";
import { expectOutcome, manifest, recorded } from "../support/index.js";

const over = (folder: string) => manifest({ p: { each: `${folder}/*`, run: '. ./tool.sh "$VISE_CASE"' } });

/** The folder has moved, and the result of case 2 has changed. */
async function movedFolder(count: number) {
  const cases = Array.from({ length: count }, (_, n) => [`old/${n}`, `case ${n}\n`]);
  const tool = 'read -r line < "$VISE_CASE"; echo "$line"';
  const repo = await recorded({ "vise.toml": over("old"), "tool.sh": tool, ...Object.fromEntries(cases) });
  repo.git("mv", "old", "new");
  repo.commit({ "vise.toml": over("new"), "tool.sh": `${tool}; [ "$line" != "case 2" ] || echo bug` });
  return repo;
}

test("a moved folder of 100 cases with one regression takes under 15 lines", async () => {
  const repo = await movedFolder(100);
  const shown = async (command: string) => {
    const { output } = await repo.vise(command);
    expect(output.trimEnd().split("\n").length, output).toBeLessThan(15);
    expect(output).toMatch(/p:new\/2\b.*moved.*stdout changed.*\n@@.*\n {2}case 2\n\+ bug\n/);
    return output;
  };
  const [markdown, html] = [repo.home.path("r.md"), repo.home.path("r.html")];
  const message = "100 probes moved (p:old → p:new): 99 with the same result, 1 with another result; ask the operator";
  expect((await shown("verify")).split(message)).toHaveLength(2);
  const gate = await repo.json("gate");
  expect([gate.exit, gate.next.action, Object.keys(gate.failures).length]).toEqual([2, "human", 200]);
  expect(gate.failures["p:old/7"].move).toEqual({ from: "p:old/7", to: "p:new/7" });
  expect((await repo.json("status")).lock.drift).toEqual([expect.stringMatching(/^@moved: 100 probes moved/)]);

  const line = "99 probes moved (p:old → p:new): the same result; definition changed";
  expect(await shown(`record --preview --report ${markdown}`)).toContain(line);
  expect((await repo.json("record --i-reviewed-the-diff")).moves).toHaveLength(100);
  expect(await shown(`diff --report ${html}`)).toContain(line);
  expect((await repo.json("diff")).changed).toHaveLength(200);
  for (const name of ["r.md", "r.html"]) {
    expect(repo.home.read(name).split("p:old → p:new: the same result")).toHaveLength(2);
    expect(repo.home.read(name)).toContain("bug");
  }
});

test("a removal and an addition beside a move are shown as such", async () => {
  const repo = await movedFolder(4);
  repo.remove("new/0");
  repo.commit({ "new/9": "case 9\n" });
  const { stdout } = await repo.vise("record --preview");
  for (const text of ["p:old/0: removed", "p:new/9: added", "2 probes moved"]) expect(stdout).toContain(text);
  const verified = (await repo.vise("verify")).stdout;
  for (const text of ["p:old/0 [harness]", "p:new/9 [harness]", "3 probes moved"]) expect(verified).toContain(text);
});

test.each([
  ["the same result", ["p:new/0", "p:new/1", "p:old/2"]],
  ["stdout changed", ["p:new/2", "p:old/0", "p:old/1"]],
])("accepting the moves with %s in a review takes both their ids", async (words, ids) => {
  const repo = await movedFolder(3);
  await review({
    cwd: repo.path("."),
    decide: async (items) => items.map(({ summary }) => (summary.includes(words) ? "accepted" : "rejected")),
  });
  expect(Object.keys(repo.lockfile().probes)).toEqual(ids);
  expectOutcome(await repo.json("gate"), "human");
});
