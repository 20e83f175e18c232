import { expect, test } from "vitest";
import { groupChanges } from "../../src/diff/groups.js";
import { sha256 } from "../support/index.js";

/** Groups probes whose outputs went from one side to the other, and gives the ids of each group. */
function grouped(probes) {
  const bytes = new Map();
  const content = (text) => {
    bytes.set(sha256(text), Buffer.from(text));
    return { hash: sha256(text), large: false };
  };
  const observed = ({ exit = 0, stdout = "", stderr = "", tree = [] }) => ({
    exit,
    stdout: content(stdout),
    stderr: content(stderr),
    files: new Map(),
    tree: new Map(tree.map((name) => [name, content("")])),
  });
  const changes = Object.entries(probes).map(([id, [before, after]]) => ({
    id,
    label: "behavior",
    before: observed(before),
    after: observed(after),
  }));
  return groupChanges(changes, (hash) => bytes.get(hash)).map(({ members }) => members.map(({ id }) => id).join(" "));
}

const flag = (words) => [{ stdout: `${words}: false\n` }, { stdout: `${words}: true\n` }];
const lost = (...tree) => [{ tree }, {}];
const reworded = (n, exit = 0) => [{ stderr: `warning: input ${n}\n` }, { exit, stderr: `notice: input ${n}\n` }];

test.each([
  [
    "the same new value under another name is another edit",
    { a: flag("a debug"), b: flag("b debug"), c: flag("c admin") },
    ["c", "a b"],
  ],
  [
    "a probe that lost more files is not hidden behind one that lost fewer",
    { a: lost("a"), b: lost("b"), many: lost("a", "b", "c") },
    ["many", "a b"],
  ],
  [
    "a changed exit code comes before reworded stderr, even when it is the more common",
    { a: reworded(1), b: reworded(2, 1), c: reworded(3, 1) },
    ["b c", "a"],
  ],
])("%s", (_rule, probes, groups) => {
  expect(grouped(probes)).toEqual(groups);
});
