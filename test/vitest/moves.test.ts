import { expect, test } from "vitest";
import { freeze } from "../support/index.js";
import { expectVerdict, testFile, vitestProject } from "../support/vitest.js";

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

  const { review_diff } = await repo.json("record --preview");
  expect(review_diff).toContain("c.test.js > two: moved (a.test.js → c.test.js); value changed");
  expect(review_diff).toContain(
    "3 probes moved (b.test.js > old → b.test.js > new, a.test.js → c.test.js): the same result",
  );
});
