import { expect, test } from "vitest";
import { printExpression } from "../../src/calls/expression.js";
import { closedCode } from "../../src/search/examples/tests/callbacks.js";
import { commandFor } from "../../src/search/examples/tests/tools.js";

test.for([
  ["eslint .", ":"],
  ["nyc --reporter lcov --check-coverage tape a.js", "tape a.js"],
  ["nyc report", ":"],
  ["istanbul cover test.js -- -x", "node test.js -x"],
  ["npm run -s unit -- --bail", "mocha --bail"],
  ["yarn unit", "mocha"],
  ["npm run lint", ":"],
  ["npm run unit --workspaces", "npm run unit --workspaces"],
  ["pnpm exec jest", "jest"],
  ["jest --coverage -i", "jest -i"],
  ["tsc -p .", "tsc -p ."],
])("%s runs as %s", ([line, script]) => {
  const [name, ...args] = line.split(" ");
  expect(commandFor(name, args, { unit: "mocha", lint: "unknown-linter" }).script).toBe(script);
});

test.for([
  ["({ a, b: [c] }) => Math.max(a, c)", "({ a, b: [c] }) => Math.max(a, c)"],
  ["decode(text) { return this.x + text; }", "function (text) { return this.x + text; }"],
  ["function f(n) { const m = n; return f(m); }", "function f(n) { const m = n; return f(m); }"],
  ["() => this.x", undefined],
  ["() => name", undefined],
  ["() => ({ seen })", undefined],
  ["() => { { let a; } return a; }", undefined],
  ['() => import("./a.js")', undefined],
])("the callback %s", ([source, written]) => {
  const code = closedCode(source);
  expect(code && printExpression(code)).toBe(written);
});
