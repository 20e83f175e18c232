import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { verdictOf } from "../../src/compare/verdict.js";
import { brokenImports } from "../../src/languages/javascript/change/broken-imports.js";
import { WITNESS_VARIABLE } from "../../src/languages/javascript/protocol.js";
import { changeOf } from "./change-of.js";

const PRELOAD = new URL("../../dist/tests/witnesses.cjs", import.meta.url).pathname;

/** The places that are not compared once `script` has run on both sides, with the exports of a.js as `a`. */
const openAfter = (files, edits, script) => verdictAfter(files, edits, script).lines.unreached;

function verdictAfter(files, edits, script = "") {
  const { sides, change } = changeOf(files, edits);
  const witnessed = Object.entries(script ? sides : {}).flatMap(([name, { folder, top }]) => {
    folder.write({ ...Object.fromEntries(change.counted[name]), log: "" });
    const env = { [WITNESS_VARIABLE]: JSON.stringify({ top, watched: change.watched, log: `${top}/log` }) };
    execFileSync(process.execPath, ["-r", PRELOAD, "-e", `const a = require("./a.js"); ${script}`], { cwd: top, env });
    const reports = folder.read("log").split("\n").slice(0, -1).map(JSON.parse);
    return reports.map((each) => (typeof each === "number" ? `${name}:${each}` : each));
  });
  const evidence = { places: change.places, witnessed: new Set(witnessed), accepted: new Set(), differences: 0 };
  return verdictOf({ ...evidence, isComplete: true });
}

const F = "export function f(list) {\n  let sum = 0;\n  for (const item of list) sum += item;\n  return sum;\n}\n";
const G = "function g(x) {\n  return x > 1 ? x : -x;\n}\n";

test.for([
  ["comments and layout", { "a.js": "f(1, 'a') // one" }, { "a.js": 'f(\n  1,\n  "a",\n);' }],
  ["types", { "a.ts": "const f = (a) => a;" }, { "a.ts": "type A = 1; const f = <T>(a?: T): T => a! as T;" }],
  ["quoted keys and braces", { "a.js": "if (x) f({ a: 1 });" }, { "a.js": 'if (x) { f({ "a": 1 }); }' }],
  ["a renamed variable", { "a.js": F }, { "a.js": [/\bsum\b/g, "total"] }],
  ["reordered functions", { "a.js": `${F}${G}g();` }, { "a.js": `${G}${F}g();` }],
  ["reordered imports", { "a.js": 'import { a, b } from "x";\na(b);' }, { "a.js": ["a, b }", "b, a }"] }],
  ["a new export with a helper", { "a.js": F }, { "a.js": `${F}${G}export const h = (x) => g(x) || 1;` }],
  ["a new CommonJS export", { "a.js": "module.exports = { a: 1 };" }, { "a.js": `${G}module.exports = { a: 1, g };` }],
  ["a function that is exported now", { "a.js": `${G}g();` }, { "a.js": `export ${G}g();` }],
  [
    "a new method",
    { "a.js": "export class A { m() {} }" },
    { "a.js": "export class A { m() {} size() { return 1; } }" },
  ],
  [
    "a new file that is only passed on",
    { "a.js": F },
    { "b.js": `export ${G}`, "a.js": `${F}export * from "./b.js";` },
  ],
  ["a function that nothing used", { "a.js": F + G }, { "a.js": F }],
  ["docs, CI and a linter", { "a.js": F }, { "README.md": "a", ".github/a.yml": "a", ".eslintrc.json": "{}" }],
  ["a test", { "a.test.js": 'test("a", () => {});' }, { "a.test.js": ['"a"', '"b"'] }],
  ["a description", { "package.json": '{ "description": "a" }' }, { "package.json": ['"a"', '"b"'] }],
  ["the layout of JSON", { "rates.json": '{"a":1}' }, { "rates.json": '{\n  "a": 1\n}\n' }],
  [
    "an option of the type checker",
    { "tsconfig.json": '{\n"a": 1\n}' },
    { "tsconfig.json": ["1", '1,\n"strict": true'] },
  ],
  ["a style sheet", { "a.css": "a {}" }, { "a.css": "b {}" }],
  ["a comment in Python", { "a.py": "x = 1\n" }, { "a.py": "# one\nx = 1\n" }],
])("%s need no comparing", ([, files, edits]) => {
  expect(openAfter(files, edits)).toEqual([]);
});

test.for([
  ["half of a rename", { "a.js": F }, { "a.js": [/\bsum\b(?!;)/g, "total"] }, "a.js:4"],
  ["swapped parameters", { "a.js": "export const f = (a, b) => a - b;" }, { "a.js": ["a, b", "b, a"] }, "a.js:1"],
  [
    "a use whose import is gone",
    { "a.js": 'import { x } from "x";\nexport const f = () => x;' },
    { "a.js": [/.*/, ""] },
    "a.js:2",
  ],
  ["a deleted script", { "run.js": "go();" }, { "run.js": null }, "run.js:1"],
  [
    "a new method that the language calls",
    { "a.js": "export class A {}" },
    { "a.js": ["{}", "{ toJSON() {} }"] },
    "a.js:1",
  ],
  ["source in a folder named tests", { "src/tests/a.js": F }, { "src/tests/a.js": ["+=", "-="] }, "src/tests/a.js:3"],
  ["a prompt that the program reads", { "a.js": 'read("ask.md");', "ask.md": "a" }, { "ask.md": "b" }, "ask.md:1"],
  ["source with the name of a doc", { "history.js": F }, { "history.js": ["+=", "-="] }, "history.js:3"],
  [
    "data with the name of a test",
    { "a.js": 'read("api-spec.txt");', "api-spec.txt": "a" },
    { "api-spec.txt": "b" },
    "api-spec.txt:1",
  ],
  [
    "a dependency of another package in the repository",
    { "tax/a.js": 'import "x";', "tax/package.json": '{ "dependencies": { "x": "1" } }' },
    { "tax/package.json": ['"1"', '"2"'] },
    "tax/package.json:1",
  ],
  ["a row of YAML", { "a.yml": "a: 1\nb: 2\n" }, { "a.yml": ["2", "3"] }, "a.yml:2"],
  ["another language", { "a.go": "a\nb\n" }, { "a.go": "a\nc\n" }, "a.go:2"],
  [
    "the published files",
    { "package.json": '{ "files": ["a"] }' },
    { "package.json": ['"a"', '"b"'] },
    "package.json:1",
  ],
  ["a new setting of the compiler", { "a.js": F }, { ".babelrc": "{}" }, ".babelrc:1"],
  [
    "a dependency that users no longer get",
    { "a.js": 'import "x";', "package.json": '{ "dependencies": { "x": "1" } }' },
    { "package.json": ["dependencies", "devDependencies"] },
    "package.json:1",
  ],
])("%s has to be compared", ([, files, edits, place]) => {
  expect(openAfter(files, edits)).toContain(place);
});

const fn = (body, top = "") => ({ "a.js": `${top}\nexports.f = (x) => ${body};\nexports.g = () => 0;` });
const RATES = '{ "de": 19, "fr": 20 }';

test.for([
  ["a branch", fn("x ? 0 : 20"), "a.f(true)", "a.f(false)"],
  ["a fallback", fn("x || 20"), "a.f(1)", "a.f(0)"],
  ["a statement after a guard", fn("{ if (x) return; return 20; }"), "a.f(1)", "a.f(0)"],
  ["a case", fn("{ switch (x) { case 1: return 20; } }"), "a.f(0)", "a.f(1)"],
  ["a default", fn("(({ n = 20 }) => n)(x)"), "a.f({ n: 0 })", "a.f({})"],
  ["an optional call", fn("x?.(20)"), "a.f()", "a.f(String)"],
  ["a constant", fn("x > MOST", "const LEAST = 20, MOST = 2 * LEAST;"), "a.g()", "a.f(1)"],
  ["an entry of a table", fn("RATES[x]", `const RATES = ${RATES};`), 'a.f("de")', 'a.f("fr")'],
  ["one of a frozen table", fn("RATES[x]", `const RATES = Object.freeze(${RATES});`), 'a.f("de")', 'a.f("fr")'],
  ["one of a table in a function", fn(`(${RATES})[x]`), 'a.f("de")', 'a.f("fr")'],
  ["one of a Map", fn("RATES.get(x)", 'const RATES = new Map([["de", 19], ["fr", 20]]);'), 'a.f("de")', 'a.f("fr")'],
  [
    "one of a list",
    fn("ALL.find(({ id }) => id === x).n", "const ALL = [{ id: 0, n: 20 }, { id: 1 }];"),
    "a.f(1)",
    "a.f(0)",
  ],
  ["one of JSON that is required", { ...fn('require("./r.json")[x]'), "r.json": RATES }, 'a.f("de")', 'a.f("fr")'],
  [
    "one of JSON that is read",
    { ...fn('JSON.parse(require("fs").readFileSync("r.json"))[x]'), "r.json": RATES },
    'a.f("de")',
    'a.f("fr")',
  ],
  ["a text file", { ...fn('require("fs").readFileSync("r.txt")'), "r.txt": "20" }, "a.g()", "a.f()"],
  [
    "another file's constant",
    { ...fn("x > MOST", 'const { MOST } = require("./b");'), "b.js": "exports.MOST = 20;" },
    "a.g()",
    "a.f(1)",
  ],
  ["the path of a route", fn("handlers[x]()", "const handlers = [];\nhandlers.push(() => 1, 20);"), "a.g()", "a.f(0)"],
  ...[
    ["in the same file", "function list() {}", "list"],
    ["in another file", 'const b = require("./b");', "b.list"],
    ["in another file, under a wrapper", 'const { show } = require("./b"); const safe = (f) => f;', "safe(show)"],
  ].map(([where, head, handler]) => [
    `the path of a route whose handler is ${where}`,
    {
      ...fn(
        "routes[x][1]()",
        `${head}\nconst routes = [];\nconst on = (...route) => routes.push(route);\non(20, ${handler});`,
      ),
      "b.js": "const show = () => 1;\nmodule.exports = { list() {}, show };",
    },
    "a.g()",
    "a.f(0)",
  ]),
])("%s is compared only when it is used", ([, files, missing, reaching]) => {
  const path = Object.keys(files).find((each) => files[each].includes("20"));
  const open = (script) => openAfter(files, { [path]: ["20", "2"] }, script).length > 0;
  expect([open(missing), open(reaching)]).toEqual([true, false]);
});

const ROUTER = `const routes = {};
const router = { get: (path, handler) => { routes[path] = handler; return router; }, use() {}, post() {} };
exports.ask = (path) => routes[path]();\n`;
const inFactory = (routes) => ({ "a.js": `${ROUTER}exports.make = () => {\n${routes}\n};` });

test.for([
  ["inline", 'router.get("/old", () => 1);'],
  ["a function beside it", 'function list() {}\nrouter.get("/old", list);'],
  ["a constant beside it", 'const list = () => 1;\nrouter.get("/old", list);'],
  ["a member of an instance", 'const notes = new (class { list = () => 1; })();\nrouter.get("/old", notes.list);'],
  ["in a chain", 'router.get("/old", () => 1).get("/other", () => 2);'],
])("a route that a function declares is compared once its handler has run, which is %s", ([, routes]) => {
  const open = (script) => openAfter(inFactory(routes), { "a.js": ["/old", "/new"] }, script).length > 0;
  const ask = 'try { a.ask("/old"); } catch { a.ask("/new"); }';
  expect([open("a.make()"), open(`a.make(); ${ask}`)]).toEqual([true, false]);
});

test.for([
  ['get("/items/:id"', true],
  ['get("/*rest"', true],
  ['use("/items"', true],
  ['get("/items/:id/notes"', false],
  ['get("/users/:id"', false],
  ['post("/items/:id"', false],
  ['use("/users"', false],
])("where %s moves ahead of /items/newest, whether that route has to be compared is %s", ([start, expected]) => {
  const moved = `router.${start}, () => 0);\n`;
  const others = ["/a", "/b", "/c", "/items/newest", "/d", "/e", "/f"].map(
    (path, at) => `router.get("${path}", () => ${at} + 1);\n`,
  );
  const open = openAfter(inFactory(others.join("") + moved), inFactory(moved + others.join("")), "a.make()");
  expect(open.includes("a.js:9")).toBe(expected);
});

test.for([
  ["is dropped", ["app.use(lib.json());", ""], true],
  ["gets an option", ["json()", "json({ limit: 1 })"], true],
  ["changes places within its call", ["lib.serve, lib.page", "lib.page, lib.serve"], true],
  ["is imported under another name", [/\blib(?!")/g, "web"], false],
  ["moves into a function", [/app\.use\(lib\.json.*/, "function add() { $& }\nadd();"], false],
])("where a library's middleware %s, whether it has to be accepted is %s", ([, edit, expected]) => {
  const text =
    'const lib = require("lib");\nconst app = lib();\napp.use(lib.json());\napp.use("/a", lib.serve, lib.page);\n';
  const { places } = changeOf({ "a.js": text }, { "a.js": edit }).change;
  expect(places.some(({ kind, witnesses }) => kind === "code" && witnesses.length === 0)).toBe(expected);
});

test("a route that is declared twice has not moved", () => {
  const files = inFactory('router.get("/a", () => 1);\nrouter.use(String);\nrouter.get("/a", () => 2);\nreturn 20;');
  expect(openAfter(files, { "a.js": ["20", "2"] }, "a.make()")).toEqual([]);
});

test.for([
  ["a guard", "{\n  if (x) return 20;\n}", "no scenario ran it (`return 2;`, the old `return 20;`)"],
  ["a branch", "(x ? 20 : 0)", "no scenario ran it (`2`, the old `20`)"],
  ["a block", "{\n  if (x) {\n    return 20;\n  }\n}", "no scenario ran it"],
])("where only a part of a line has not run, that part is named: %s", ([, body, why]) => {
  expect(verdictAfter(fn(body), { "a.js": ["20", "2"] }, "a.f(0)").notCompared).toMatchObject([{ why }]);
});

test("code that a rewrite drops must have run on the old side", () => {
  const files = fn("{\n  if (x < 0) return fail(x);\n  return x + x;\n}", "const fail = String;");
  const edits = { "a.js": [/\{\n.*\}/s, "2 * x"] };
  expect([openAfter(files, edits, "a.f(1)"), openAfter(files, edits, "a.f(1), a.f(-1)")]).toEqual([["a.js:2"], []]);
});

test("a function that has only moved needs no more than to be entered", () => {
  const files = fn("g(x)", G);
  const edits = { "a.js": [G, 'const { g } = require("./b.js");'], "b.js": `${G}module.exports = { g };` };
  expect([openAfter(files, edits, "a.g()").length > 0, openAfter(files, edits, "a.f(2)")]).toEqual([true, []]);
});

const USER = {
  "a.js": 'import { b } from "./index.js";\nb();',
  "index.js": 'export * from "./b.js";',
  "b.js": "export const b = 1;",
};

test.for([
  ["a deleted file", { "b.js": null }, ['index.js:1 there is no module "./b.js"']],
  ["a renamed export", { "b.js": ["b =", "c ="] }, ["a.js:1 index.js does not export b"]],
  ["a misspelt path", { "a.js": ["index", "idnex"] }, ['a.js:1 there is no module "./idnex.js"']],
  ["an export that moves", { "b.js": 'export * from "./c.js";', "c.js": USER["b.js"] }, []],
  ["a move to CommonJS", { "b.js": "exports.b = 1;" }, []],
])("imports after %s", ([, edits, broken]) => {
  const { change } = changeOf(USER, edits);
  expect(
    brokenImports(change.files, change.sources).map(({ file, line, cause }) => `${file}:${line} ${cause}`),
  ).toEqual(broken);
});
