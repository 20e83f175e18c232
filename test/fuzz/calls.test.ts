import { join } from "node:path";
import { expect, test } from "vitest";
import { Folder, project, temporaryFolder } from "../support/index.js";
import { OWN_MODULES } from "../support/vitest.js";

const PACKAGE = '{ "name": "shop", "type": "module", "exports": "./index.js" }';
const library = (source, ...calls) =>
  project({ "package.json": PACKAGE, "index.js": source, "README.md": `\`\`\`js\n${calls.join(";\n")};\n\`\`\`\n` });
const inputsOf = (differences) => differences.map(({ input }) => input);

/** Each test has a cache of old sides to itself. */
function fuzzer(repo) {
  const env = { TMPDIR: temporaryFolder().root };
  return (flags = "") => repo.json(`fuzz --seed 1 ${flags.includes("--runs") ? "" : "--runs 4000"} ${flags}`, { env });
}

test("cookie 0.7.1 differs from 0.7.0 in ways that are told apart, with no set-up", async () => {
  const published = (version) =>
    new Folder(join(OWN_MODULES, `cookie-${version}`)).snapshot("index.js", "package.json", "README.md");
  const repo = project(published("0.7.0"));
  repo.write(published("0.7.1"));
  const { exit, differences } = await fuzzer(repo)("--no-tests --runs 25000");
  expect(exit).toBe(1);
  expect(differences).toContainEqual(
    expect.objectContaining({ new: expect.stringContaining("hasOwnProperty is not a function") }),
  );
  expect(inputsOf(differences)).toContainEqual(expect.stringMatching(/^parse\(".{2,3}"\)$/));
  expect(repo.git("status", "--porcelain").split("\n")).toEqual([" M index.js", " M package.json"]);
});

test("a finding is shrunk, tried first the next time, reported and saved", async () => {
  const repo = library("export const shipping = (total) => (total > 4999 ? 0 : 490);", "shipping(20)");
  repo.commit({ ".gitignore": "out/\n" });
  repo.replace("index.js", "> 4999", ">= 4999");
  const fuzz = fuzzer(repo);
  const difference = { input: "shipping(4999)", old: "490\n", new: "0\n", diff: "- 490\n+ 0" };
  const lines = { changed: 1, reached: 1, unreached: [] };
  expect(await fuzz()).toMatchObject({ verdict: "red", next: { action: "revert" }, differences: [difference], lines });

  const again = await fuzz("--runs 0 --save --report out/fuzz.md");
  expect(again).toMatchObject({
    differences: [difference],
    next: { detail: expect.stringMatching(/\.gitignore.*record --new --at/) },
  });
  expect(repo.read("out/fuzz.md")).toContain("shipping(4999)");
  expect(repo.read("probes/api.calls.js")).toContain('import { shipping } from "shop";\n\nshipping(4999);');
  expect(repo.read("vise.toml")).toContain('calls = "probes/api.calls.js"');
});

test("a finding that the file's own calls would disturb is not saved", async () => {
  const repo = project({
    "vise.toml": '[vise]\nversion = 1\n\n[[probe]]\nid = "api"\ncalls = "api.calls.js"\n',
    "api.calls.js": 'import { fee } from "./shop.mjs";\n\nfee(20);\n',
    "shop.mjs": `let last = 0;
      export function fee(total) { last = total; return total > 99 ? 0 : 5; }
      export function status() { return { last, version: 1 }; }`,
  });
  repo.replace("shop.mjs", "> 99", ">= 99");
  repo.replace("shop.mjs", "version: 1", "version: 2");
  const { differences, next } = await fuzzer(repo)("--runs 500 --save");
  expect(inputsOf(differences).sort()).toEqual(["fee(99)", "status()"]);
  expect(next.detail).toContain("left out 1 call");
  expect(repo.read("api.calls.js")).toMatch(/fee\(20\);\s*fee\(99\);\n$/);
});

test("the clock, random numbers, a cache, a setter and renamed variables raise no alarm", async () => {
  const source = `const cache = new Map(); let unit = "kg";
    export const setUnit = (name) => { unit = name; };
    export const label = (text) => { if (!cache.has(text)) cache.set(text, [text.trim(), unit, Date.now(), Math.random()]); return cache.get(text); };`;
  const repo = library(source, 'label("a")', 'label("b")', 'setUnit("lb")');
  repo.write({ "index.js": source.replaceAll("text", "words") });
  expect(await fuzzer(repo)("--strict")).toMatchObject({
    exit: 0,
    verdict: "clear",
    differences: [],
    out_of_contract: [],
  });
});

test("a difference on a type that no example has is red only under --strict", async () => {
  const repo = library("export const name = (user) => user;", 'name("a")');
  repo.write({ "index.js": 'export const name = (user) => (user === null ? "guest" : user);' });
  const fuzz = fuzzer(repo);
  const reply = await fuzz();
  expect([reply.verdict, inputsOf(reply.out_of_contract)]).toEqual(["clear", ["name(null)"]]);
  expect(await fuzz("--strict")).toMatchObject({ exit: 1 });
});

test("a hang of the new side is a difference, in an application's changed file", async () => {
  const source =
    '/** @param {string} text */ export function trim(text) { while (text[0] === " ") text = text.slice(1); return text; }';
  const repo = project({ "src/text.mjs": source });
  repo.replace("src/text.mjs", "slice(1)", "slice(0)");
  expect((await fuzzer(repo)()).differences).toMatchObject([{ input: 'trim(" ")', new: "it hangs\n" }]);
});

test("in a workspace, the old side does not load the working tree's packages", async () => {
  const repo = project({
    ".gitignore": "node_modules/\n",
    "package.json": '{ "name": "shop", "type": "module", "exports": "./index.js", "workspaces": ["tax"] }',
    "index.js": 'import { rate } from "tax"; /** @param {number} net */ export const gross = (net) => net + rate(net);',
    "tax/package.json": '{ "name": "tax", "type": "module", "exports": "./index.js" }',
    "tax/index.js": "export const rate = (net) => (net > 100 ? 20 : 10);",
  });
  await repo.shell("mkdir node_modules && ln -s ../tax node_modules/tax");
  repo.replace("tax/index.js", "> 100", ">= 100");
  expect(inputsOf((await fuzzer(repo)()).differences)).toEqual(["gross(100)"]);
});

const SOURCE = "export const double = (n) => n * 2;\nfunction unused() {\n  return 1;\n}\n";

test.for([
  ["nothing changed", {}, "", /nothing has changed.*--since/],
  [
    "a change in a file that no call loads",
    { "cli.js": "console.log(1);" },
    "--runs 100",
    /test that reaches cli\.js:1/,
  ],
  ["an unknown ref", {}, "--since nowhere", /knows no commit "nowhere"/],
  [
    "a change that no input reaches",
    { "index.js": SOURCE.replace("return 1", "return 2") },
    "--runs 100",
    /index\.js:3/,
  ],
])("%s is indeterminate", async ([, files, flags, detail]) => {
  const repo = library(SOURCE, "double(1)");
  repo.write({ "cli.js": "console.log(0);" });
  repo.commit();
  repo.write(files);
  expect(await fuzzer(repo)(flags)).toMatchObject({
    exit: 2,
    verdict: "indeterminate",
    next: { detail: expect.stringMatching(detail) },
  });
});

test("a changed line in a chain of replacements is reached when its statement runs", async () => {
  const repo = library('export const tidy = (text) =>\n  text\n    .replace(/(?!)a/, "b");\n', 'tidy("a")');
  repo.replace("index.js", '"b"', '"c"');
  expect(await fuzzer(repo)("--runs 0")).toMatchObject({ verdict: "clear", lines: { changed: 1, reached: 1 } });
});

test("functions three levels into an export are found, and a slow example is left out with a note", async () => {
  const source =
    "export default { to: { int: { sum(n) { let s = 0; for (let i = 0; i < n; i++) s += i; return n > 77 ? s : -s; } } } };";
  const quick = Array.from({ length: 10 }, (_, n) => `shop.to.int.sum(${n})`);
  const repo = library(source, ...quick, "shop.to.int.sum(1000000)");
  repo.replace("index.js", "> 77", ">= 77");
  const { differences, notes } = await fuzzer(repo)("--runs 2000");
  expect(inputsOf(differences)).toEqual(["shop.to.int.sum(77)"]);
  expect(notes).toContainEqual(expect.stringContaining("too slow"));
});

test("an empty option that matters only beside a certain text is found, and shrunk without spoiling the others", async () => {
  const source = `export function link(url, { style, anchor }) {
    const [base, old = ""] = url.split("#");
    return style + base + (typeof anchor === "string" ? anchor : old);
  }`;
  const repo = library(source, 'link("docs", { style: "plain", anchor: "top" })');
  repo.replace("index.js", 'typeof anchor === "string"', "anchor");
  expect(inputsOf((await fuzzer(repo)()).differences)).toEqual([
    // The old code has a branch for an anchor that is no string.
    'link("", { anchor: 1 })',
    expect.stringMatching(/^link\("#.", \{ (style: "plain", )?anchor: "" \}\)$/),
  ]);
});

test("an object that occurs twice is tried, though no example has one", async () => {
  const source = `export const depth = (node) => below(node, new Set());
    function below(node, above) {
      if (above.has(node)) throw new Error("a cycle");
      above.add(node);
      const most = Math.max(0, ...Object.values(node).map((part) => (Object(part) === part ? below(part, above) : 0)));
      above.delete(node);
      return most + 1;
    }`;
  const repo = library(source, "depth({ a: { b: 1 } })");
  repo.replace("index.js", "above.delete(node);", "if (above.size === 1) above.clear();");
  const { verdict, differences } = await fuzzer(repo)();
  expect(verdict).toBe("red");
  expect(inputsOf(differences)).toEqual([expect.stringMatching(/^depth\(.*\(shared\) => /)]);
});
