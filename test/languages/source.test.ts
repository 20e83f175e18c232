import { expect, test } from "vitest";
import { printExpression } from "../../src/languages/javascript/calls/expression.js";
import { changedSignatures, ownClasses } from "../../src/languages/javascript/source/declarations.js";
import { ModuleGraph } from "../../src/languages/javascript/source/module-graph.js";
import { closedCode } from "../../src/languages/javascript/tests/callbacks.js";
import { TestFiles } from "../../src/languages/javascript/tests/test-files.js";
import { temporaryFolder } from "../support/index.js";

test("a class's hidden members and name", () => {
  const old = [
    [
      "a.ts",
      "export class A { private x = 1; constructor(protected y = 2, public z) {} } class B {} export class C {}",
    ],
  ];
  const now = [["a.ts", "class A {} export { A }; class B {}"]];
  expect(ownClasses({ old, new: now }).old).toEqual({
    A: { hidden: ["x", "y"], isNamed: true },
    B: { hidden: [], isNamed: false },
    C: { hidden: [], isNamed: false },
  });
});

test("which signatures have changed", () => {
  const old = [
    ["a.js", "function a(x) {} const b = (x, y) => 1; class C { constructor(x) {} m(x = 1) {} } const gone = 1;"],
  ];
  const now = [
    ["a.js", "function a(x) { 2; } const b = ({ x, y }) => 1; class C { constructor(x, y) {} m(x = 2) {} }"],
  ];
  expect([...changedSignatures({ old, new: now })].sort()).toEqual(["C", "b", "gone"]);
});

function filesOf(files, programs = [], changed = []) {
  const folder = temporaryFolder();
  folder.write(files);
  return new TestFiles(new ModuleGraph(folder.root, Object.keys(files)), {
    prefix: "",
    programs,
    changed: new Set(changed),
  });
}

const PROJECT = {
  "package.json": '{ "name": "shop", "main": "src/index.js", "dependencies": { "tax": "1" } }',
  "vitest.config.js": 'export default { test: { setupFiles: "./src/setup.js" } };',
  "src/setup.js": 'import "./db.js";\nbeforeEach(() => {});',
  "src/db.js": "export {};",
  "src/index.js": 'export * from "./tests/grade.js";',
  "src/tests/grade.js": "export const grade = 1;",
  "src/lib/tax.ts": "export {};",
  "src/lib/cart/index.ts": 'import "../tax.js";',
  "test/helper.js": 'export * from "shop";',
  "test/fixtures/input.js": 'test("it is only data");',
  "test/own.test.js": 'import "./helper.js"; import "tax";',
  "test/alias.test.js": 'import "@/lib/cart";',
  "test/computed.test.js": "await import(name);",
};

test("tests, what serves them, and what they reach", () => {
  const files = filesOf(PROJECT);
  expect(files.tests).toEqual(["test/own.test.js", "test/alias.test.js", "test/computed.test.js"]);
  expect([...files.code].slice(3).sort()).toEqual(["src/setup.js", "test/helper.js"]);
  expect(
    ["src/tests/grade.js", "test/fixtures/input.js", "vitest.config.js"].map((path) => files.isOfTests(path)),
  ).toEqual([false, true, false]);
  const sourcesOf = (path) =>
    files.reachOf(path) && [...files.reachOf(path)].filter((each) => !files.isOfTests(each)).sort();
  expect(sourcesOf("test/own.test.js")).toEqual(["src/db.js", "src/index.js", "src/tests/grade.js"]);
  expect(sourcesOf("test/alias.test.js")).toEqual(["src/db.js", "src/lib/cart/index.ts", "src/lib/tax.ts"]);
  expect(sourcesOf("test/computed.test.js")).toBeUndefined();
});

test("a script that exports nothing is a test, unless it has changed", () => {
  const files = { "check.js": 'require("./server.js");', "server.js": "listen();" };
  expect(filesOf(files, ["check.js"], ["server.js"]).tests).toEqual(["check.js"]);
});

test.for([
  ["({ a, b: [c] }) => Math.max(a, c)", "({ a, b: [c] }) => Math.max(a, c)"],
  ["decode(text) { return this.x + text; }", "function (text) { return this.x + text; }"],
  ["function f(n) { const m = n; return f(m); }", "function f(n) { const m = n; return f(m); }"],
  ["() => this.x", undefined],
  ["() => name", undefined],
  ["() => ({ seen })", undefined],
  ["() => { { let a; } return a; }", undefined],
  ['() => import("./a.js")', undefined],
])("the callback %s", ([source, written]) => {
  const code = closedCode(source);
  expect(code && printExpression(code)).toBe(written);
});
