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
  "later(7, 86_400_000)": "7",
  "Math.min(await later(console.log(1), 1), await later(console.log(2), 1))": 'NaN stdout "1\\n" + "2\\n"',
  '(await later("abc", 1)).slice(await later(1, 1))': '"bc"',
  "[...(await later([1], 1))]": "[ 1, ]",
  "count(2)": "yields [ 0, 1, ]",
  "broken()": 'yields [ 1, ] then throws RangeError { "message": "end", }',
  "sort([2, 1])": "undefined argument 1 is now [ 1, 2, ]",
  'each(["a"], { visit: upper })': 'undefined argument 2.visit was called with [ "a", ]',
  'say("hi")': 'undefined stdout "hi\\n" stderr "!\\n"',
  "now()": "[ 946684800000, 0, 946684800250, 250, ]",
  "leak()": 'undefined leaves unhandled Error { "message": "lost", }',
  "pollute()": 'undefined adds to a built-in prototype "admin"',
  "id({}.admin)": "undefined",
  "tick()": "undefined",
  'new Jar().add("a").size()': "1",
  "new Jar().remove()": 'throws TypeError { "message": "remove is not a function", }',
  'new Response("body").text()': '"body"',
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
