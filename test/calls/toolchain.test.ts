// Code is loaded as its users load it: what Node or the project's compiler refuses does not load, and the rest runs as it does for them.

import { expect, test } from "vitest";
import { hostFor } from "../support/calls.js";

const ESM = { type: "module", exports: "./index.js" };
const TS = { type: "module", exports: "./index.ts" };
const BUNDLED = { ...ESM, devDependencies: { vite: "^8" } };
const UTIL = "export const a = 1;";
const tsconfig = (compilerOptions) => ({ "tsconfig.json": JSON.stringify({ compilerOptions }) });
const NODE_NEXT = tsconfig({ module: "nodenext" });
const shop = (manifest, files, options = {}, from = "shop") =>
  hostFor(
    {
      "package.json": JSON.stringify({ name: "shop", ...manifest }),
      "api.calls.js": `import { f } from "${from}"; f();`,
      ...files,
    },
    options,
  );
const importing = (from, names = "a") => `import { ${names} } from "${from}"; export const f = () => ${names};`;

test.for([
  [
    "an import with no extension",
    ESM,
    { "index.js": importing("./util"), "util.js": UTIL },
    /Cannot find module '.\/util'/,
  ],
  [
    "the same beside a test runner",
    { ...ESM, devDependencies: { vitest: "^4" } },
    { "index.js": importing("./util"), "util.js": UTIL },
    /Cannot find module/,
  ],
  [
    "a leftover require",
    ESM,
    { "index.js": 'const fs = require("fs"); export const f = () => 1;' },
    /require is not defined/,
  ],
  ["an ES module named .cjs", { main: "a.cjs" }, { "a.cjs": "export const f = () => 1;" }, /SyntaxError/],
  [
    "a name that is not exported",
    ESM,
    { "index.js": importing("./util.js", "b"), "util.js": UTIL },
    /export named 'b'/,
  ],
  [
    "the same under a bundler",
    BUNDLED,
    { "index.js": importing("./util", "b"), "util.js": UTIL },
    /index.js imports b from/,
  ],
  ["the same in TypeScript", TS, { "index.ts": importing("./util", "b"), "util.ts": UTIL }, /index.ts imports b from/],
  [
    "a lost name that is exported again",
    TS,
    { "index.ts": 'export { f } from "./util";', "util.ts": UTIL },
    /imports f from/,
  ],
  [
    "a file that has become TypeScript alone",
    ESM,
    { "index.js": importing("./util.js"), "util.ts": UTIL },
    /Cannot find/,
  ],
  [
    "an entry point that was renamed",
    BUNDLED,
    { "index.mjs": "export const f = () => 1;" },
    /Cannot find module '.\/index.js'/,
  ],
  ["a style sheet with no bundler", ESM, { "index.js": 'import "./a.css";', "a.css": "" }, /Unknown file extension/],
  ["a style sheet that is gone", TS, { "index.ts": 'import "./a.css";' }, /Cannot find module/],
  [
    "no extension under nodenext",
    TS,
    { ...NODE_NEXT, "index.ts": importing("./util"), "util.ts": UTIL },
    /no file extension/,
  ],
  [
    "a require under nodenext",
    TS,
    { ...NODE_NEXT, "index.ts": 'export const f = require("fs");' },
    /require\w* is not defined/,
  ],
])("%s does not load", async ([, manifest, files, cause]) => {
  const failure = { from: "shop", reason: "broken", message: expect.stringMatching(cause) };
  // An entry of any age fails.
  await expect(shop(manifest, files, { rules: 2 }).host.load()).rejects.toMatchObject(failure);
});

test("a subpath that is gone from exports is not taken for a file", async () => {
  const { host } = shop(ESM, { "index.js": "", "b.js": "export const f = () => 1;" }, {}, "shop/b");
  await expect(host.load()).rejects.toMatchObject({ from: "shop/b", reason: "broken" });
});

test("a subpath that only exports gave its extension to does not load without them", async () => {
  const load = (from) => shop({ type: "module" }, { "b.js": "export const f = () => 1;" }, {}, from).host.load();
  await expect(load("shop/b")).rejects.toMatchObject({ from: "shop/b", reason: "broken" });
  await expect(load("shop/b.js")).resolves.toMatchObject({ missing: [] });
});

test.for([ESM, BUNDLED])("a package that is listed but not installed is no fault of the code", async (manifest) => {
  const { host } = shop({ ...manifest, dependencies: { "@a/dep": "1" } }, { "index.js": importing("@a/dep/b") });
  await expect(host.load()).rejects.toMatchObject({ from: "shop", reason: "uninstalled" });
});

const CLASSES = `const step = 10;
  class Base { constructor() { (this as any).name = "base"; } }
  class Item extends Base { name!: string; size = step; constructor(public count: number, step = 1) { super(); } }
  export const f = () => JSON.stringify(new Item(2)).replaceAll('"', "");`;
const [ASSIGNED, DEFINED] = ['"{name:base,count:2,size:10}"', '"{count:2,size:10}"'];
const runtime = (name) => ({
  [`node_modules/${name}/package.json`]: JSON.stringify({ name, exports: { "./jsx-runtime": "./jsx.js" } }),
  [`node_modules/${name}/jsx.js`]: `exports.jsx = (tag) => "${name} " + tag;`,
});
const TSX = { exports: "./index.tsx" };
const TAG = "export const f = () => <b />;";

test.for([
  ["assigned fields", TS, { ...tsconfig({ useDefineForClassFields: false }), "index.ts": CLASSES }, ASSIGNED],
  ["the fields of an older target", TS, { ...tsconfig({ target: "ES2020" }), "index.ts": CLASSES }, ASSIGNED],
  ["defined fields", TS, { ...tsconfig({ target: "ES2022" }), "index.ts": CLASSES }, DEFINED],
  [
    "fields that read a parameter property, or have no constructor",
    TS,
    {
      ...tsconfig({ target: "ES2020" }),
      "index.ts": `class A { #b = this.a * 2; c = this.#b; constructor(private a: number) {} }
        class B extends A { d = this.c + 1; } export const f = () => new B(2).d;`,
    },
    "5",
  ],
  [
    "a referenced configuration, with its paths",
    TS,
    {
      "tsconfig.json": '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }',
      "tsconfig.app.json": '{ "compilerOptions": { "target": "ES2020", "paths": { "@/*": ["./src/*"] } } }',
      "index.ts": 'export { f } from "@/items";',
      "src/items.ts": CLASSES,
    },
    ASSIGNED,
  ],
  ["react-jsx", TSX, { ...tsconfig({ jsx: "react-jsx" }), ...runtime("react"), "index.tsx": TAG }, '"react b"'],
  [
    "jsxImportSource",
    TSX,
    { ...tsconfig({ jsxImportSource: "other" }), ...runtime("other"), "index.tsx": TAG },
    '"other b"',
  ],
  [
    "jsxFactory",
    TSX,
    {
      ...tsconfig({ jsx: "react", jsxFactory: "h" }),
      "h.ts": "export const h = (tag) => tag;",
      "index.tsx": `import { h } from "./h"; ${TAG}`,
    },
    '"b"',
  ],
  [
    "style sheets",
    TS,
    {
      "index.ts": 'import "./tab.css"; import names from "./tab.module.css"; export const f = () => names.open;',
      "tab.css": "a { color: red }",
      "tab.module.css": ".open { color: red }",
    },
    '"open"',
  ],
  [
    "an empty import.meta.env",
    BUNDLED,
    { "index.js": 'export { f } from "./b.js";', "b.js": "export const f = () => import.meta.env.TZ ?? 1;" },
    "1",
  ],
  [
    "a type that is exported again, under nodenext",
    TS,
    {
      ...NODE_NEXT,
      "index.ts": 'export { Size, a } from "./util.js"; export const f = () => typeof require;',
      "util.ts": `${UTIL} export interface Size {}`,
    },
    '"undefined"',
  ],
  [
    "a name of a CommonJS package that Node cannot see",
    TS,
    { "index.ts": importing("dep"), "node_modules/dep/index.js": 'Object.assign(exports, { ["a"]: 1 });' },
    "1",
  ],
])("compiling follows the project: %s", async ([, manifest, files, text]) => {
  expect(await shop(manifest, files, { trace: { packages: [] } }).texts()).toEqual([text]);
});

test("an entry of rules 2 is compiled as it was recorded", async () => {
  const files = { ...tsconfig({ useDefineForClassFields: false }), "index.ts": CLASSES };
  expect(await shop(TS, files, { rules: 2 }).texts()).toEqual(['"{size:10,count:2}"']);
});

test("nativeOnly loads what Node loads, and tells what would have been compiled", async () => {
  const load = (manifest, files) => shop(manifest, { "util.js": UTIL, ...files }, { nativeOnly: true }).host.load();
  expect(await load(BUNDLED, { "index.js": importing("./util.js") })).toMatchObject({ missing: [] });
  await expect(load(BUNDLED, { "index.js": importing("./util") })).rejects.toMatchObject({ reason: "needs-compiler" });
  await expect(load(TS, { "index.ts": UTIL })).rejects.toMatchObject({ reason: "needs-compiler" });
  await expect(load(ESM, { "index.js": importing("./util") })).rejects.toMatchObject({ reason: "broken" });
});

test("loadsBy takes one condition of exports", async () => {
  const files = { "a.mjs": 'export const f = () => "import";', "a.cjs": 'exports.f = () => "require";' };
  const both = { exports: { import: "./a.mjs", require: "./a.cjs" } };
  for (const loadsBy of ["import", "require"])
    expect(await shop(both, files, { loadsBy }).texts()).toEqual([`"${loadsBy}"`]);
  const { host } = shop({ exports: { import: "./a.mjs" } }, files, { loadsBy: "require" });
  await expect(host.load()).rejects.toMatchObject({ from: "shop", reason: "broken" });
});
