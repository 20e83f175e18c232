import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { freeze } from "../support/index.js";
import { vitestProject } from "../support/vitest.js";

const greeter = (word: string) => `export const greet = (name) => "${word}, " + name;\n`;

const FILES = {
  "editor.mjs": readFileSync(new URL("editor.mjs", import.meta.url)),
  "vitest.config.js": 'import vise from "vise/plugin";\nexport default { plugins: [vise()] };\n',
  "greet.js": greeter("Hello"),
  "cli.js": 'import { greet } from "./greet.js";\nconsole.log(greet("shell"));\n',
  "blocks.test.js": `import { probe } from "vise";
import { describe } from "vitest";
import { greet } from "./greet.js";

probe("steady", () => 1);

describe("greet", () => {
  probe("a block", () => {
    return greet("block");
  });
});
`,
  "matchers.test.js": `import "vise";
import { expect, test } from "vitest";
import { greet } from "./greet.js";

test("two matchers", () => {
  expect(greet("first")).toMatchBaseline();
  expect(greet("second")).toMatchBaseline("named");
});
`,
  "vise.toml": `[vise]
version = 1

[vitest]

[[probe]]
id = "steady"
run = "echo same"

# A comment, so that lines cannot be guessed from the order.
[[probe]]
id = "cli"
run = "node cli.js"
`,
};

const PLACES = [
  "blocks.test.js:5 steady",
  "blocks.test.js:8 greet > a block",
  "matchers.test.js:5 two matchers",
  "vise.toml:11 cli",
  "vise.toml:6 steady",
];

async function openEditor(repo, ...runs) {
  const report = repo.home.path("report.json");
  const { signal, output } = await repo.spawn(process.execPath, ["editor.mjs", JSON.stringify(runs), report]).finished;
  expect([signal, repo.home.exists("report.json")], output).toEqual([undefined, true]);
  return JSON.parse(repo.home.read("report.json"));
}

const place = ({ file, line, name }) => `${file}:${line} ${name}`;
const places = (tests) => tests.map(place).sort();
const inState = (state: string, { tests }) => places(tests.filter((test) => test.state === state));
const errorsOf = (name: string, { tests }) => tests.find((test) => test.name === name).errors;

const greetingChanged = (name: string, line: number) => ({
  line,
  expected: expect.stringContaining(`Hello, ${name}`),
  actual: expect.stringContaining(`Howdy, ${name}`),
});

test("every probe is discovered at its line without running, even before there is a baseline", async () => {
  const { discovered } = await openEditor(vitestProject(FILES));
  expect(places(discovered)).toEqual(PLACES);
  expect(discovered.find(({ name }) => name === "cli").project).toBe("vise");
});

test("a run reports on the tests that were discovered, and a failure has expected, actual and its line", async () => {
  const repo = await freeze(vitestProject(FILES));
  const journal = repo.journal();
  const { runs } = await openEditor(repo, {}, { edit: { "greet.js": greeter("Howdy") } });
  const [before, after] = runs;

  expect(inState("passed", before)).toEqual(PLACES);
  expect(inState("passed", after)).toEqual(["blocks.test.js:5 steady", "vise.toml:6 steady"]);
  expect(errorsOf("greet > a block", after)).toMatchObject([greetingChanged("block", 8)]);
  expect(errorsOf("two matchers", after)).toMatchObject([greetingChanged("first", 6), greetingChanged("second", 7)]);
  expect(errorsOf("cli", after)).toMatchObject([greetingChanged("shell", 11)]);

  expect(repo.journal(), "an editor's runs are not journaled").toEqual(journal);
  expect([before.holdsRunLock, after.holdsRunLock], "an idle editor holds no lock").toEqual([false, false]);
});

test("the button beside a probe runs that probe alone", async () => {
  const repo = await freeze(vitestProject(FILES));
  repo.write({ "greet.js": greeter("Howdy") });
  const { runs } = await openEditor(
    repo,
    { file: "vise.toml", pattern: "^\\s?steady$" },
    { file: "vise.toml", pattern: "^\\s?cli$" },
    { file: "blocks.test.js", pattern: "a block$" },
  );
  expect(runs.map((run) => [inState("passed", run), inState("failed", run)])).toEqual([
    [["vise.toml:6 steady"], []],
    [[], ["vise.toml:11 cli"]],
    [[], ["blocks.test.js:8 greet > a block"]],
  ]);
});

async function runOtherForms() {
  const repo = vitestProject({
    ...FILES,
    "names/a.txt": "file",
    "forms.test.js": `import { probe } from "vise";
import { greet } from "./greet.js";

probe.each(["case"])("each %s", (name) => greet(name));
probe.files("files", "names/*.txt", ({ text }) => greet(text));
probe("command", { run: "node cli.js" });
`,
  });
  await freeze(repo);
  repo.write({ "greet.js": greeter("Howdy") });
  return openEditor(repo, { file: "forms.test.js" });
}

test("cases, case files and commands in a test file are discovered, and fail at their lines", async () => {
  const { discovered, runs } = await runOtherForms();

  // Parsing cannot know the cases, so they appear with the first run.
  expect(discovered.filter(({ file }) => file === "forms.test.js").map(({ line }) => line)).toEqual([4, 5, 6]);
  expect(runs[0].tests).toMatchObject([
    { name: "each case", line: 4, errors: [greetingChanged("case", 4)] },
    { name: "files > names/a.txt", errors: [greetingChanged("file", 5)] },
    { name: "command", line: 6, errors: [greetingChanged("shell", 6)] },
  ]);
});

test("after a run, a case file's test has the line of its probe.files", async () => {
  const { runs } = await runOtherForms();
  expect(places(runs[0].tests)).toContain("forms.test.js:5 files > names/a.txt");
});

test("with no baseline, every probe fails and says how to record one", async () => {
  const { runs } = await openEditor(vitestProject(FILES), {});
  expect(inState("failed", runs[0])).toEqual(PLACES);
  for (const { errors } of runs[0].tests) expect(errors[0].message).toContain("vise record");
});
