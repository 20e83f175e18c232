import { expect, test } from "vitest";
import { expectOutcome, freeze, manifest } from "../support/index.js";
import { testFile, vitestProject } from "../support/vitest.js";

const COMMAND = `probe("say: it", { each_line: "lines.txt", matrix: { N: ["1", "2"] }, run: 'echo "$N $VISE_LINE"' });
probe("old", () => 1);`;

test("in a test file, lines and blocks that are new show their values, and --new freezes them", async () => {
  const repo = vitestProject({
    "vise.toml": manifest({}, { vitest: {} }),
    "a.test.js": testFile(COMMAND),
    "lines.txt": "a:b > c\n",
  });
  await freeze(repo);
  repo.write({ "a.test.js": testFile(`${COMMAND}\nprobe("sum", () => 40 + 2);`), "lines.txt": "d\na:b > c\n" });

  const { output, reply } = await repo.report("");
  expect(reply.exit).toBe(2);
  expect(output).toContain("+ 42");
  expect(output).toContain("+ 2 d");
  expect(output.match(/record --new/g), output).toHaveLength(1);

  expect(await repo.json("record --new")).toMatchObject({ exit: 0, counts: { declared: 3 } });
  const gated = await repo.json(["gate", "--probe", "a.test.js > say: it"]);
  expectOutcome(gated, "green");
  expect(gated.counts.pass).toBe(4);
});
