import { expect, test } from "vitest";
import { groupChanges } from "../../src/diff/groups.js";
import { bytesOf, observed } from "./outputs.js";

/** Groups probes whose outputs went from one side to the other, and gives the ids of each group. */
function grouped(probes) {
  const changes = Object.entries(probes).map(([id, [before, after]]) => ({
    id,
    label: "behavior",
    before: observed(before),
    after: observed(after),
  }));
  return groupChanges(changes, bytesOf).map(({ members }) => members.map(({ id }) => id).join(" "));
}

const flag = (words) => [{ stdout: `${words}: false\n` }, { stdout: `${words}: true\n` }];
const lost = (...names) => [{ tree: Object.fromEntries(names.map((name) => [name, ""])) }, {}];
const edited = (name, before, after) => [{ tree: { [name]: before } }, { tree: after && { [name]: after } }];
const printed = (before, after) => [{ stdout: before }, { stdout: after }];
const reworded = (n, exit = 0) => [{ stderr: `warning: input ${n}\n` }, { exit, stderr: `notice: input ${n}\n` }];

test.each([
  [
    "the same new value under another name is another edit",
    { a: flag("a debug"), b: flag("b debug"), c: flag("c admin") },
    ["c", "a b"],
  ],
  [
    "a probe that lost more files is not hidden behind one that lost fewer",
    { a: lost("a"), b: lost("a"), many: lost("a", "b", "c") },
    ["many", "a b"],
  ],
  [
    "a changed exit code comes before reworded stderr, even when it is the more common",
    { a: reworded(1), b: reworded(2, 1), c: reworded(3, 1) },
    ["b c", "a"],
  ],
  ["two lost files have two names", { a: lost("debug.log"), b: lost("index.html") }, ["a", "b"]],
  ["two edited files have two names", { a: edited("a", "x", "y"), b: edited("b", "x", "y") }, ["a", "b"]],
  ["a lost file does not stand for one that held more", { a: edited("a", "x"), b: edited("a", "x y") }, ["a", "b"]],
  [
    "one lost line does not stand for three",
    { a: printed("x\nrow\n", "x\n"), b: printed("row\nx\nrow\ny\nrow\n", "x\ny\n") },
    ["a", "b"],
  ],
  [
    "the same words in another order are another edit",
    { a: printed("[]", "[allow,deny,]"), b: printed("[]", "[deny,allow,]") },
    ["a", "b"],
  ],
  [
    "an insertion that can be read at two places is one edit",
    { a: printed('<a x="1">', '<a x="1" b="c">'), b: printed("<a>", '<a b="c">') },
    ["a b"],
  ],
])("%s", (_rule, probes, groups) => {
  expect(grouped(probes)).toEqual(groups);
});
