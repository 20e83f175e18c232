import { expect, test } from "vitest";
import { expectOutcome, freeze } from "../support/index.js";
import { testFile, vitestProject } from "../support/vitest.js";

/** Source text for a probe's body, before and after a change that must not go unnoticed. */
const CHANGES = {
  "line ending": ['"a\\nb"', '"a\\rb"'],
  "final newlines": ['"x\\n\\n"', '"x"'],
  "lone surrogate": ['"\\ud800"', '"\\ud801"'],
  byte: ["Uint8Array.of(0xff)", "Uint8Array.of(0xfe)"],
  "text to bytes": ['"a"', 'Buffer.from("a")'],
  zero: ["0", "-0"],
  "number to bigint": ["1", "1n"],
  bigint: ["1n", "2n"],
  "string to number": ['"1"', "1"],
  "undefined to null": ["undefined", "null"],
  class: ["new (class A {})()", "new (class B {})()"],
  map: ["new Map([[1, 2]])", "new Map([[1, 3]])"],
  set: ["new Set([1])", "new Set([2])"],
  cause: ['fail(new Error("x", { cause: 1 }))', 'fail(new Error("x", { cause: 2 }))'],
  code: ['fail(Object.assign(new Error("x"), { code: "A" }))', 'fail(Object.assign(new Error("x"), { code: "B" }))'],
  "thrown to returned": ['fail(new Error("x"))', 'new Error("x")'],
  headers: ['new Headers({ a: "1" })', 'new Headers({ a: "2" })'],
  "key order": ["({ a: 1, b: 2 })", "({ b: 2, a: 1 })"],
  "one character in a long line": ['"a".repeat(8000)', '"a".repeat(4000) + "b" + "a".repeat(3999)'],
  "every one of many lines": ['"a\\n".repeat(40000)', '"b\\n".repeat(40000)'],
  "the end of a large value": ['"a".repeat(300000) + "1"', '"a".repeat(300000) + "2"'],
};

const bodies = (side: 0 | 1) => `
  const fail = (error) => { throw error; };
  export default {
    ${Object.entries(CHANGES)
      .map(([name, sides]) => `"${name}": () => ${sides[side]},`)
      .join("\n")}
    "sorted keys": () => ${CHANGES["key order"][side]},
    stack: () => ${side ? '(function deeper() { fail(new Error("x")); })()' : 'fail(new Error("x"))'},
    cycle: () => { const ring = {}; ring.next = ring; return ring; },
  };`;
const PROBES = testFile(`
  import bodies from "./bodies.js";
  for (const [name, body] of Object.entries(bodies)) probe(name, { sortKeys: name === "sorted keys" }, body);`);

test("every small change to a value is red, with a bounded diff, and nothing else is", async () => {
  const repo = await freeze(vitestProject({ "v.test.js": PROBES, "bodies.js": bodies(0) }));
  repo.write({ "bodies.js": bodies(1) });
  const ids = Object.keys(CHANGES).map((name) => `v.test.js > ${name}`);

  const reply = await repo.json("verify");
  expectOutcome(reply, "behavior", ids);
  expect(reply.counts.pass).toBe(3);
  const diff = (name: string) => reply.failures[`v.test.js > ${name}`].diff;
  expect(diff("line ending")).toMatch(/\\r|␍/);
  expect(diff("byte")).toMatch(/ff.*fe/is);
  expect(diff("bigint")).toMatch(/1n.*2n/s);
  expect(diff("one character in a long line")).toContain("aaabaaa");
  expect(diff("one character in a long line").length).toBeLessThan(2000);
  expect(diff("every one of many lines").split("\n").length).toBeLessThan(60);

  const plain = await repo.vitest("run");
  expect(plain.output).toContain(`${ids.length} failed | 3 passed`);
  expect(plain.output.length).toBeLessThan(100_000);
});
