// Instrumented code must mean what it meant.

import { readdirSync, readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { parseProgram } from "../../src/coverage/outline/syntax.js";
import { reportArguments } from "../../src/languages/javascript/change/exported-functions.js";
import { reportOperands } from "../../src/languages/javascript/change/operands.js";
import { SideSources } from "../../src/languages/javascript/change/side-sources.js";
import { instrumentTest } from "../../src/languages/javascript/tests/instrument/index.js";

const instrumented = (text, path = "a.js") =>
  instrumentTest({ path, text, key: "k", isTest: true, fileOf: () => undefined, respell: () => undefined });

/** As if every line had changed. */
function counted(text, path = "a.js") {
  const sources = new SideSources("new", { graph: { files: [], textOf: () => text } });
  const file = sources.fileAt(path);
  sources.witness(file, 0);
  reportArguments(sources, file);
  reportOperands(
    sources,
    file,
    text.split("\n").map((_, at) => ({ path, kind: "code", line: at + 1 })),
  );
  return sources.counted().get(path);
}

const second = (_, value) => value;
const IDLE = {
  ...Object.fromEntries(
    ["enter", "leave", "step", "called", "ran", "named", "entered", "operand"].map((name) => [name, () => {}]),
  ),
  ...Object.fromEntries(
    ["group", "test", "hook", "callee", "args", "returned", "awaited", "value"].map((name) => [name, second]),
  ),
  call: (_, run) => run(),
};

test.for([
  "const o = { n: 1, f() { return this.n; } }; return [o.f(), o['f'](), o?.f(), o.g?.().x, (o.f)()];",
  "const f = (...all) => all; return [f(), f((1, 2)), f((3), 4,), f(...[5]), f`a`[0]];",
  "class A { constructor(n = 1) { this.n = n; } static make() { return A; } } return [new A, new A(2), new (A.make())(3), new A().n];",
  "class A { #f() { return 1; } g() { return this.#f(); } } class B extends A { constructor() { super(); } g() { return super.g() + 1; } } return new B().g();",
  "const f = async (n) => n; return [await f(await f(1)), await (async () => f(2))()];",
  "function* g() { return String(yield 1).repeat(yield 2); } const i = g(); i.next(); i.next('a'); return i.next(2).value;",
  "const all = [x => x, async x => x, () => 1, (a, b,) => b, ({ a }, [b] = []) => a, (a, ...r) => r, () => ({})]; return all.map((f) => f.length);",
  "const named = () => {}; const o = { key: () => {} }; return [named, o.key].map((f) => f.name);",
  "function g() {\nconst f = () => 1\nf()\nf()\nreturn 2 }\nreturn g()",
  "let n = 0\nconst f = () => n++\nf()\nf()\nif (n) f()\nelse f()\nouter: for (;;) { for (const a of [1]) break outer }\nreturn n",
  "return (function () { 'use strict'; return [this, [...arguments].map(() => arguments.length)]; })(1, 2);",
  "const a = 0\nconst b = a || 2, c = b\nif (b) return [c, a ? b : c && b]\nreturn a",
  "let sum = 0; for (const { n = sum } of [{}, { n: 2 }]) sum += n; for (let i = 0; i < 2; i++) sum += i; return sum;",
  "const o = { late: 1, early: 2 }; const x = o.late; const late = x; class K { late = late; } return new K().late;",
  "let n; do { n = (n ?? 0) + 1; } while (n < 3); switch (n) { case n: { const m = n; return m; } }",
  "let reads = 0; const o = { get a() { return ++reads; } }; const f = (p, q = p) => p.a + q.a; return [f(o), reads];",
])("%s", async (body) => {
  const plain = `globalThis.result = test("a", async () => {\n${body}\n});`;
  const resultOf = async (code) => {
    const context = { __vise: IDLE, test: (_, run) => run(), result: undefined };
    runInNewContext(code, context);
    return JSON.stringify(await context.result);
  };
  expect(await resultOf(instrumented(plain).code)).toBe(await resultOf(plain));
  expect(await resultOf(counted(plain))).toBe(await resultOf(plain));
});

test("all of vise's own source and tests still parse, with their lines", () => {
  const paths = ["src/values", "src/compare", "test/values", "test/vitest"].flatMap((folder) =>
    readdirSync(folder).flatMap((name) => (name.endsWith(".ts") ? `${folder}/${name}` : [])),
  );
  for (const path of paths) {
    const text = readFileSync(path, "utf8");
    for (const code of [instrumented(text, path).code, counted(text, path)]) {
      expect(() => parseProgram(path, code), path).not.toThrow();
      expect(code.split("\n").length - text.split("\n").length, path).toBeLessThanOrEqual(3);
    }
  }
});
