import { expect, test } from "vitest";
import { parseProgram, visitsOf } from "../../src/coverage/outline/syntax.js";
import { counters, run, startRun, touched } from "../../src/languages/javascript/calls/trace/counters.js";
import { COUNTERS, instrument } from "../../src/languages/javascript/calls/trace/instrument.js";

/** Runs an instrumented expression of `text`, and gives its value and the slots that it touched. */
function traced(expression: string, text: unknown, inverted?: number) {
  const source = `const value = ${expression};`;
  const { code } = instrument(source, visitsOf(parseProgram("subject.js", source)), 0);
  startRun(Infinity, inverted);
  const value = new Function(COUNTERS, "text", `${code} return value;`)(counters, text);
  return { value, slots: [...touched.subarray(0, run.touched)] };
}

test.each([
  ["+", "%2B", "+"],
  ["#", "%23", "#"],
  ["+#", "%2B%23", "+%23"],
])("a replacement that changes %j counts, and can be left out", (text, value, withoutFirst) => {
  const chain = 'text.replace(/\\+/g, "%2B").replaceAll("#", "%23")';
  const idle = traced(chain, "a").slots;
  const busy = traced(chain, text);
  const added = busy.slots.filter((slot) => !idle.includes(slot));
  expect(busy.value).toBe(value);
  expect(added).toHaveLength(text.length);
  expect(traced(chain, text, added[0]).value).toBe(withoutFirst);
});

test("another object's replace keeps its receiver and its result", () => {
  const history = {
    length: 1,
    replace(by: number) {
      return this.length + by;
    },
  };
  expect(traced("text.replace(2)", history).value).toBe(3);
});

test("a pattern's test is a condition even where nothing branches on it", () => {
  const [hit, miss] = [traced("/^a/.test(text)", "a"), traced("/^a/.test(text)", "b")];
  expect([hit.value, miss.value]).toEqual([true, false]);
  expect(hit.slots).not.toEqual(miss.slots);
});
