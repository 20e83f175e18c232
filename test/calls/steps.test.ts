import { expect, test } from "vitest";
import { hostFor } from "../support/calls.js";

const LIBRARY = `export class Bell {
  #listeners = new Set();
  on(listener) { this.#listeners.add(listener); }
  off(listener) { this.#listeners.delete(listener); }
  ring(times) { for (const listener of this.#listeners) listener(times); return { bell: this }; }
  wait(outcome) {
    const ticks = setInterval(() => {}, 10);
    return new Promise((resolve, reject) => setTimeout({ resolve, reject }[outcome], 25, 7)).finally(() => clearInterval(ticks));
  }
}`;

function textsOf(calls: string) {
  return hostFor({ "lib.mjs": LIBRARY, "api.calls.js": `import { Bell } from "./lib.mjs";\n${calls}` }).texts();
}

test("a listener that a step names is one function, and is watched until it is removed", async () => {
  const [text] = await textsOf(
    "steps: { const it = new Bell(); const listener = () => {}; it.on(listener); it.ring(1); it.off(listener); it.ring(2); }",
  );
  expect(text.match(/argument .*/)?.[0]).toBe("argument 1 of step 3 was called with [ 1, ]");
  expect(text).toContain('step 4: { "bell": "<its object>", }');
});

test("a promise settles at its own timer, though idle ticks come before and after it", async () => {
  expect(await textsOf('new Bell().wait("resolve");\nnew Bell().wait("reject");')).toEqual([
    "7 in a promise after 25 ms",
    "throws 7 in a promise after 25 ms",
  ]);
});

test("a search sees an emitter without its private members, and a class by the name that it is exported as", async () => {
  const files = {
    "lib.mjs": `import { EventEmitter } from "node:events";
      class e extends EventEmitter { _items = []; size = 0; }
      export { e as Queue };`,
    "api.calls.js": 'import { Queue } from "./lib.mjs";\nnew Queue();',
  };
  expect(await hostFor(files, { values: { isPublicOnly: true } }).texts()).toEqual([
    '{ "instanceof": "Queue", "size": 0, }',
  ]);
});
