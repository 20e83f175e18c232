import { expect, test } from "vitest";
import { freeze, manifest } from "../support/index.js";
import { expectVerdict, testFile, vitestProject } from "../support/vitest.js";

const MOVED = "moved; see vise's verdict";
const errorsIn = (output: string) => (output.match(/(?<=^BaselineError: ).*/gm) ?? []).sort();

test("a moved test file and a renamed suite are moves, and a regression among them has its diff", async () => {
  const repo = await freeze(
    vitestProject({
      "a.test.js": testFile('probe("one", () => 1); probe("two", () => "right");'),
      "b.test.js": testFile('describe("old", () => { probe("x", () => true); probe("y", () => true); });'),
    }),
  );
  repo.git("mv", "a.test.js", "c.test.js");
  repo.replace("c.test.js", "right", "wrong");
  repo.replace("b.test.js", "old", "new");
  repo.commit();

  const run = await repo.vitest("run --reporter=vise");
  expectVerdict(run, 2, /: @moved, c.test.js > two$/);
  expect(run.output.match(/4 probes moved .*: 3 with the same result, 1 with another result/g)).toHaveLength(1);
  expect(run.output).toMatch(/c.test.js > two \[harness\] moved, and value changed.*\n@@.*\n- right\n(.*\n)?\+ wrong/);
  expect(run.output).not.toContain("not reached");

  // This reporter prints before vise's has concluded. Only the regression keeps an error of its own.
  const beside = await repo.vitest("run --reporter=default --reporter=vise");
  expect(beside.output).toMatch(/Tests +4 failed/);
  expect(errorsIn(beside.output)).toEqual(["c.test.js > two: declared, but not in the baseline", MOVED]);

  const { review_diff } = await repo.json("record --preview");
  expect(review_diff).toContain("c.test.js > two: moved (a.test.js → c.test.js); code changed; value changed");
  expect(review_diff).toContain(
    "3 probes moved (b.test.js > old → b.test.js > new, a.test.js → c.test.js): the same result",
  );
});

test("a moved folder of cases fails each of its tests, and is said once", async () => {
  const repo = await freeze(
    vitestProject({
      "vise.toml": manifest({ cat: { run: 'cat "$VISE_CASE"', each: "old/*" } }, { vitest: {} }),
      ...{ "old/a": "a", "old/b": "b", "old/c": "c" },
    }),
  );
  repo.git("mv", "old", "new");
  repo.replace("vise.toml", "old/", "new/");
  repo.commit();

  const run = await repo.vitest("run --reporter=vise");
  expectVerdict(run, 2, /: @moved$/);
  expect(run.output).toMatch(/Tests +3 failed/);
  expect(run.output.match(/3 probes moved/g)).toHaveLength(1);
  expect(errorsIn(run.output)).toEqual([MOVED]);
});
