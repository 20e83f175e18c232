import { expect, test } from "vitest";
import { parseCallsFile } from "../../src/languages/javascript/calls/calls-file.js";
import { printExpression } from "../../src/languages/javascript/calls/expression.js";
import { Contract } from "../../src/languages/javascript/inputs/contract.js";
import { writeValues } from "../../src/languages/javascript/inside/values/write-expression.js";
import { searchCallsInMemory } from "../support/in-memory.js";

const written = (value) => writeValues([value], new WeakMap())?.[0];
const read = (source) => parseCallsFile("api.calls.js", source).calls[0].expression;

function tied(value, tie) {
  tie(value);
  return value;
}

test.each([
  ["an object in itself", tied({ a: 1 }, (it) => Object.assign(it, { self: it, z: 2 })), (it) => it.self === it],
  ["a list in itself", tied([1], (it) => it.push(it)), (it) => it[1] === it],
  [
    "a cycle below the top, under odd keys",
    tied({ "a b": [{}] }, (it) => Object.assign(it["a b"][0], { "0": it["a b"] })),
    (it) => it["a b"][0][0] === it["a b"],
  ],
  [
    "a cycle inside a Map",
    new Map([[1, tied({}, (it) => Object.assign(it, { it }))]]),
    (map) => map.get(1).it === map.get(1),
  ],
])("a test's argument is written down whole: %s", (_, value, isTied) => {
  const copy = new Function(`return ${printExpression(written(value))}`)();
  expect(copy).toStrictEqual(value);
  expect(Object.keys(copy)).toEqual(Object.keys(value));
  expect(isTied(copy)).toBe(true);
});

test("a cycle through a Map is not written down", () => {
  expect(written(tied({ map: new Map() }, (it) => it.map.set(1, it)))).toBeUndefined();
});

const PLAIN = "copy({ a: {}, b: {} })";
const SHARED = "copy(((shared) => { shared.b = shared.a; return shared; })({ a: {}, b: {} }))";
const CYCLIC = "copy(((cyclic) => { cyclic.a = cyclic; return cyclic; })({ a: {} }))";
const FORMATTED = "copy((cyclic => {\n  cyclic.b = cyclic\n  return cyclic\n})({ b: {} }))";

test.each([
  [PLAIN, SHARED, true],
  ['copy({ a: "" })', SHARED, false],
  [PLAIN, CYCLIC, false],
  [FORMATTED, CYCLIC, true],
])("whether the example %j allows %j", (example, input, isAllowed) => {
  expect(new Contract([read(example)]).allows(read(input))).toBe(isAllowed);
});

test("a cycle is also tried below the top of the value", async () => {
  const example = read(CYCLIC);
  const { ran } = await searchCallsInMemory(example, { runs: 200 });
  const inputs = ran.filter((call) => new Contract([example]).allows(call));
  const values = inputs.map((call) => new Function("copy", `return ${printExpression(call)}`)((value) => value));
  expect(values.some((value) => value.a !== value && value.a?.a === value.a && value.a !== undefined)).toBe(true);
});
