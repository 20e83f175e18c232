import { expect, test } from "vitest";
import { project, temporaryFolder } from "../support/index.js";

const PACKAGE = '{ "name": "shop", "type": "module", "exports": "./index.js" }';

async function fuzzed(source, example, edits, file = "index.js") {
  const repo = project({
    "package.json": PACKAGE.replace("index.js", file),
    [file]: source,
    "README.md": `\`\`\`js\n${example};\n\`\`\`\n`,
  });
  for (const edit of edits) repo.replace(file, ...edit);
  const { verdict, differences } = await repo.json("fuzz --seed 1 --runs 3000", {
    env: { TMPDIR: temporaryFolder().root },
  });
  return { verdict, inputs: differences.map(({ input }) => input.replace(/\n */g, " ")) };
}

const CACHE = `export class Cache {
  #items = new Map();
  #most;
  constructor(most) { this.#most = most; }
  set(key, value) {
    this.#items.delete(key);
    this.#items.set(key, value);
    if (this.#items.size > this.#most) this.#items.delete(this.#items.keys().next().value);
  }
  get(key) { return this.#items.get(key); }
}`;

test.for([
  [
    "private state, through the methods",
    CACHE,
    "new Cache(2)",
    ["this.#items.delete(key);", "this.#items.has(key);"],
    /^steps: \{ const it = new Cache\(.*it\.get\(/,
  ],
  [
    "what a setter does to later steps",
    `export class Shelf {
      #items = []; #room = Infinity;
      get room() { return this.#room; }
      set room(room) { this.#room = room; this.#trim(); }
      add(item) { this.#items.push(item); this.#trim(); }
      count() { return this.#items.length; }
      #trim() { this.#items = this.#items.slice(0, this.#room); }
    }`,
    'new Shelf().add("tea")',
    ["room; this.#trim();", "room;"],
    /^steps: \{ const it = new Shelf\(\); it\.add\(.*\); it\.room = -?\d; it\.count\(\); \}$/,
  ],
  [
    "a function inside a result",
    "export const limit = (max) => ({ fits: (text) => text.length <= max });",
    "limit(3)",
    ["<=", "<"],
    /^limit\(\d\)\.fits\(".*"\)$/,
  ],
  [
    "a function that changes what others return",
    'let unit = "kg";\nexport const label = (n) => n + unit;\nexport function configure(name) { unit = name; return { unit }; }',
    'label(1);\nlabel(2);\nconfigure("lb")',
    ["{ unit }", "{ name }"],
    /^configure\(/,
  ],
  [
    "whether a result is a copy",
    "export class Cart { #items = []; add(name) { this.#items.push(name); } items() { return [...this.#items]; } }",
    'new Cart().add("tea")',
    ["[...this.#items]", "this.#items"],
    /const value1 = it\.items\(\); it\.add\(.*\); value1; \}$/,
  ],
  [
    "what is done once a callback has thrown",
    `export class Lock {
      #isHeld = false;
      hold(task) { if (this.#isHeld) return "held"; this.#isHeld = true; try { task(); } finally { this.#isHeld = false; } }
    }`,
    "new Lock().hold(() => {})",
    ["try { task(); } finally { this.#isHeld = false; }", "task(); this.#isHeld = false;"],
    /it\.hold\(.*throw new Error.*it\.hold\(/,
  ],
  [
    "whether a callback is waited for",
    "export async function save(text, check) { await check(text); return text; }",
    'await save("a", async () => {})',
    ["await check", "check"],
    /save\(.*(setTimeout|async.*throw)/,
  ],
  [
    "what happens once time has passed",
    `export function throttle(ms) {
      let isBusy = false;
      return { take() { if (isBusy) return false; isBusy = true; setTimeout(() => { isBusy = false; }, ms); return true; } };
    }`,
    "throttle(50)",
    ["isBusy = false; }", "isBusy = true; }"],
    /it\.take\(\); await .*setTimeout.*it\.take\(\); \}$/,
  ],
  [
    "a queue that is used again once it has drained",
    `export function limited(ms) {
      const tasks = [];
      let isRunning = false;
      const next = () => { tasks.shift()(); if (tasks.length > 0) setTimeout(next, ms); else isRunning = false; };
      return (task) => { tasks.push(task); if (!isRunning) setTimeout(next, ms); isRunning = true; };
    }`,
    "const add = limited(50);\nadd(() => { send(letter); })",
    [" else isRunning = false;", ""],
    /^steps: \{ const it = limited\(\d\); it\(.*\); await .*; it\(.*\); \}$/,
  ],
  [
    "a router's middleware under a prefix with a parameter",
    `export class Router {
      #prefix; #before = []; #routes = [];
      constructor(prefix) { this.#prefix = prefix; }
      #pattern(path) { return path.replace(/:\\w+/g, "[^/]+").replace(/[^\\w/^[\\]+]/g, "."); }
      use(...middleware) { this.#before.push(...middleware); return this; }
      get(path, handler) { this.#routes.push([path, handler]); return this; }
      handler() {
        return (request) => {
          const route = this.#routes.find(([path]) => RegExp("^" + this.#pattern(this.#prefix + path) + "$").test(request.path));
          if (!route || request.method !== "GET") return;
          if (RegExp("^" + this.#pattern(this.#prefix)).test(request.path)) for (const each of this.#before) each(request.path);
          route[1](request.path);
        };
      }
    }`,
    'const router = new Router("/:shop");\nrouter.get("/cart", () => {})',
    ['RegExp("^" + this.#pattern(this.#prefix)).test(request.path)', "request.path.includes(this.#prefix)"],
    /\.use\(.*\.handler\(\)\(\{.*method: "GET"/,
  ],
  [
    "a part that a method makes and gives, and that is set up further",
    `export class Command {
      #parts = []; #action;
      part() { const part = new Command(); this.#parts.push(part); return part; }
      action(callback) { this.#action = callback; return this; }
      run() { for (const part of this.#parts) part.#action?.("late"); }
    }`,
    "new Command()",
    ['"late"', '"early"'],
    /it\.part\(\)\.action\(.*it\.run\(\)/,
  ],
  [
    "a built schema that is given null",
    `class Schema {
      #rules;
      constructor(rules) { this.#rules = rules; }
      optional() { return new Schema({ ...this.#rules, isOptional: true }); }
      strict() { return new Schema({ ...this.#rules, isStrict: true }); }
      named(name) { return new Schema({ ...this.#rules, name }); }
      accepts(value) {
        if (!value && !this.#rules.isOptional) return false;
        return !this.#rules.isStrict || Object.keys(value ?? {}).length < 2;
      }
    }
    export const schema = () => new Schema({});`,
    'schema().accepts({ a: 1 });\nschema().accepts("a");\nschema().accepts(1);\nschema().accepts([1])',
    ["value ?? {}", "value"],
    /^schema\(\)(\.optional\(\)|\.strict\(\)){2}\.accepts\((null|undefined|)\)$/,
  ],
])("a search finds a change in %s", async ([, source, example, edit, input]) => {
  expect(await fuzzed(source, example, [edit])).toMatchObject({
    verdict: "red",
    inputs: expect.arrayContaining([expect.stringMatching(input)]),
  });
});

test("what a function calls through `apply` is guessed to be a function", async () => {
  const source = "export const run = (step, text) => step.apply(undefined, [text]);";
  expect(await fuzzed(source, "", [["step.apply(undefined, [text])", "step(text)"]])).toMatchObject({
    verdict: "clear",
  });
});

test("a change that every sequence shows does not hide one that takes a long sequence", async () => {
  const { inputs } = await fuzzed(
    CACHE,
    'const cache = new Cache(500);\ncache.set("key", "value");\ncache.get("key")',
    [
      ["value);\n  }", "value);\n    return true;\n  }"],
      ["#most;", "#most; #evicted = 0;"],
      ["this.#most) this", "this.#most && ++this.#evicted) this"],
      [
        "return this.#items.get(key);",
        "return this.#evicted > 3 && this.#items.has(key) ? [...this.#items.values()][0] : this.#items.get(key);",
      ],
    ],
  );
  expect(inputs).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/^new Cache\(\d\)\.set\(/),
      expect.stringMatching(/(it\.set\(.*){6}it\.get\(/),
    ]),
  );
});

test("capture calls no private method, even one that the docs call", async () => {
  const repo = project({
    "package.json": PACKAGE.replace("index.js", "index.ts"),
    "index.ts": `export class Till {
      add(n: number) { return this.round(n) + Till.fee(n) + this._tax(n); }
      private round(n: number) { return n > 5 ? 10 : 0; }
      private static fee(n: number) { return n > 7 ? 1 : 0; }
      _tax(n: number) { return n > 9 ? 2 : 0; }
    }`,
    "README.md": "```js\nconst till = new Till();\ntill.add(1);\ntill.round(2);\ntill._tax(3);\ntill.add(4);\n```\n",
  });
  await repo.vise("init");
  await repo.vise("capture --runs 300 --no-tests");
  const calls = repo.read("probes/api.calls.js");
  expect(calls).toContain("steps: {\n  const it = new Till();\n  it.add(1);\n  it.add(4);\n}");
  expect(calls).not.toMatch(/round|fee|_tax/);
});

test("an assignment that fuzz saves is red at the gate", async () => {
  const repo = project({
    "package.json": PACKAGE,
    "index.js": `export class Dial {
      #level = 1; #turns = 0;
      get level() { return this.#level; }
      set level(level) { if (level !== this.#level) this.#turns++; this.#level = level; }
      turns() { return this.#turns; }
    }`,
    "README.md": "```js\nnew Dial().turns();\n```\n",
  });
  const edit = ["level !== this.#level", "level > this.#level"];
  repo.replace("index.js", ...edit);
  await repo.vise("fuzz --seed 1 --runs 1000 --save", { env: { TMPDIR: temporaryFolder().root } });
  expect(repo.read("probes/api.calls.js")).toMatch(/^ {2}it\.level = .*;$/m);
  repo.replace("index.js", ...edit.toReversed());
  repo.commit();
  await repo.vise("record");
  repo.replace("index.js", ...edit);
  expect(await repo.json("gate")).toMatchObject({ verdict: "red" });
});

const STACK =
  "class Stack { _items = []; push(item) { return this._items.push(item); } pop() { return this._items.pop(); } }";

test.for([
  ["a member with a leading _ is renamed", `export ${STACK}`, "new Stack()", [/_items/g, "_all"], "index.js"],
  [
    "a private member is renamed",
    `export ${STACK.replaceAll("_", "").replace("items =", "private items =")}`,
    "new Stack()",
    [/items/g, "all"],
    "index.ts",
  ],
  [
    "a class that is not exported becomes a closure",
    `${STACK}\nexport const stack = () => new Stack();`,
    "stack()",
    [
      /^.*$/s,
      "export const stack = () => { const items = []; return { push: (item) => items.push(item), pop: () => items.pop() }; };",
    ],
    "index.js",
  ],
  [
    "a function inside a result differs only for what its types forbid",
    'export const lamp = (name: string) => ({ show: (v: boolean) => name + (v === true ? "on" : "off") });',
    'lamp("a")',
    ["v === true", "v"],
    "index.ts",
  ],
])("it is clear when %s", async ([, source, example, edit, file]) => {
  expect(await fuzzed(source, example, [edit], file)).toEqual({ verdict: "clear", inputs: [] });
});

test("an inner function may change along with its callers, and not without them", async () => {
  const repo = project({
    "price.mjs": "export const cents = (n) => n * 100;",
    "total.mjs": 'import { cents } from "./price.mjs";\nexport const total = (n) => cents(n) + 5;',
  });
  const verdict = async () =>
    (await repo.json("fuzz --seed 1 --runs 400", { env: { TMPDIR: temporaryFolder().root } })).verdict;
  repo.replace("price.mjs", "n * 100", "[n * 100]");
  expect(await verdict()).toBe("red");
  repo.replace("total.mjs", "cents(n)", "cents(n)[0]");
  expect(await verdict()).toBe("clear");
});

test("steps in a calls file are recorded as one probe, and capture writes them", async () => {
  const repo = project({ "package.json": PACKAGE, "index.js": CACHE, "README.md": "```js\nnew Cache(1);\n```\n" });
  await repo.vise("init");
  await repo.vise("capture --runs 1500 --no-tests");
  expect(repo.read("probes/api.calls.js")).toMatch(/^steps: \{\n {2}const it = new Cache\(/m);
  const steps =
    'steps: {\n  const cache = new Cache(1);\n  cache.set("a", 1);\n  const found = cache.get("a");\n  [0].map(() => found + 1);\n}\n';
  repo.write({ "probes/api.calls.js": `import { Cache } from "shop";\n\n${steps}` });
  repo.commit();
  await repo.vise("record");
  repo.replace("index.js", "set(key, value);", "set(key, -value);");
  const { verdict, failures } = await repo.json("verify");
  expect([verdict, Object.values(failures).map(({ diff }) => diff)]).toEqual([
    "red",
    [expect.stringMatching(/step 3:\n- 1\n\+ -1.*- +2,\n\+ +0,/s)],
  ]);
});
