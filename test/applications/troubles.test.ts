// A suite that does not simply pass gets its real cause, and the tests that did run still count.

import { expect, test } from "vitest";
import { until } from "../support/index.js";
import { application, showing } from "./support.js";

const SOURCE = "exports.twice = (n) => n * 2;\nexports.half = (n) => n / 2;\n";
const testOf = (title, body) =>
  `const { test } = require("node:test"); const app = require("./app.js");\ntest("${title}", async () => {\n${body}\n});`;
const withTrouble = (body, script = "node --test") =>
  application(script, {
    "app.js": SOURCE,
    "a.test.js": testOf("doubles", "app.twice(2);"),
    "b.test.js": testOf("troubled", `app.half(2);\n${body}`),
  });
const MISTAKE = [["app.js", "* 2", "* 3"] as const];

test.for([
  [
    "fails",
    'throw new Error("no key");',
    /b.test.js:\d "troubled" fails \(no key\), and 1 test passed; it fails without vise too.*--env NAME/,
  ],
  [
    "needs the network",
    'await fetch("http://127.0.0.1:9753/");',
    /fetch failed \(ECONNREFUSED\).*mock that server or declare it as a \[\[service\]\]/,
  ],
  [
    "is broken by vise",
    'require("node:assert").equal(String(app.half), "(n) => n / 2");',
    /"troubled" fails.*passes without vise, so vise's own instrumentation is the cause/,
  ],
] as const)("a test that %s on both sides", async ([, body, note]) => {
  const { after } = withTrouble(body);
  expect(await after(MISTAKE)).toMatchObject({
    ...showing(/app.twice\(2\) \| - 4 \+ 6/),
    notes: [expect.stringMatching(note)],
  });
  // What only a failing test runs is not compared.
  expect(await after([["app.js", "n / 2", "n / (1 + 1)"]])).not.toMatchObject({ verdict: "clear" });
});

test("a test that needs the real clock gets it", async () => {
  const wait =
    'const start = Date.now(); require("node:child_process").execSync("sleep 0.2"); require("node:assert").ok(Date.now() - start > 150);';
  expect(await withTrouble(wait).after([["app.js", "n / 2", "n * 0.5"]])).toMatchObject({
    verdict: "clear",
    tests: 2,
    notes: [],
  });
});

test("a hang of the new side is a difference", async () => {
  const { after } = withTrouble("");
  expect(await after([["app.js", "n / 2", "{ for (;;); }"]])).toMatchObject(
    showing(/b.test.js:2 .*- passes \+ does not end/),
  );
});

test("a runner that is missing is named", async () => {
  const { notes } = await withTrouble("", "no-such-runner").after(MISTAKE);
  expect(notes[0]).toMatch(/needs a program that is missing \(.*no-such-runner.*\); install/);
});

test("each phase has its line, and SIGTERM prints what was found", async () => {
  const { repo } = withTrouble("");
  repo.replace(...MISTAKE[0]);
  const running = repo.start("fuzz --time 100");
  await until(() => running.stderrSoFar().includes("vise: fuzzing"));
  running.signal("SIGTERM");
  expect(await running.finished).toMatchObject({
    exit: 1,
    stdout: expect.stringMatching(/^ +a.test.js:3 "doubles": app.twice\(2\)\n +- 4\n +\+ 6\n.*FUZZ RED/ms),
    stderr: expect.stringMatching(
      /building both sides\nvise: running the tests\nvise: confirming.*fuzzing \(2 tests, .*1 difference\)/s,
    ),
  });
});

const BUILT = { private: false, main: "dist/app.js" };
const built = (build, files = {}) =>
  application(
    "node --test",
    { "app.js": SOURCE, "a.test.js": testOf("doubles", "app.twice(2);"), ...files },
    { ...BUILT, scripts: { test: "node --test", build } },
  );
const HONEST = [["app.js", "n * 2", "2 * n"] as const];

test("a build that fails on counters is made without them", async () => {
  const { after } = built("! grep -l globalThis app.js && mkdir -p dist && cp app.js dist", {
    "b.test.js": testOf("halves", "app.half(2);").replace("./app.js", "./dist/app.js"),
  });
  const notes = expect.arrayContaining([expect.stringMatching(/the build fails on the counters.*imports the source/)]);
  expect(await after(HONEST)).toMatchObject({ verdict: "clear", tests: 2, notes });
  expect(await after([["app.js", "n / 2", "n / 4"]])).toMatchObject({
    verdict: "red",
    shown: expect.arrayContaining([expect.stringMatching(/b.test.js.*app.half\(2\) \| - 1 \+ 0.5/)]),
  });
  expect(await after([["app.js", "n / 2", "n * 0.5"]])).toMatchObject({ verdict: "indeterminate", notes });
});

test("a package that builds on neither side is compared through the tests of its source", async () => {
  const { after } = built("no-such-builder");
  const notes = [expect.stringMatching(/only tests were compared, since the old side, \w+, does not build.*\[setup\]/)];
  expect(await after(MISTAKE)).toMatchObject({ ...showing(/app.twice\(2\) \| - 4 \+ 6/), notes });
  expect(await after(HONEST)).toMatchObject({ verdict: "clear", notes });
  expect(await after([["app.js", "n / 2", "n * 0.5"]])).toMatchObject({ verdict: "indeterminate" });
  for (const flags of [["--no-tests"], ["--", "true"]])
    expect((await after(HONEST, flags)).next.detail).toMatch(/does not build/);
});

test("a build that only the change breaks is never passed over", async () => {
  const { after } = built("grep 'n \\* 2' app.js && mkdir -p dist && cp app.js dist");
  expect(await after(HONEST)).toMatchObject({
    verdict: "indeterminate",
    next: { detail: expect.stringMatching(/npm run build/) },
  });
});
