import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { printExpression } from "../../src/languages/javascript/calls/expression.js";
import { subjectOf } from "../../src/languages/javascript/calls/subject.js";
import { examplesFromDocs } from "../../src/languages/javascript/inputs/examples/from-docs.js";
import { examplesFromTypes } from "../../src/languages/javascript/inputs/examples/from-types.js";
import { writeWithFolders } from "../../src/util/files.js";

const PARSE = { path: ["parse"], name: "parse", length: 1 };
const MAIN = { path: ["default"], name: "", length: 1 };
const JAR = { path: ["Jar"], name: "Jar", length: 0, methods: [["add", 1]] };

async function examples(source, files, exports) {
  const root = mkdtempSync(join(tmpdir(), "vise-examples-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries({ "package.json": '{"name":"my-lib"}', ...files })) {
    writeWithFolders(join(root, path), text);
  }
  const entry = join(root, "index.ts" in files ? "index.ts" : "index.js");
  const scope = { file: "probes/api.calls.js", bindings: [], helpers: "" };
  const subject = subjectOf(scope, { exports: [["my-lib", exports]], values: [] }, new Map([["my-lib", entry]]));
  const { calls, unwritable } = await source({ root, top: root, subject, folder: root });
  return { calls: calls.map((call) => printExpression(call)), unwritable };
}

const fenced = (code, language = "js") => `\`\`\`${language}\n${code}\n\`\`\`\n`;

describe("examples from docs", () => {
  test("a huge file is passed over", async () => {
    const files = { "CHANGELOG.md": "a\n".repeat(1_500_000), "README.md": fenced('parse("a")') };
    expect((await examples(examplesFromDocs, files, [PARSE])).calls).toEqual(['parse("a")']);
  });

  test.each([
    ["a renamed import", fenced('import { parse as p } from "my-lib";\np("a")'), ['parse("a")']],
    ["a namespace", fenced('import * as all from "my-lib";\nall.parse(1)'), ["parse(1)"]],
    ["require", fenced('const x = require("my-lib"), { parse: p } = x;\nx(1); p(2)'), ["myLib(1)", "parse(2)"]],
    ["require called at once", fenced('require("my-lib")([1])'), ["myLib([1])"]],
    ["no import", fenced("parse(1); myLib.parse(2); JSON.parse(3); other.parse(4)"), ["parse(1)", "parse(2)"]],
    ["another package's function", fenced('import { parse } from "other";\nparse(1)'), []],
    ["an underscore for the module", fenced("_.parse(1)"), ["parse(1)"]],
    ["another language", fenced("parse(1)", "python"), []],
    ["indented and inline code", "Try `parse(1)`.\n\n    parse(2)\n", ["parse(1)", "parse(2)"]],
    [
      "a broken block",
      fenced("> parse(1)\n{ a: 1, b: 2 }\nparse(2) => 3\nparse({\n a: 1,\n ...\n})"),
      ["parse(1)", "parse(2)", "parse({ a: 1 })"],
    ],
    [
      "constants",
      fenced("let a = 1; const o = { a }; a = parse(o); parse(a)"),
      ["parse({ a: 1 })", "parse(parse({ a: 1 }))"],
    ],
    ["an instance", fenced("const jar = new Jar();\njar.add(1).add(2)"), ["new Jar()", "new Jar().add(1).add(2)"]],
    ["logs and assertions", fenced("console.log(parse(1)); expect(parse(2)).toBe(2)"), ["parse(1)", "parse(2)"]],
    ["a promise", fenced("parse(1).then((x) => show(x))"), ["parse(1)"]],
    ["a typed callback", fenced("parse((x: string): number => Number(x))", "ts"), ["parse((x) => Number(x))"]],
    [
      "a shell line",
      fenced("myLib(process.argv.slice(2))") + fenced("$ node x.js -a 'b c'", "sh"),
      ['myLib(["-a", "b c"])'],
    ],
  ])("reads %s", async (_, readme, calls) => {
    expect(await examples(examplesFromDocs, { "README.md": readme }, [PARSE, JAR, MAIN])).toEqual({
      calls,
      unwritable: 0,
    });
  });

  test.each([
    "parse(text)",
    "parse(process.env.TOKEN)",
    "let n = 0; parse(() => n++)",
    "const a = 1; list.map((a) => parse(a))",
  ])("counts %s as unwritable", async (code) => {
    expect(await examples(examplesFromDocs, { "docs/a.md": fenced(code) }, [PARSE])).toEqual({
      calls: [],
      unwritable: 1,
    });
  });

  test("reads doc comments, and no dependency's docs", async () => {
    const files = {
      "src/a.ts": "/**\n * As in `parse(1)`.\n * @example\n * parse(2)\n * @returns parse(3)\n */",
      "node_modules/a/README.md": "`parse(4)`",
    };
    expect((await examples(examplesFromDocs, files, [PARSE])).calls).toEqual(["parse(1)", "parse(2)"]);
  });
});

describe("examples from types", () => {
  const typed = (parameters, rest = "") => ({ "index.ts": `export function parse(${parameters}) {}\n${rest}` });

  test.each([
    ["a union", typed('a: null | "x" | number'), ['"x"', "1", "null"]],
    ["optional parameters", typed("a: number, b?: boolean, c = 7"), ["1", "1, true", "1, true, 7", "1, false"]],
    [
      "options",
      typed("o: B", "interface A { a: number } interface B extends A { b?: Date }"),
      ["{ a: 1 }", "{ a: 1, b: new Date(0) }"],
    ],
    ["a recursive type", typed("a: T", "type T = number | T[]"), ["1", "[]"]],
    ["a generic alias", typed("a: Many<number>", "type Many<T> = T | T[]"), ["1", "[1]"]],
    [
      "callbacks",
      typed("f: (a: string) => string, g: () => boolean"),
      ["(item) => item, () => true", "(item) => item, () => false"],
    ],
    ["a callback that promises", typed("f: () => Promise<number>"), ["async () => 1"]],
    [
      "a callback that may promise",
      typed("f: () => void | Promise<void>"),
      ["() => undefined", "async () => undefined"],
    ],
    ["a rest parameter", typed("...all: number[]"), ["", "1"]],
    [
      "a re-export",
      { "index.ts": 'export { read as parse } from "./a.js"', "a.ts": "export const read = (a: 5) => a" },
      ["5"],
    ],
    [
      "overloads in a .d.ts",
      { "index.d.ts": "export const a: 1;\nexport function parse(a: 2): void;\nexport function parse(a: 3): void" },
      ["2", "3"],
    ],
    [
      "types before compiled code",
      {
        "index.d.ts": 'export * from "./a"',
        "a.d.ts": "export function parse(a: 6): void",
        "index.js": "exports.parse = (a) => a",
      },
      ["6"],
    ],
    ["@types", { "node_modules/@types/my-lib/index.d.ts": "export function parse(a: RegExp): void" }, ["/a/"]],
    [
      "JSDoc",
      {
        "index.js":
          "/**\n * @param {Number} a\n * @param {Object} [o]\n * @param {'x'} [o.b]\n */\nexports.parse = function (a, o) {}",
      },
      ["1", "1, {}", '1, { b: "x" }'],
    ],
    [
      "names and uses",
      { "index.js": "function parse(q, count, opts) { if (opts.all) q.trim() }" },
      ['"a b", 1', '"a b", 1, { all: true }'],
    ],
    ["a file that does not parse", { "index.js": "function (" }, ['"a b"', "1"]],
  ])("follows %s", async (_, files, lists) => {
    expect((await examples(examplesFromTypes, files, [PARSE])).calls).toEqual(lists.map((list) => `parse(${list})`));
  });

  test.each([
    ["nested objects", "index.ts", "export const ns = { fn(a: 1) {}, inner: { fn(a: 7) {} } }"],
    [
      "an object by another name",
      "index.ts",
      "const fn = (a: 1) => a, f = (a: 7) => a, o = { fn: f }; export const ns = { inner: o }",
    ],
    ["assignments", "index.js", "exports.ns = { inner(b) {} };\n/** @param {7} a */\nexports.ns.inner.fn = (a) => a"],
    ["a type literal", "index.d.ts", "export const ns: { inner: { (a: 1): void; fn(a: 7): void } }"],
    ["interfaces", "index.d.ts", "interface I { fn: (a: 7) => void } interface N { inner: I }\nexport const ns: N"],
    ["namespaces", "index.d.ts", "export namespace ns { namespace inner { function fn(a: 7): void } }"],
  ])("follows three steps through %s", async (_, file, source) => {
    const deep = { path: ["ns", "inner", "fn"], name: "", length: 1 };
    expect((await examples(examplesFromTypes, { [file]: source }, [deep])).calls).toEqual(["ns.inner.fn(7)"]);
  });

  test("calls the methods of a class that is three steps deep", async () => {
    const files = { "index.ts": "export const ns = { inner: { Jar: class { add(a: 2) {} } } }" };
    const { calls } = await examples(examplesFromTypes, files, [{ ...JAR, path: ["ns", "inner", "Jar"] }]);
    expect(calls).toEqual(["new ns.inner.Jar()", "new ns.inner.Jar().add(2)"]);
  });

  test("calls a default export, a constructor and an inherited method", async () => {
    const source =
      "class Base { add(a: 2) {} }\nexport class Jar extends Base { constructor(private a: 3) {} }\nexport default (a: 4) => a";
    const { calls } = await examples(examplesFromTypes, { "index.ts": source }, [JAR, MAIN]);
    expect(calls).toEqual(["new Jar(3)", "new Jar(3).add(2)", "myLib(4)"]);
  });
});
