import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCallsFile } from "../../src/languages/javascript/calls/calls-file.js";
import { joinCallsFiles } from "../../src/merge/calls-files.js";
import { joinManifests } from "../../src/merge/manifests.js";

const F = 'import { f } from "lib";\n';

test.for([
  [
    "added at the same place",
    "f(1);\n",
    "f(1);\nf(2);\n",
    "f(1);\n// Why.\nf(3); // So.\n",
    "f(1);\nf(2);\n// Why.\nf(3); // So.\n",
  ],
  ["added alike", "", 'f("a");\n', "f('a')", 'f("a");\n'],
  ["removed beside an addition", "f(1);\nf(2);\n", "f(1);\n", "f(1);\nf(2);\nf(3);\n", "f(1);\nf(3);\n"],
  [
    "imports",
    F,
    'import { f, g } from "lib";\ng();\n',
    'import { f, h } from "lib";\nh();\n',
    'import { f, g, h } from "lib";\ng();\nh();\n',
  ],
  [
    "a helper that one side changed",
    "const a = 1;\n",
    "const a = 1;\nf(a);\n",
    "const a = 2;\n",
    "const a = 2;\nf(a);\n",
  ],
  ["a helper that both changed", "const a = 1;\n", "const a = 2;\n", "const a = 3;\n", ["the helper `a`"]],
  ["statements without semicolons", "f(1)\n", "f(1)\nf(2)\n", "f(1);\n[f][0](3)\n", []],
])("calls files: %s", ([, base, ours, theirs, joined]) => {
  expect(joinCallsFiles("a.calls.js", { base, ours, theirs })).toEqual(
    typeof joined === "string" ? { text: joined } : { contested: joined },
  );
});

test("a joined calls file has the calls that either side added, less those that either removed", () => {
  const calls = fc.shuffledSubarray(["f(1)", "f(2)", 'f("a")', "f([])", "f({ a: 1 })"]);
  const textOf = (list) => F + list.map((call) => `${call};\n`).join("");
  const property = fc.property(calls, calls, calls, (base, ours, theirs) => {
    const joined = joinCallsFiles("a.js", { base: textOf(base), ours: textOf(ours), theirs: textOf(theirs) });
    const kept = [...new Set([...ours, ...theirs])].filter(
      (call) => !base.includes(call) || (ours.includes(call) && theirs.includes(call)),
    );
    expect(
      parseCallsFile("a.js", joined.text)
        .calls.map(({ name }) => name)
        .sort(),
    ).toEqual(kept.sort());
  });
  fc.assert(property, { seed: 16, numRuns: 300 });
});

const HEAD = "# Ours.\n[vise]\nversion = 1\n";
const probe = (id, more = "") => `\n# About ${id}.\n[[probe]]\nid = "${id}"\n${more}`;
const WITH_ENV = probe("b", '[probe.env]\nA = "1"\n');

test.for([
  ["probes side by side", "", probe("a"), WITH_ENV, probe("a") + WITH_ENV],
  [
    "a change beside an addition",
    probe("a"),
    probe("a", "timeout = 2\n"),
    probe("a") + probe("b"),
    probe("a", "timeout = 2\n") + probe("b"),
  ],
  ["one probe changed twice", probe("a"), probe("a", "timeout = 2\n"), probe("a", "timeout = 3\n"), ['the probe "a"']],
])("manifests: %s", ([, base, ours, theirs, joined]) => {
  expect(joinManifests({ base: HEAD + base, ours: HEAD + ours, theirs: HEAD + theirs })).toEqual(
    typeof joined === "string" ? { text: HEAD + joined } : { contested: joined },
  );
});
