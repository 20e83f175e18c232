import { expect, test } from "vitest";
import { hostFor } from "../support/calls.js";

const LIB = `
export const id = (value) => value;
export const fail = (message) => { throw new RangeError(message); };
export const later = (value, ms) => new Promise((resolve) => setTimeout(resolve, ms, value));
export function* count(to) { for (let n = 0; n < to; n++) yield n; }
export async function* broken() { yield await later(1, 5); fail("end"); }
export const sort = (list) => void list.sort();
export const each = (list, { visit }) => void list.forEach((item) => setTimeout(visit, 60_000, item));
export const say = (text) => { console.log(text); console.error("!"); };
export const now = async () => [Date.now(), await later(0, 250), Date.now(), performance.now()];
export const dice = () => [Math.random(), crypto.randomUUID()];
export const leak = () => void Promise.reject(new Error("lost"));
export const pollute = () => void (Object.prototype.admin = true);
export const tick = () => void setInterval(() => {}, 1);
export class Jar { items = []; add(item) { this.items.push(item); return this; } size() { return this.items.length; } }
`;
const NAMES = [...LIB.matchAll(/export (?:const|class|(?:async )?function\*) (\w+)/g)].map(([, name]) => name);
const project = (calls) => ({
  "lib.mjs": LIB,
  "api.calls.js": `import { ${NAMES} } from "./lib.mjs";\nconst upper = (text) => text.toUpperCase();\n${calls.join(";\n")}`,
});

const OBSERVED = {
  'id("a\\nb")': '"a\\n" + "b"',
  "id({ a: [1n, -0, /x/g] })": '{ "a": [ 1n, -0, RegExp("x", "g"), ], }',
  'id({ ["__proto__"]: 1 })': '{ "__proto__": 1, }',
  'fail("no")': 'throws RangeError { "message": "no", }',
  "id(id)": "<function>",
  "later(7, 86_400_000)": "7 in a promise after 86400000 ms",
  "Math.min(await later(console.log(1), 1), await later(console.log(2), 1))": 'NaN after 2 ms stdout "1\\n" + "2\\n"',
  '(await later("abc", 1)).slice(await later(1, 1))': '"bc" after 2 ms',
  "[...(await later([1], 1))]": "[ 1, ] in a promise after 1 ms",
  "count(2)": "yields [ 0, 1, ]",
  "broken()": 'yields [ 1, ] then throws RangeError { "message": "end", } asynchronously, over 5 ms',
  "sort([2, 1])": "undefined argument 1 is now [ 1, 2, ]",
  'each(["a"], { visit: upper })': 'undefined argument 2.visit was called after 60000 ms with [ "a", ]',
  'say("hi")': 'undefined stdout "hi\\n" stderr "!\\n"',
  "now()": "[ 946684800000, 0, 946684800250, 250, ] in a promise after 250 ms",
  "leak()": 'undefined leaves unhandled Error { "message": "lost", }',
  "pollute()": 'undefined adds to a built-in prototype "admin"',
  "id({}.admin)": "undefined",
  "tick()": "undefined",
  'new Jar().add("a").size()': '1 leaves its object with { "items": [ "a", ], }',
  "new Jar().remove()":
    'throws TypeError { "message": "remove is not a function", } leaves its object with { "items": [], }',
  'new Response("body").text()': '"body" in a promise',
};

test("a call is observed whole", async () => {
  const { texts } = hostFor(project(Object.keys(OBSERVED)));
  expect(await texts()).toEqual(Object.values(OBSERVED));
});

test("an endless iterator is cut, and says so", async () => {
  const [text] = await hostFor(project(["count(Infinity)"])).texts();
  expect(text).toMatch(/^yields \[ 0, .* 999, \] and more$/);
});

test("random numbers start afresh for each call, and follow the seed", async () => {
  const calls = project(["dice()", "dice(1)"]);
  const [first, second] = await hostFor(calls).texts();
  expect(first).toBe(second);
  expect((await hostFor(calls, { env: { VISE_SEED: "2" } }).texts())[0]).not.toBe(first);
});

test.for([false, true])("a call that ends badly fails alone (hurried: %s)", async (isHurried) => {
  const calls = {
    "id(1)": "1",
    "id(() => { for (;;); })()": "it timed out after 1 s",
    "new Promise(() => {})": "it waits for a promise that nothing is left to settle",
    "id(() => { try { process.exit(3); } catch {} })()": "it called process.exit(3)",
    "process.reallyExit(4)": "it ended its process with exit 4",
    "id(2)": "2",
  };
  const { texts } = hostFor(project(Object.keys(calls)));
  expect(await texts({ isHurried, timeout: 1 })).toEqual(Object.values(calls));
});

test("a call that exhausts memory fails alone", async () => {
  const greedy = "id(() => { const all = []; for (;;) all.push(new Array(4e6).fill(0.5)); })()";
  expect(await hostFor(project([greedy, "id(2)"])).texts()).toEqual(["it ran out of memory", "2"]);
});

const EFFECTS = `
import fs from "node:fs";
import { tmpdir } from "node:os";
export class Sum { total = 0; _steps = 0; #secret = 1; add(n) { this.total += n; this._steps++; } get twice() { return 2 * this.total; } }
export const counter = { name: "a", count: 0, set(n) { this.count = n; }, read() { return ++this.count > 0; } };
export const tally = () => ({ seen: new Set(), add(key) { this.seen.add(key); } });
export const refuse = async () => { throw 1; };
export function* steps() { yield 1; return 2; }
export const soon = (callback) => void process.nextTick(callback, 1);
export const save = (text) => fs.writeFileSync(fs.mkdtempSync(tmpdir() + "/job-") + "/out.txt", text);
export const quit = () => void (process.exitCode = 3);
export const debug = () => { process.env.DEBUG = "1"; delete process.env.TZ; };
export const move = () => process.chdir("..");
export const install = () => void (globalThis.shop = { open: true });
export const state = () => [process.exitCode, process.env.DEBUG, process.env.TZ, globalThis.shop, fs.existsSync("lib.mjs")].join();
`;
/** What rules 2 see of each call, and what rules 3 add. */
const PARTS = {
  "new lib.Sum().add(2)": ["undefined", 'leaves its object with { "total": 2, "twice": 4, }'],
  'lib.tally().add("a")': ["undefined", 'leaves its object with { "seen": Set [ "a", ], }'],
  "lib.counter.set(5)": ["undefined", 'leaves its object with { "count": 5, }'],
  "lib.refuse()": ["throws 1", "in a promise"],
  "lib.steps()": ["yields [ 1, ]", "then returns 2"],
  'lib.save("a")': ["undefined", 'leaves "$TMPDIR/job-XXXXXX/out.txt" with "a"'],
  "lib.quit()": ["undefined", "sets process.exitCode to 3"],
  "lib.debug()": ["undefined", 'sets process.env.DEBUG to "1" sets process.env.TZ to undefined'],
  "lib.install()": ["undefined", 'sets the global shop to { "open": true, }'],
  "lib.move()": ["undefined", 'changes the working folder to ".."'],
};
const effectsOf = (calls, options = {}) =>
  hostFor(
    { "lib.mjs": EFFECTS, "api.calls.js": `import * as lib from "./lib.mjs";\n${calls.join(";\n")}` },
    options,
  ).texts();

test("what a call does beside its result is observed, and does not reach the next call", async () => {
  expect(await effectsOf([...Object.keys(PARTS), "lib.state()", "lib.counter.read()", "lib.soon(() => {})"])).toEqual([
    ...Object.values(PARTS).map((parts) => parts.join(" ")),
    '",,UTC,,true"',
    "true",
    "undefined argument 1 was called after 0 ms with [ 1, ]",
  ]);
});

test("an entry of rules 2 has only the parts that it was recorded with", async () => {
  expect(await effectsOf([...Object.keys(PARTS), "lib.soon(() => {})"], { rules: 2 })).toEqual([
    ...Object.values(PARTS).map(([old]) => old),
    "undefined argument 1 was called with [ 1, ]",
  ]);
});

const TYPED = `class Store { constructor(private rows: number[], readonly name: string) {} }
  export class Cart { private count = 0; protected last?: number; store = new Store([], "a"); total = 0;
    add(n: number): void { this.count++; this.last = n; this.total += n; } }`;
const BUILT = `class Store { rows = []; name = "a"; }
  export class Cart { count = 0; store = new Store(); total = 0; add(n) { this.count++; this.last = n; this.total += n; } }`;

test.for(["src/cart.ts", "dist/cart.mjs"])("TypeScript's private members are no state, in %s", async (path) => {
  const calls = `import { Cart } from "./${path}"; new Cart().add(2);`;
  expect(await hostFor({ "src/cart.ts": TYPED, "dist/cart.mjs": BUILT, "api.calls.js": calls }).texts()).toEqual([
    'undefined leaves its object with { "store": { "name": "a", }, "total": 2, }',
  ]);
});
