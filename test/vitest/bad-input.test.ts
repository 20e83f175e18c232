import { expect, test } from "vitest";
import { explanation, STACK_TRACE } from "../support/index.js";
import {
  expectVerdict,
  recordedOnce,
  testFile,
  type VitestProject,
  vitestConfig,
  vitestProject,
} from "../support/vitest.js";

const project = recordedOnce({
  "vitest.config.js": vitestConfig({ testTimeout: 500 }),
  "lib.js": "export const value = () => 1;\n",
  "lib.test.js": testFile('import { value } from "./lib.js";\nprobe("value", () => value());'),
});

async function expectRefusal(repo: VitestProject, command: string, ...facts: RegExp[]) {
  const reply = await repo.json(command);
  expect(reply, JSON.stringify(reply)).toMatchObject({ exit: 2, verdict: "indeterminate", classes: ["harness"] });
  const told = `${Object.keys(reply.failures).join("\n")}\n${explanation(reply)}`;
  for (const fact of facts) expect(told).toMatch(fact);
  expect(told).not.toMatch(STACK_TRACE);
  return reply;
}

test.for<[string, string, RegExp]>([
  ["a file that fails to load", 'export const value = 1;\nthrow new Error("no database");', /no database/],
  ["a worker that dies", 'export const value = () => process.kill(process.pid, "SIGKILL");', /worker/i],
  ["a probe that never resolves", "export const value = () => new Promise(() => {});", /timed? ?out/i],
  ["a value that cannot be serialized", "export const value = () => ({ cache: new WeakMap() });", /cache/],
])("%s is exit 2, with the file and the cause", async ([, source, cause]) => {
  const repo = await project();
  repo.write({ "lib.js": source });
  const reply = await expectRefusal(repo, "gate", /lib\.test\.js/, cause);
  expect(reply.next.action).toBe("fix_probe");
  expectVerdict(await repo.vitest("run --reporter=vise"), 2, /^GATE INDETERMINATE \[harness\]/);
});

test("a probe that never yields is stopped too", async () => {
  const repo = await project();
  repo.write({ "lib.js": "export const value = () => { for (;;); };" });
  await expectRefusal(repo, "gate", /lib\.test\.js > value/, /hung|timed? ?out/i);
});

test("a new probe file that does not parse is not passed over", async () => {
  const repo = await project();
  repo.write({ "new.test.js": testFile('probe("new", () => {') });
  await expectRefusal(repo, "gate", /^@vitest new\.test\.js$/m);
});

test("a broken config is exit 2, naming it", async () => {
  const repo = await project();
  repo.write({ "vitest.config.js": 'throw new Error("no such preset");' });
  await expectRefusal(repo, "gate", /^@vitest$/m, /vitest\.config\.js/, /no such preset/);
});

test("a Vitest that is missing or too old is exit 2, with what to install", async () => {
  const repo = await project();
  repo.remove("node_modules/vitest");
  await expectRefusal(repo, "gate", /^@vitest$/m, /install/i);
  // Only the manifest of the old release: its version has to be refused before any of its code loads.
  const exports = { "./package.json": "./package.json", "./node": "./node.js" };
  repo.write({
    "node_modules/vitest/package.json": JSON.stringify({ name: "vitest", version: "3.2.4", exports }),
    "node_modules/vitest/node.js": "",
  });
  await expectRefusal(repo, "gate", /^@vitest$/m, /3\.2\.4/, /4\.1/);
});

test("a conflicted lockfile is exit 2 from the reporter, and is not rewritten", async () => {
  const repo = await project();
  repo.write({ "vise.lock": `<<<<<<< HEAD\n${repo.read("vise.lock")}=======\n{}\n>>>>>>> other\n` });
  const baseline = repo.baseline();
  const run = await repo.vitest("run --reporter=vise");
  expectVerdict(run, 2, /^GATE INDETERMINATE \[harness\]/);
  expect(run.output).toMatch(/conflict/i);
  expect(repo.baseline()).toEqual(baseline);
});

test("a broken manifest is exit 2 from the reporter, with its line", async () => {
  const repo = await project();
  repo.replace("vise.toml", "[vitest]", '[vitest]\nroots = "."');
  const run = await repo.vitest("run --reporter=vise");
  expectVerdict(run, 2, /^GATE INDETERMINATE \[harness\]/);
  expect(run.output).toMatch(/vise\.toml:5|line 5/);
});

test("record refuses each misuse by name, and writes nothing", async () => {
  const repo = vitestProject({
    "option.test.js": testFile('probe("typo", { dep: ["a"] }, () => 1);'),
    "dependency.test.js": testFile('probe("input", { deps: ["absent.json"] }, () => 1);'),
    "glob.test.js": testFile('probe.files("cases", "nowhere/*.md", () => 1);'),
    "tree.test.js": testFile('test("site", () => expect("no-such-folder").toMatchBaselineTree());'),
    "negated.test.js": testFile('test("negated", () => expect(1).not.toMatchBaseline());'),
  });
  await expectRefusal(repo, "record", /\bdep\b/, /absent\.json/, /nowhere\/\*\.md/, /no-such-folder/, /\.not\b/);
  expect(repo.baseline()).toEqual({});
});

test("a suite with no probes is not recorded as an empty baseline", async () => {
  const repo = vitestProject({ "plain.test.js": 'import { test } from "vitest";\ntest("plain", () => {});\n' });
  await expectRefusal(repo, "record", /no probes/i);
  expect(repo.baseline()).toEqual({});
});
