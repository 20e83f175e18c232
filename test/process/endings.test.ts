import { expect, test } from "vitest";
import { quoting } from "../../src/process/endings.js";

const STACK = "    at build (file:///tool.mjs:4:3)\n    at async run (file:///tool.mjs:9:1)\n";

test.for([
  ["its reason", "compiling\nno such file\n", "no such file"],
  ["Node's version", `TypeError: bad\n${STACK}\nNode.js v20.19.0\n`, "TypeError: bad"],
  ["a stack", `Error: bad\nin src/a.ts\n${STACK}`, "Error: bad"],
  ["a stack and no error's name", ` ERROR  the build failed\n${STACK}`, "ERROR  the build failed"],
])("output that ends with %s is quoted by its reason", ([, output, line]) => {
  expect(quoting(output, "failed", "fix it").cause).toBe(`failed (${line})`);
});
