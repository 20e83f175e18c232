import { expect, test } from "vitest";
import { project } from "../support/index.js";

/** A committed tool with these cases, and an edit to it in the working tree. */
function edited(file, tool, cases, [before, after]) {
  const run = `${file.endsWith(".js") ? "node" : "sh"} ${file}`;
  const repo = project({
    "vise.toml": `[vise]\nversion = 1\n\n[[probe]]\nid = "tool"\neach_line = "cases.txt"\nrun = "${run}"\n`,
    "cases.txt": cases.join("\n"),
    [file]: tool,
  });
  repo.commit();
  repo.replace(file, before, after);
  return repo;
}

/** A shell script that reports its own coverage. Only a line that fits the pattern reaches its third line. */
function reporting(pattern) {
  return `ran=0
case "$VISE_LINE" in ${pattern})
  ran=1; : old
esac
[ -z "$VISE_COVERAGE" ] || printf 'SF:tool.sh\\nDA:1,1\\nDA:3,%s\\n' $ran > "$VISE_COVERAGE/lcov"
`;
}

const HARMLESS = [": old", ": new"];

test("a Node program's changed lines are counted, and those that no input reached are listed", async () => {
  const tool = 'console.log("a" + 1);\nif (process.env.NEVER) {\n  console.log("b");\n}\n';
  const repo = edited("tool.js", tool, ["pay 5"], ['"a" + 1', '"a1"']);
  repo.replace("tool.js", '"b"', '"c"');
  expect(await repo.json("fuzz --runs 2 --seed 1 --probe tool")).toMatchObject({
    verdict: "indeterminate",
    lines: { changed: 2, reached: 1, unreached: ["tool.js:3"] },
  });
});

test("most inputs are made from the one case that reaches the change", async () => {
  const cases = Array.from({ length: 24 }, (_, n) => (n === 23 ? `refund ${"z".repeat(40)}` : `pay ${n}`));
  // The old side crashes on a varied refund, and the note counts those. An even choice would make fewer than 3.
  const tool = `${reporting("*zzzzzzzzzz*")}[ $ran = 0 ] || grep -qxFe "$VISE_LINE" cases.txt || kill -s ABRT $$\n`;
  const { lines, notes } = await edited("tool.sh", tool, cases, HARMLESS).json("fuzz --runs 64 --seed 1");
  expect(lines).toEqual({ changed: 1, reached: 1, unreached: [] });
  expect(Number(/crashed on (\d+)/.exec(notes.join())[1])).toBeGreaterThan(12);
});

test("an input outside the sample is measured before it is said that none reached the change", async () => {
  const reached = await edited("tool.sh", reporting('"pay 5") ;; *'), ["pay 5"], HARMLESS).json("fuzz --runs 4");
  expect(reached).toMatchObject({ verdict: "clear", lines: { changed: 1, reached: 1 } });
  const missed = await edited("tool.sh", reporting('""'), ["pay 5"], HARMLESS).json("fuzz --runs 4");
  expect(missed).toMatchObject({ verdict: "indeterminate", lines: { unreached: ["tool.sh:3"] } });
});

test.for([
  ["that reports no coverage", ": old\n", {}, "tool.sh:1"],
  ["in another file", reporting("*"), { "other.py": "print(1)\n" }, "other.py:1"],
])("source %s is not compared", async ([, tool, added, place]) => {
  const repo = edited("tool.sh", tool, ["pay 5"], HARMLESS);
  repo.write(added);
  expect(await repo.json("fuzz --runs 4 --seed 1")).toMatchObject({
    verdict: "indeterminate",
    not_compared: [{ place, why: expect.stringContaining("LCOV") }],
  });
});
