import { relative } from "node:path";
import { expect, test } from "vitest";
import { hostFor } from "../support/calls.js";

const CALLS = 'import twice, { half } from "shop";\ntwice(2);\nhalf(2);';
const COPY = { "node_modules/shop/index.js": "module.exports = () => 'the copy';" };
const ESM = "export default (n) => n * 2; export const half = (n) => n / 2;";

test.for([
  ["CommonJS", {}, { "index.js": "module.exports = (n) => n * 2; module.exports['ha' + 'lf'] = (n) => n / 2;" }],
  [
    "compiled CommonJS",
    { main: "lib" },
    { "lib/index.js": "exports.__esModule = true; exports.default = (n) => n * 2; exports.half = (n) => n / 2;" },
  ],
  [
    "a project whose tsconfig.json is incomplete",
    { main: "a.mjs" },
    { "a.mjs": ESM, "tsconfig.json": '{ "extends": "absent" }' },
  ],
  ["ESM", { type: "module", exports: { import: "./a.js", require: "./none.cjs" } }, { "a.js": ESM }],
  [
    "ESM without a type",
    { main: "a.js" },
    { "a.js": 'export * from "./b.js"; export { default } from "./b.js";', "b.js": ESM },
  ],
  [
    "the source of a bundled project",
    { main: "a.js", devDependencies: { vite: "^8" } },
    { "a.js": 'export * from "./b"; export { default } from "./b";', "b.js": ESM },
  ],
  [
    "JavaScript that imports TypeScript",
    { type: "module", main: "a.js" },
    { "a.js": 'export * from "./b.ts"; export { default } from "./b.ts";', "b.ts": ESM.replace("(n)", "(n: number)") },
  ],
  [
    "TypeScript of which two files import one CommonJS package",
    { main: "a.ts" },
    {
      "a.ts": 'import two from "two"; export { half } from "./b"; export default (n: number) => n * two();',
      "b.ts": 'import two from "two"; export const half = (n: number) => n / two();',
      "node_modules/two/index.js": "module.exports = function () { return 2; };",
    },
  ],
  [
    "CommonJS that requires TypeScript",
    { main: "a.js", devDependencies: { typescript: "^5" } },
    { "a.js": 'module.exports = require("./b");', "b.ts": ESM.replace("(n)", "(n: number)") },
  ],
  [
    "TypeScript",
    { type: "module", exports: "./src/index.ts" },
    {
      "src/index.ts": 'export { half } from "./half.js"; enum N { Two = 2 } export default (n: number) => n * N.Two;',
      "src/half.ts": "export const half = (n: number): number => n / 2;",
    },
  ],
])("the project's own name means its entry point, in %s", async ([, manifest, files]) => {
  const all = {
    ...COPY,
    ...files,
    "package.json": JSON.stringify({ name: "shop", ...manifest }),
    "api.calls.js": CALLS,
  };
  expect(await hostFor(all).texts()).toEqual(["4", "1"]);

  const { host, folder, texts } = hostFor(all, { trace: { packages: [] } });
  expect(await texts()).toEqual(["4", "1"]);
  const withCode = Object.keys(files).filter((path) => files[path].includes("=>"));
  expect([...host.traced.values()].map(({ path }) => relative(folder.root, path))).toEqual(
    expect.arrayContaining(withCode),
  );
});

test("a calls file in TypeScript may have typed helpers, and import.meta", async () => {
  const calls = `import type { X } from "none"; import { readFileSync } from "node:fs";
    const read = (name: string): string => readFileSync(new URL(name, import.meta.url), "utf8");
    read("a.txt"); ["a"].map((text: string) => text + "!") as X;`;
  const [text, list] = await hostFor({ "a.txt": "A", "api.calls.ts": calls }, {}, "api.calls.ts").texts();
  expect([text, list]).toEqual(['"A"', expect.stringMatching(/^\[ "a!", \]/)]);
});

test.for([
  ["export const = 1", /^api\.calls\.js cannot import "\.\/a\.mjs": .*(Unexpected|ParseError)/],
  ["process.exit(1)", /cannot import "\.\/a\.mjs": it called process\.exit\(1\)/],
  ["await new Promise(() => {})", /cannot import "\.\/a\.mjs": it never finishes loading/],
  ["for (;;);", /cannot import "\.\/a\.mjs": it timed out after 3 s/],
  ['import "absent"', /cannot import "\.\/a\.mjs": .*Cannot find (module|package) 'absent'/],
])("a module that does not load is named: %s", async ([source, cause]) => {
  const loadTimeout = source.startsWith("for") ? 3 : 30;
  const { host } = hostFor({ "a.mjs": source, "api.calls.js": 'import "./a.mjs"; 1 + 1;' }, { loadTimeout });
  await expect(host.load()).rejects.toThrow(cause);
});

test("an export that has gone makes its calls throw, also through a helper", async () => {
  const calls = 'import { Jar } from "./a.mjs"; const jar = new Jar(); jar.size();';
  const { host, texts } = hostFor({ "a.mjs": "export {};", "api.calls.js": calls });
  expect((await host.load()).missing).toEqual([{ local: "Jar", from: "./a.mjs", imported: "Jar" }]);
  expect(await texts()).toEqual([expect.stringMatching(/^throws TypeError.*Jar is not a constructor/)]);
});
