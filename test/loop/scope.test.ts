import { expect, test } from "vitest";
import { scopeTest } from "../../src/loop/work/scope.js";

test.for([
  [["!**/*.sql"], "db/a\nb/c.sql", false],
  [["src/**"], "src/a\nb/c.js", true],
  [["src/**"], "lib/a\nsrc/c.js", false],
])("the scope %j on the name %j with a line break", ([scope, path, allowed]) => {
  expect(scopeTest(scope)(path)).toBe(allowed);
});
