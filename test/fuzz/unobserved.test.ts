// Changes that a caller can see, though no result differs on the examples' own types.

import { expect, test } from "vitest";
import { project, temporaryFolder } from "../support/index.js";

async function fuzzed(source: string, example: string, [before, after]: string[], files = {}) {
  const repo = project({
    "package.json": '{ "name": "shop", "type": "module", "exports": "./index.js" }',
    "index.js": source,
    "README.md": `\`\`\`js\n${example};\n\`\`\`\n`,
    ...files,
  });
  repo.replace("index.js", before, after);
  return repo.json("fuzz --seed 1 --runs 400", { env: { TMPDIR: temporaryFolder().root } });
}

const SLEEP = "const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));";

test.for([
  [
    "an object's state",
    "export class Sum { total = 0; add(n) { this.total += n; } }",
    "new Sum().add(2)",
    ["+=", "-="],
    /\.add\(/,
  ],
  [
    "a promise for a value",
    "export function port() { return 80; }",
    "port()",
    ["function", "async function"],
    /^port\(/,
  ],
  [
    "a wait",
    `${SLEEP} export const pause = async (n) => { await sleep(1000 * n); };`,
    "pause(2)",
    ["1000 * n", "n"],
    /^pause\(/,
  ],
  ["an exported value", "export const LIMIT = 20; export const id = (a) => a;", "id(1)", ["20", "2"], /^LIMIT$/],
  [
    "a value beside functions",
    "export default { limits: [20], id: (a) => a };",
    "shop.id(1)",
    ["20", "2"],
    /^shop\.limits$/,
  ],
  ["a module of values alone", "export const RATES = { de: 19 };", "", ["19", "16"], /^RATES$/],
  [
    "a branch for null",
    'export const greet = (name) => (name == null ? "guest" : name);',
    'greet("a")',
    ["== null", "=== undefined"],
    /^greet\(null\)$/,
  ],
  [
    "a branch for lists, in a helper",
    'const text = (x) => (Array.isArray(x) ? x.join(",") : x); export const show = (value) => text(value);',
    'show("a")',
    ['x.join(",")', "x"],
    /^show\(\[/,
  ],
  [
    "a default for an option",
    "export function pad(text, options) { const { width } = options; return [text, width ?? 2]; }",
    'pad("a", { width: 1 })',
    ["width ?? 2", "width === undefined ? 2 : width"],
    /width: null/,
  ],
  ...["{ ...DEFAULTS, ...options }", "Object.assign({}, DEFAULTS, options)"].map((merged) => [
    `an option whose default comes from ${merged}`,
    `const DEFAULTS = { tone: "plain" };
    export function label(options) { const { tone, isOn } = ${merged}; return isOn ? "plain-on" : tone; }`,
    "label({})",
    ['"plain-on"', 'tone + "-on"'],
    /^label\(\{ (?=.*isOn: true)(?=.*tone: )/,
  ]),
])("%s is compared", async ([, source, example, edit, input]) => {
  const { verdict, differences } = await fuzzed(source, example, edit);
  expect(verdict).toBe("red");
  expect(differences).toContainEqual(expect.objectContaining({ input: expect.stringMatching(input) }));
});

const MANY_FUNCTIONS = Array.from({ length: 260 }, (_, at) => `f${at}`);

test.for([
  ["unknown", "export function show(value: unknown): string;", /^show\(null\)$/],
  ["any", "export function show(value: any): string;", /^show\(null\)$/],
  ["a type parameter", "export function show<T>(value: T): string;", /^show\(null\)$/],
  [
    "a class's type parameter",
    "export class Label<T extends string | null> { show(value: T): string }",
    /^new Label\(\)\.show\(null\)$/,
  ],
  [
    "a union in a large package",
    ["show", ...MANY_FUNCTIONS].map((name) => `export function ${name}(a: string | 1 | 2 | null): string;`).join("\n"),
    /^show\(null\)$/,
  ],
])("what %s allows is in contract", async ([, types, input]) => {
  const isAmongMany = types.includes("f0");
  const body = "return String(JSON.stringify(value));";
  const source = types.includes("class")
    ? `export class Label { show(value) { ${body} } }`
    : [
        `export function show(value) { ${body} }`,
        ...(isAmongMany ? MANY_FUNCTIONS.map((name) => `export function ${name}(a) { return a; }`) : []),
      ].join("\n");
  const edit = ["stringify(value)", "stringify(value ?? undefined)"];
  expect(await fuzzed(source, "", edit, { "index.d.ts": types })).toMatchObject({
    verdict: "red",
    differences: [{ input: expect.stringMatching(input) }],
  });
});

test("a type that the project's own source passes is in contract", async () => {
  const caller = { "cli.js": 'import { label as name } from "./index.js"; export const run = (a, b) => name(a / b);' };
  const edit = ["String(value)", 'typeof value === "number" ? String(Math.trunc(value)) : String(value)'];
  const { verdict, differences } = await fuzzed(
    "export const label = (value) => String(value);",
    'label("a")',
    edit,
    caller,
  );
  expect(verdict).toBe("red");
  expect(differences).toContainEqual(
    expect.objectContaining({ input: expect.stringMatching(/^label\(-?\d*\.\d+\)$/) }),
  );
});

test.for([
  [
    "a type that the code has no branch for",
    'export const parts = (list) => (typeof list === "string" ? list.split(",") : list);',
    'parts("a,b"); parts(["a"])',
    ['typeof list === "string" ? list.split(",") : list', 'Array.isArray(list) ? list : list.split(",")'],
  ],
  [
    "a renamed private member",
    "export class Sum { _n = 0; add(n) { this._n += n; } }",
    "new Sum().add(2)",
    ["_n = 0; add(n) { this._n", "_sum = 0; add(n) { this._sum"],
  ],
])("%s is no difference in a method or function", async ([, source, example, edit]) => {
  const { differences } = await fuzzed(source, example, edit);
  expect(differences.filter(({ input }) => input !== "new Sum()")).toEqual([]);
});

test("a finding of the search comes with its seed, and accepting it with the way to make that last", async () => {
  const repo = project({
    "package.json": '{ "name": "shop", "type": "module", "exports": "./index.js" }',
    "index.js": "export const isLarge = (count) => count >= 100;",
    "README.md": "```js\nisLarge(3);\n```\n",
  });
  repo.replace("index.js", ">=", ">");
  const { stdout } = await repo.vise("fuzz --runs 2000", { env: { TMPDIR: temporaryFolder().root } });
  expect(stdout).toMatch(/^FUZZ RED .*\nseed: \d+\nnext: /m);
  const [, id] = /--accept (\w+)/.exec(stdout);
  expect((await repo.vise(`fuzz --runs 0 --accept ${id}`)).stdout).toContain(
    `add \`Vise-Accept: ${id}\` to the commit`,
  );
});
