import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { examplesOfTests } from "../../src/actions/capture/from-tests.js";
import { openWorkingSide } from "../../src/compare/sides/open.js";
import { findProject } from "../../src/git/project.js";
import { ownFilesOf } from "../../src/languages/javascript/calls/entry-points.js";
import { printExpression } from "../../src/languages/javascript/calls/expression.js";
import { subjectOf } from "../../src/languages/javascript/calls/subject.js";
import { javascriptPackages } from "../../src/languages/javascript/packages/index.js";
import { TomlDocument } from "../../src/manifest/document.js";
import { parseManifest } from "../../src/manifest/manifest.js";
import { Scratch } from "../../src/process/scratch.js";
import { hostFor } from "../support/calls.js";
import { project, temporaryFolder } from "../support/index.js";
import { OWN_MODULES as PACKAGES } from "../support/vitest.js";

const manifest = (test, more = {}) => ({ "package.json": JSON.stringify({ name: "lib", scripts: { test }, ...more }) });

async function seenIn(files, options = {}, name = "lib") {
  const { host, folder } = hostFor({ ...files, "api.calls.js": `import * as all from "${name}";` });
  const { root } = folder;
  const scope = { file: "api.calls.js", bindings: [], helpers: "" };
  const subject = subjectOf(scope, await host.load(), ownFilesOf(root, host.options.scope));

  const repo = project({ ...files, ".gitignore": "node_modules\n" });
  symlinkSync(PACKAGES, repo.path("node_modules"));
  const { side, close } = await openWorkingSide({
    project: await findProject("capture", repo.root),
    manifest: parseManifest(new TomlDocument("vise.toml", "[vise]\nversion = 1")),
    packages: javascriptPackages,
  });
  const scratch = new Scratch(repo.root);
  onTestFinished(() => [close(), scratch.remove()]);
  const found = (await examplesOfTests(side, { command: [], setup: undefined, scratch, ...options })).of({
    root,
    top: root,
    subject,
  });
  return { ...found, calls: found.calls.map((call) => printExpression(call)) };
}

test("tape: minimist as published, whose script names a coverage tool and a linter that are not installed", async () => {
  const copy = temporaryFolder();
  cpSync(join(PACKAGES, "minimist"), copy.root, { recursive: true });
  const { calls, notes } = await seenIn(copy.files(), {}, "minimist");
  expect(notes).toEqual([]);
  expect(calls).toContain('minimist(["--no-moo"])');
  expect(calls.length).toBeGreaterThan(70);
});

test("Vitest: TypeScript source behind a minified build", async () => {
  const seen = await seenIn({
    ...manifest("tsc --noEmit && vitest --coverage", { type: "module", exports: "./dist/lib.min.js" }),
    "dist/lib.min.js": "const a=t=>t,b=t=>t,c=t=>t;export{a as parse,b as show,c as trim};",
    "src/index.ts": `export * from "./parse"; export { default as show, type Shown } from "./print";
      import { strip } from "./strip"; export { strip as trim };`,
    "src/parse.ts": "export function parse(a: string): string;\nexport function parse(a: any) { return a; }",
    "src/print.ts": "export type Shown = string; export default (n: number): Shown => String(n)",
    "src/strip.ts": 'import { parse } from "./parse"; export const strip = (text: string) => parse(text).trim();',
    "src/parse.test.ts": `import { test } from "vitest"; import { parse } from "./parse"; test("a", () => { parse("a"); });`,
    "test/all.test.ts": `import { expect, test } from "vitest"; import { show, trim } from "../src/index";
      test("b", () => { expect(show(1)).toBe("1"); expect(trim(" b")).toBe("b"); });`,
  });
  expect(seen).toEqual({ calls: ['parse("a")', "show(1)", 'trim(" b")'], unwritable: 0, notes: [] });
});

test("Jest: arguments from its realm, a bundle's getters, and a mocked fs", async () => {
  const seen = await seenIn({
    ...manifest("eslint . && jest", { main: "dist/index.js" }),
    "dist/index.js": `Object.defineProperty(exports, "__esModule", { value: true });
      Object.defineProperty(exports, "take", { enumerable: true, get: () => t }); function t(a) { return a; }`,
    "a.test.js": `jest.mock("fs"); jest.mock("node:fs"); const { take } = require("./dist");
      test("a", () => {
        const shared = 1, cycle = {}; cycle.self = cycle;
        for (const value of [new Date(0), /a/g, new Map([[1, new Set([2n])]]), Buffer.from("hi"), new TypeError("no"),
          { a: [undefined, -0, NaN] }, take, Number, x => x + 1, () => shared, jest.fn(), cycle, Symbol(), "x".repeat(1e5)])
          expect(take(value)).toBe(value);
      });`,
  });
  expect(seen).toEqual({
    calls: [
      "take(((cyclic) => { cyclic.self = cyclic; return cyclic; })({ self: {} }))",
      "take(/a/g)",
      'take(Buffer.from("hi"))',
      "take(Number)",
      'take(new Date("1970-01-01T00:00:00.000Z"))',
      "take(new Map([[1, new Set([2n])]]))",
      'take(new TypeError("no"))',
      "take(take)",
      "take(x => x + 1)",
      "take({ a: [undefined, -0, NaN] })",
    ],
    unwritable: 4,
    notes: [],
  });
});

test("Mocha: ES modules, chains, and only the outermost calls", async () => {
  const seen = await seenIn({
    ...manifest("c8 --100 -r text mocha", { type: "module", main: "index.js" }),
    "index.js": `export class Jar { #items = []; add(item) { this.#items.push(item); return this; } size() { return this.#items.length; } }
      export const adder = (a) => (b) => a + b;
      export function drain(list) { list.length = 0; }
      export async function open(name) { await 0; drain([name]); return { read: (n) => n }; }
      drain(["loading"]);`,
    "test/a.js": `import assert from "node:assert"; import { Jar, adder, drain, open } from "../index.js";
      it("a", async () => {
        assert.equal(new Jar().add("a").size(), 1);
        assert.equal(adder(1)(2), 3);
        drain([1, 2]); drain([1, 2]);
        (await open("f")).read(3);
      });`,
  });
  expect(seen.notes).toEqual([]);
  expect(seen.calls).toEqual([
    '(await open("f")).read(3)',
    "adder(1)",
    "adder(1)(2)",
    "drain([1, 2])",
    "new Jar()",
    'new Jar().add("a")',
    'new Jar().add("a").size()',
    'open("f")',
  ]);
});

test("a cycle of imports, and a class's view of itself", async () => {
  const seen = await seenIn({
    ...manifest("node test.js", { type: "module", main: "index.js" }),
    "index.js": 'export * from "./id.js"; export const base = 1;',
    "id.js": `import { base } from "./index.js";
      export const next = (n) => n + base;
      export class Id {
        static #last = 7;
        static get last() { return this.#last; }
        static after(n) { return this.#last + n; }
        constructor() { if (new.target !== Id) throw new Error("final"); }
      }`,
    "test.js": 'import { next, Id } from "./id.js"; next(Id.last); Id.after(1); new Id();',
  });
  expect(seen).toEqual({ calls: ["Id.after(1)", "new Id()", "next(7)"], unwritable: 0, notes: [] });
});

const TWICE = { "index.js": "exports.twice = (n) => n * 2;" };

test("node:test: a given command, a server on loopback, and an internal namesake", async () => {
  const files = {
    ...manifest("exit 1"),
    ...TWICE,
    "inner.js": "exports.twice = (text) => text + text;",
    "a.test.js": `const { twice } = require("./"); require("./inner").twice("no");
      require("node:test")("a", async () => {
        const server = require("node:http").createServer((_, reply) => reply.end("4"));
        await new Promise((done) => server.listen(0, "127.0.0.1", done));
        twice(await (await fetch("http://127.0.0.1:" + server.address().port)).json());
        server.close(); server.closeAllConnections();
      });`,
  };
  expect(await seenIn(files, { command: ["node", "--test"] })).toEqual({
    calls: ["twice(4)"],
    unwritable: 0,
    notes: [],
  });
});

test.for([
  [
    "fails",
    "node test.js",
    "throw new Error('broken')",
    ["twice(1)"],
    /test.js fails \(Error: broken\).*fails without vise too/,
  ],
  ["hangs", "node test.js", "for (;;);", ["twice(1)"], /was ended after \d+ s without progress.*; make it end/],
  ["lacks its runner", "no-such-runner", "", [], /missing \(.*no-such-runner.*\); install/],
  ["is absent", undefined, "", [], /package.json has no test script.*; add one/],
  ["calls nothing", "true", "", [], /ran none of test.js; give/],
])("a test script that %s", async ([, script, then, calls, note]) => {
  const files = { ...manifest(script), ...TWICE, "test.js": `require("./").twice(1); ${then}` };
  expect(await seenIn(files, { patienceSeconds: 3 })).toMatchObject({ calls, notes: [expect.stringMatching(note)] });
});

test.for([
  ["node check.js", { "check.js": 'require("./").twice(1); // It exports nothing.' }],
  ["node spec/run.js", { "spec/run.js": 'require("..").twice(1);' }],
  ["node all.js", { "all.js": 'require("./checks/a");', "checks/a.js": 'require("..").twice(1);' }],
  ["tape t/*.js", { "t/a.js": 'require("tape")("a", (t) => { require("..").twice(1); t.end(); });' }],
  ["node index.js && node check.js", { "check.js": 'require("./").twice(1);' }],
] as const)("tests whose names do not say so: %s", async ([script, tests]) => {
  const product = {
    "index.js": 'exports.twice = require("./twice").twice; require("./four");',
    "twice.js": TWICE["index.js"],
    "four.js": 'exports.four = require("./twice").twice(2);',
  };
  expect(await seenIn({ ...manifest(script), ...product, ...tests })).toMatchObject({ calls: ["twice(1)"], notes: [] });
});
