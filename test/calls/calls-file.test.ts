import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCallsFile } from "../../src/languages/javascript/calls/calls-file.js";
import { printExpression } from "../../src/languages/javascript/calls/expression.js";

const callsOf = (text) => parseCallsFile("api.calls.js", text).calls;
const identities = (text) =>
  callsOf(text)
    .map(({ name, uses }) => `${name} ${uses}`)
    .sort();

test.for([
  ["parse( 'a=1; b=2', )", 'parse("a=1; b=2")'],
  ["await new Jar().add(`a`)['size']()", 'new Jar().add("a").size()'],
  ["f({ 'a': 0x10, 'b-c': -0, d }, /x/ig, 1_0n, '\\u200b')", 'f({ a: 16, "b-c": -0, d: d }, /x/gi, 10n, "\\u200b")'],
  ["f((x) => x)", "f(…) #"],
  [`f("${"a".repeat(200)}")`, `f("${"a".repeat(84)}… #`],
])("%s is named %s", ([source, name]) => {
  expect(callsOf(source)[0].name.replace(/(?<=#)[0-9a-f]{10}$/, "")).toBe(name);
});

const FILE = `import { f, g } from "lib";
const inner = { "a": 1 };
const helper = (x) => { return inner[x] ?? "none"; };
f(helper);
g((x) => x + 1);
`;

test("order, comments, repeats and a formatter's changes do not matter", () => {
  const formatted = `import {g,f} from 'lib'
    const inner = {a: 1.0,}
    // Why.
    const helper = x => {
      return (inner[x] ?? 'none') /* so */
    }
    g(x => x+1)
    f(helper); f(helper)`;
  expect(identities(formatted.replaceAll("\n", "\r\n"))).toEqual(identities(FILE));
});

test.for([
  ['"a": 1', '"a": 2', 1],
  ["x + 1", "x + 2", 1],
  ['"lib"', '"other"', 2],
  ["f(helper);", "f(helper);\nif (inner) inner.a++;", 2],
  ["f(helper);", "f(helper);\nconst unused = 1;", 0],
])("replacing %s with %s changes %i of the calls", ([before, after, count]) => {
  expect(identities(FILE.replace(before, after)).filter((call) => !identities(FILE).includes(call))).toHaveLength(
    count,
  );
});

test("a file that does not parse is named with its line", () => {
  expect(() => callsOf("f(1);\nf(;")).toThrow(/^api\.calls\.js:2 does not parse: Unexpected token$/);
});

test("a printed call reads back as itself", () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("__proto__", "\ud800", "\u2028"));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.double({ noNaN: true, noDefaultInfinity: true }).filter((n) => !Object.is(n, -0)),
      fc.constantFrom(null, true, { name: "undefined" }, { code: "-0" }),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.record({ entries: fc.array(fc.tuple(text, tie("value")), { maxLength: 3 }) }),
      fc.record({ get: text, of: tie("value") }),
      fc.record(
        { call: tie("value"), args: fc.array(tie("value"), { maxLength: 2 }), isNew: fc.constant(true) },
        { requiredKeys: ["call", "args"] },
      ),
    ),
  }));
  const roundTrip = fc.property(value, (argument) => {
    const call = { call: { name: "f" }, args: [argument] };
    expect(callsOf(printExpression(call))[0].expression).toEqual(call);
  });
  fc.assert(roundTrip, { seed: 14, numRuns: 500 });
});
