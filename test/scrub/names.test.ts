import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { OutputScrubber } from "../../src/run/output-scrubber.js";
import { observeTree } from "../../src/run/output-tree.js";
import { suggestNoise } from "../../src/scrub/suggest-rules.js";
import { temporaryFolder } from "../support/index.js";

const own = { root: "", tmp: [] };
const DIGITS = { pattern: "\\d+", with: "N" };

/** The frozen names of a folder with these files, each with its frozen text. */
function frozen(files, scrub = [DIGITS], rules = 2) {
  const store = (capture) => ({ hash: capture.bytes.toString(), large: false });
  const scrubber = new OutputScrubber({ scrub, sort: false, timeout: 30, rules }, own, 1024, store);
  const folder = temporaryFolder();
  folder.write(files);
  const { seen } = observeTree(folder.root, scrubber, rules);
  return Object.fromEntries([...seen].map(([name, { hash }]) => [name, hash]));
}

test("names are scrubbed, but not under rules 1", () => {
  expect(frozen({ "v1/a.2.css": "see 2" })).toEqual({ "vN/a.N.css": "see N" });
  expect(frozen({ "v1/a.2.css": "see 2" }, [DIGITS], 1)).toEqual({ "v1/a.2.css": "see N" });
});

test("twins are all kept, in an order that the noise does not decide", () => {
  const twins = frozen({ a1: "1 x", a2: "2 y", a3: "3 y" });
  expect(Object.keys(twins)).toEqual(["aN", "aN (2)", "aN (3)"]);
  expect(frozen({ a1: "1 y", a2: "2 y", a3: "3 x" })).toEqual(twins);
  expect(frozen({ a1: "1 y", a2: "2 x", a3: "3 x" })).not.toEqual(twins);
});

test("a twin never takes the name of another file", () => {
  const files = frozen({ a1: "x", a2: "y", "aN (2)": "z" }, [{ pattern: "a\\d", with: "aN" }]);
  expect(Object.values(files).sort()).toEqual(["x", "y", "z"]);
});

test("the files of twin folders stay together", () => {
  const folders = frozen({ "1/a": "p", "1/b": "q", "2/a": "r", "2/b": "s" });
  expect(frozen({ "2/a": "p", "2/b": "q", "1/a": "r", "1/b": "s" })).toEqual(folders);
  expect(frozen({ "1/a": "p", "1/b": "s", "2/a": "r", "2/b": "q" })).not.toEqual(folders);
});

test("UUIDs in names get the same numbers whatever their values", () => {
  const [A, B, C] = Array.from({ length: 3 }, () => randomUUID()).sort();
  const tree = (a, b, c) => frozen({ [a]: "", [b]: "", [c]: `I am ${c}`, index: `first ${a}` }, ["uuid"]);
  expect(tree(C, B, A)).toEqual(tree(A, B, C));
  expect(tree(B, A, C)).toEqual(tree(A, B, C));
});

test("a rule is suggested for noise in a name", () => {
  const sample = (name) => ({ own, outputs: [], tree: [{ name, bytes: Buffer.from("x") }] });
  const suggest = (...names) => suggestNoise([names.map(sample)], { canSort: true })?.scrub;
  expect(suggest("run_20240304-090506.log", "run_20240304-090507.log")).toEqual(["timestamp"]);
  expect(suggest("a.log", "b.log")).toBeUndefined();
});
