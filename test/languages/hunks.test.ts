import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { causeOf, idOf } from "../../src/compare/causes/cause.js";
import { EditList, withNeeds } from "../../src/compare/causes/edit-list.js";
import { hunksOf } from "../../src/languages/javascript/change/hunks/index.js";
import { SourceFile } from "../../src/languages/javascript/source/source-file.js";
import { OWN_MODULES } from "../support/vitest.js";
import { changeOf } from "./change-of.js";

const listOf = (files, edits) => new EditList(hunksOf(changeOf(files, edits).change));
const altering = (list) => list.all.filter(({ role }) => role === "alters");
const linesOf = (edit) =>
  causeOf([edit])
    .at.map(({ file, line }) => `${file}:${line}`)
    .join();
const alone = (list, edit, path = "a.js") => String(list.programWith(withNeeds([edit])).get(path));
const plain = (text) => text.replace("// @ts-nocheck", "").replace(/\s+/g, " ").trim();

test.for([
  [
    "two on one line",
    'f({ unit: "usd", free: n >= 100 });',
    'f({ unit: "USD", free: n > 100 });',
    ['f({ unit: "USD", free: n >= 100 });', 'f({ unit: "usd", free: n > 100 });'],
  ],
  ["two in one number", "x = n * 2 + 5;", "x = n * 3 + 50;", ["x = n * 3 + 5;", "x = n * 2 + 50;"]],
  [
    "a new field and a dropped one",
    "x = { a: 1, b: 2, c: 3 };",
    "x = { z: 0, a: 1, b: 2 };",
    ["x = { z: 0, a: 1, b: 2, c: 3 };", "x = { a: 1, b: 2, };"],
  ],
  ["a new argument", "f(); g(1);", "f(0); g(1, 2);", ["f(0); g(1);", "f(); g(1, 2);"]],
  ["two that change places", "x = a - b;", "x = b - a;", ["x = b - a;"]],
  ["a statement that moves", "a(); b(1); c(2, 3);", "b(1); c(2, 3); a();", ["b(1); c(2, 3); a();"]],
  [
    "an edit beside a rename, which it takes along",
    "function f(p) { log(p); return { p, n: 2 }; }",
    "function f(price) { return { p: price, n: price }; }",
    ["function f(p) { return { p, n: 2 }; }", "function f(price) { log(price); return { p: price, n: price }; }"],
  ],
  [
    "a new variable and its uses",
    "function f(a) { g(a.b(), 1); h(a.b()); }",
    "function f(a) { const b = a.b(); g(b, 2); h(b); }",
    ["function f(a) { const b = a.b(); g(b, 1); h(b); }", "function f(a) { g(a.b(), 2); h(a.b()); }"],
  ],
  [
    "each call of a new helper",
    "f(x + 1); g(y + 1);",
    "function inc(n) { return n + 1; } f(inc(x)); g(inc(y));",
    [
      "function inc(n) { return n + 1; } f(inc(x)); g(y + 1);",
      "function inc(n) { return n + 1; } f(x + 1); g(inc(y));",
    ],
  ],
  [
    "a renamed field",
    "class A { set(v) { this.all = v; } get() { return this.all + 1; } } new A();",
    "class A { set(v) { this.items = v; } get() { return this.items + 2; } } new A();",
    [
      "class A { set(v) { this.items = v; } get() { return this.items + 1; } } new A();",
      "class A { set(v) { this.all = v; } get() { return this.all + 2; } } new A();",
    ],
  ],
  ["a keyword and a value", "var a = 1; f(a);", "const a = 2; f(a);", ["const a = 1; f(a);", "var a = 2; f(a);"]],
  [
    "a new branch before one that has changed",
    "if (a) f(); else if (b) g(1); else h();",
    "if (a) f(); else if (c) i(); else if (b) g(2); else h();",
    ["if (a) f(); else if (c) i(); else if (b) g(1); else h();", "if (a) f(); else if (b) g(2); else h();"],
  ],
  ["a condition around a value", "f(a);", "f(a.length ? a : undefined);", ["f(a.length ? a : undefined);"]],
  ["a call around a call", "x = f(a);", "x = g(f(a));", ["x = g(f(a));"]],
  ["another function with other arguments", "x = parseInt(a, 10);", "x = Number(a);", ["x = Number(a);"]],
  ["one more condition", "x = a && b;", "x = a && b && c;", ["x = a && b && c;"]],
  ["parentheses that matter", "x = a * b;", "x = a * (b + 1);", ["x = a * (b + 1);"]],
  ["comments and layout", "f(1, 'a') // one", 'f(\n  1,\n  "a",\n);', []],
])("edits stand alone: %s", ([, before, after, programs]) => {
  const list = listOf({ "a.js": before }, { "a.js": after });
  expect(altering(list).map((edit) => plain(alone(list, edit)))).toEqual(programs);
});

test.for([
  ["a.json", '{ "de": 19, "fr": 20 }\n', '{ "de": 7, "fr": 2 }\n', ['{ "de": 7, "fr": 20 }', '{ "de": 19, "fr": 2 }']],
  ["a.rb", "x = 1\nif x >= 2\n", "x = 3\nif x > 2\n", ["x = 3 if x >= 2", "x = 1 if x > 2"]],
  ["a.rb", "n = 1\nf(n)\ng(1)\n", "count = 1\nf(count)\ng(2)\n", ["count = 1 f(count) g(1)", "n = 1 f(n) g(2)"]],
])("the words of another language stand alone: %s %s", ([path, before, after, programs]) => {
  const list = listOf({ [path]: before }, { [path]: after });
  expect(altering(list).map((edit) => plain(alone(list, edit, path)))).toEqual(programs);
});

test("a function that moves to a new file is one edit, at the line that has changed", () => {
  const tax = (rate) => `function tax(net) {\n  const gross = net * ${rate};\n  return Math.round(gross);\n}\n`;
  const use = "export const total = (net) => tax(net);\n";
  const list = listOf(
    { "a.js": tax(1.2) + use },
    { "a.js": `import { tax } from "./tax.js";\n${use}`, "tax.js": `export ${tax(1.02)}` },
  );
  const [edit, ...others] = altering(list);
  expect([linesOf(edit), others]).toEqual(["tax.js:2", []]);
  expect(alone(list, edit, "tax.js")).toContain("1.02");
});

test("an id outlasts other edits and another indentation, but not another edit of its own code", () => {
  const before = 'function f(n) {\n  const unit = "usd";\n  return [unit, n >= 100];\n}\nf(1);\n';
  const ids = (after, old = before) => altering(listOf({ "a.js": old }, { "a.js": after })).map((edit) => idOf([edit]));
  const intended = before.replace("usd", "USD");
  const [id] = ids(intended);
  expect(ids(`// Prices.\n${intended.replace(">=", ">")}`)[0]).toBe(id);
  expect(ids(intended.replaceAll("\n", "\r\n"), `g();\n${before}`.replaceAll("\n", "\r\n"))).toContain(id);
  expect(ids(before.replace("usd", "EUR"))).not.toContain(id);
});

test("the same edit on two equal lines has two ids, and an id names only its own", () => {
  const list = listOf({ "a.js": "f(1);\ng();\nf(1);\n" }, { "a.js": "f(2);\ng();\nf(2);\n" });
  const [first, second] = list.all;
  expect(list.named(new Set([idOf([second]), "0123456789"]))).toEqual([[second]]);
  expect(list.named(new Set([idOf([first, second])]))).toEqual([[first, second]]);
});

test.for([
  ["cookie-0.7.0/index.js", "cookie-0.7.1/index.js"],
  ["marked-15.0.6/lib/marked.esm.js", "marked-15.0.11/lib/marked.esm.js"],
  ["svgo-3.3.2/plugins/convertPathData.js", "svgo-4.0.0/plugins/convertPathData.js"],
  ["svgo-3.3.2/lib/path.js", "svgo-4.0.0/lib/path.js"],
  ["tailwind-merge-2.4.0/src/lib/merge-classlist.ts", "tailwind-merge-2.5.0/src/lib/merge-classlist.ts"],
])("from %s to %s, every program on the way parses, and the last is the new one", (paths) => {
  const [before, after] = paths.map((path) => readFileSync(`${OWN_MODULES}/${path}`, "utf8"));
  const name = `a.${paths[0].split(".").at(-1)}`;
  const list = listOf({ [name]: before }, { [name]: after });
  expect(list.all.length).toBeGreaterThan(0);
  const programs = list.all.map((_, at) => String(list.programWith(list.all.slice(0, at + 1)).get(name)));
  expect(programs.filter((text) => !SourceFile.of(name, text)).length).toBe(0);
  expect(listOf({ [name]: programs.at(-1) }, { [name]: after }).all).toEqual([]);
});
