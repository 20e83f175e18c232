import { expect, test } from "vitest";
import { parseCallsFile } from "../../src/languages/javascript/calls/calls-file.js";
import { Contract } from "../../src/languages/javascript/inputs/contract.js";
import { compareResults } from "../../src/scenarios/calls/compare.js";
import { serializeAfter } from "../../src/values/serialize.js";

const thrown = (message, name = "TypeError") => ({ text: `throws ${name} {\n  "message": "${message}",\n}\n` });
const extended = (message, line) => ({
  text: serializeAfter("throws ", new TypeError(`${message}\n${line}`), {}).text,
});
const problem = (kind) => ({ problem: { kind } });
const asIs = (text) => text;

test.for([
  [{ text: "1\n" }, { text: "2\n" }, "differs"],
  [thrown("x is not a function"), thrown("y.z is not a function"), "same"],
  [thrown("Class constructor A cannot be invoked without 'new'"), thrown("_A is not a constructor"), "same"],
  [thrown("x is not a function"), thrown("Cannot read properties of null (reading 'a')"), "same"],
  [thrown("x is not a function"), { text: "1\n" }, "differs"],
  [extended("x is not a function", "Report it."), extended("y.z is not a function", "Report it."), "same"],
  [extended("x is not a function", "Report it."), extended("x is not a function", "Ignore it."), "differs"],
  [extended("x is required", "Report it."), extended("y is required", "Report it."), "differs"],
  [thrown("Cannot convert function to JSON"), thrown("Cannot convert function to text"), "differs"],
  [thrown("name is required"), thrown("name is missing"), "differs"],
  [{ text: 'class _A {\n  "b": class B$1 {},\n}\n' }, { text: 'class __A {\n  "b": class B {},\n}\n' }, "same"],
  [{ text: "class Vec2 {}\n" }, { text: "class Vec3 {}\n" }, "differs"],
  [{ text: '{\n  "b": "class _A",\n}\n' }, { text: '{\n  "b": "class A",\n}\n' }, "differs"],
  [{ text: '"class _A"\n' }, { text: '"class A"\n' }, "differs"],
  [{ text: "1\n" }, problem("hangs"), "differs"],
  [{ text: "1\n" }, problem("forbidden"), "differs"],
  [{ text: "1\n" }, problem("reads-outside"), "unknown"],
  [problem("hangs"), { text: "1\n" }, "old-fails"],
  [problem("forbidden"), problem("forbidden"), "unknown"],
])("%j against %j: %s", ([old, now, verdict]) => {
  expect(compareResults(old, now, [asIs, asIs]).verdict).toBe(verdict);
});

test.for([
  ["flags", (code) => RegExp("a", code)],
  ["a BigInt", (code) => BigInt(code)],
  ["a count", (code) => "a".repeat(Object.assign(code, { valueOf: () => -1 }))],
])("an error that quotes a function which was taken for %s is the engine's", ([, misuse]) => {
  const resultWith = (source) => {
    try {
      misuse(new Function(`return ${source}`)());
    } catch (error) {
      return { text: serializeAfter("throws ", error, {}).text };
    }
  };
  const [old, now] = ["function copy(o) {\n  return o;\n}", "(value) => value"].map(resultWith);
  expect(old.text).not.toBe(now.text);
  expect(compareResults(old, now, [asIs, asIs]).verdict).toBe("same");
});

const read = (source) => parseCallsFile("a.js", source).calls.map(({ expression }) => expression);

test.for([
  ['f("other")', true],
  ['f("a", undefined)', true],
  ['f("a", { limit: -0, constructor: 2 })', true],
  ['f("a", { tags: ["b", "c"] })', true],
  ["f()", false],
  ["f(1)", false],
  ['f("a", { limit: "1" })', false],
  ['f("a", { tags: [1] })', false],
  ['f("a", {}, 1)', false],
  ['g("a")', false],
])("%s is in contract: %s", ([call, isAllowed]) => {
  expect(new Contract(read('f("a"); f("b", { limit: 1, tags: ["a"] })')).allows(read(call)[0])).toBe(isAllowed);
});

test.for([
  ["f({ deep: [{ any: null }] })", true],
  ["f(new Map())", true],
  ["f(undefined)", true],
  ["g({ deep: null })", false],
])("a place that takes every type of data takes anything: %s", ([call, isAllowed]) => {
  const examples = read('f(null); f({}); f([]); f(true); f("a"); f(1); g({}); g([]); g(true); g("a"); g(1)');
  expect(new Contract(examples).allows(read(call)[0])).toBe(isAllowed);
});

test.for([
  ["f(1)", false],
  ["f()", false],
  ['f("a", { anchor: 1 })', false],
  ['f("a", { depth: 2 })', true],
  ['f("a", {}, true)', true],
  ["g(2)", true],
])("guesses count only where no example speaks: %s", ([call, isAllowed]) => {
  const guesses = read("f(); f(1, { anchor: 1, depth: 1 }, false); g(1)");
  expect(new Contract(read('f("a", { anchor: "top" }); f("b")'), guesses).allows(read(call)[0])).toBe(isAllowed);
});
