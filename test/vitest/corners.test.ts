import { expect, test } from "vitest";
import { expectOutcome, explanation, freeze } from "../support/index.js";
import { testFile, vitestProject } from "../support/vitest.js";

test("probes are found behind a package and a computed import, and a faked clock still advances", async () => {
  const helper = 'import { probe } from "vise";\nexport const declare = (name, body) => probe(name, body);\n';
  const repo = vitestProject({
    "node_modules/helper/package.json": '{ "name": "helper", "type": "module", "main": "index.js" }',
    "node_modules/helper/index.js": helper,
    "local.js": helper,
    "package.test.js": 'import { declare } from "helper";\ndeclare("one", () => 1);\n',
    "computed.test.js":
      'const name = "./local.js";\nconst { declare } = await import(name);\ndeclare("two", () => 2);\n',
    "clock.test.js": testFile(`
import { beforeEach, vi } from "vitest";
beforeEach(() => void vi.useFakeTimers({ now: 5000 }));
probe("later", () => (vi.advanceTimersByTime(100), String(Date.now())));`),
  });
  await freeze(repo);
  expect(Object.keys(repo.lockfile().probes)).toEqual([
    "clock.test.js > later",
    "computed.test.js > two",
    "package.test.js > one",
  ]);
  expect(Object.values(repo.baseline())).toContain("5100");
});

test("an uncaught error in a probe, and a private field that is never read, are not frozen", async () => {
  const repo = vitestProject({
    "crash.test.js": testFile(`
probe("crash", async () => {
  setTimeout(() => { throw new Error("boom"); });
  await new Promise((resolve) => setTimeout(resolve, 30));
});`),
    "private.test.js": testFile('probe("hidden", () => new (class Box { #inside = 1; outside = 2 })());'),
  });
  const reply = await repo.json("record");
  expectOutcome(reply, "fix_probe", ["@vitest crash.test.js", "private.test.js > hidden"]);
  expect(explanation(reply)).toMatch(/boom.*private fields/s);
});
