// Made-up callbacks are run here, so each is known by what it does.

import { expect, test, vi } from "vitest";
import { CALLBACK, callbackLike } from "../../src/languages/javascript/inputs/callbacks.js";
import { Random } from "../../src/search/random.js";

async function behaviorOf({ code }) {
  const next = vi.fn();
  let result;
  try {
    result = new Function(`return ${code}`)()("given", next);
  } catch {
    return "throws";
  }
  if (next.mock.calls.length > 0) return "calls back";
  if (!(result instanceof Promise)) return `gives ${result}`;
  const manner = vi.getTimerCount() > 0 ? "later" : "at once";
  const outcome = result.then((value) => `promises ${value} ${manner}`).catch(() => "rejects");
  await vi.runAllTimersAsync();
  return outcome;
}

async function behaviorsLike(...codes) {
  vi.useFakeTimers();
  try {
    const random = new Random(1);
    const known = codes.map((code) => ({ code }));
    const behaviors = new Set();
    for (let count = 0; count < 1000; count++) behaviors.add(await behaviorOf(callbackLike(known, random)));
    return [...behaviors].sort();
  } finally {
    vi.useRealTimers();
  }
}

test.for([
  ["is declared to give a flag", ["() => true", CALLBACK.code], ["throws"]],
  ["an example gives", ["(a, b) => a - b"], ["throws"]],
  ["is declared to promise", ["async () => 1"], ["promises 1 at once", "promises 1 later", "rejects", "throws"]],
  [
    "is declared to promise what it is given",
    ["async (item) => item"],
    ["promises given at once", "promises given later", "rejects", "throws"],
  ],
  ["calls back in an example", ["(request, next) => { next(); }"], ["calls back", "throws"]],
])("a callback that %s is replaced only by what may stand in its place", async ([, codes, behaviors]) => {
  expect(await behaviorsLike(...codes)).toEqual(behaviors);
});

test("one of which nothing is known may do anything", async () => {
  expect(await behaviorsLike(CALLBACK.code)).toEqual(
    expect.arrayContaining(["throws", "rejects", "calls back", "gives false", "gives given", "promises null later"]),
  );
});
