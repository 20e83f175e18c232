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
  "names/a.txt": "file",
  "forms.test.js": `import { probe } from "vise";
import { greet } from "./greet.js";

probe.each(["case"])("each %s", (name) => greet(name));
probe.files("files", "names/*.txt", ({ text }) => greet(text));
probe("command", { run: "node cli.js" });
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
  "forms.test.js:4 each case",
  "forms.test.js:5 files > names/a.txt",
  "forms.test.js:6 command",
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

const greetingChanged = (name: string, line: number) => ({
  line,
  expected: expect.stringContaining(`Hello, ${name}`),
  actual: expect.stringContaining(`Howdy, ${name}`),
});

test("with no baseline, every probe is discovered at its line, and fails saying how to record one", async () => {
  const { discovered, runs } = await openEditor(vitestProject(FILES), {});
  // Parsing cannot know the cases of forms.test.js, so they get their names with the first run.
  const withoutCases = (place: string) => place.replace(/^(forms\S+:[45]) .*/, "$1");
  expect(places(discovered).map(withoutCases)).toEqual(PLACES.map(withoutCases));
  expect(discovered.find(({ name }) => name === "cli").project).toBe("vise");

  expect(inState("failed", runs[0])).toEqual(PLACES);
  for (const { errors } of runs[0].tests) expect(errors[0].message).toContain("vise record");
});

test("a failure has expected, actual and its line, and the button beside a probe runs that probe alone", async () => {
  const repo = await freeze(vitestProject(FILES));
  const journal = repo.journal();
  repo.write({ "greet.js": greeter("Howdy") });
  const { runs } = await openEditor(
    repo,
    { file: "vise.toml", pattern: "^\\s?steady$" },
    { file: "vise.toml", pattern: "^\\s?cli$" },
    { file: "blocks.test.js", pattern: "a block$" },
    {},
    { edit: { "greet.js": greeter("Hello") } },
  );
  const buttons = runs.slice(0, 3);
  const [changed, restored] = runs.slice(3);

  expect(inState("passed", restored)).toEqual(PLACES);
  expect(inState("passed", changed)).toEqual(["blocks.test.js:5 steady", "vise.toml:6 steady"]);
  expect(Object.fromEntries(changed.tests.map(({ name, errors }) => [name, errors]))).toMatchObject({
    "greet > a block": [greetingChanged("block", 8)],
    "two matchers": [greetingChanged("first", 6), greetingChanged("second", 7)],
    "each case": [greetingChanged("case", 4)],
    "files > names/a.txt": [greetingChanged("file", 5)],
    command: [greetingChanged("shell", 6)],
    cli: [greetingChanged("shell", 11)],
  });
  const states = buttons.map((run) => [inState("passed", run), inState("failed", run)]);
  expect(states, JSON.stringify(buttons)).toEqual([
    [["vise.toml:6 steady"], []],
    [[], ["vise.toml:11 cli"]],
    [[], ["blocks.test.js:8 greet > a block"]],
  ]);

  expect(repo.journal(), "an editor's runs are not journaled").toEqual(journal);
  expect(
    runs.filter((run) => run.holdsRunLock),
    "an idle editor holds no lock",
  ).toEqual([]);
});

test("a run that is asked for during another waits its turn, and both pass", async () => {
  const { runs } = await openEditor(await freeze(vitestProject(FILES)), { overlaps: true });
  expect(inState("passed", runs[0]), JSON.stringify(runs)).toEqual([...PLACES, ...PLACES].sort());
});

test("each call is discovered and can be run alone, and one that is added appears in the next run", async () => {
  const calls = 'import { greet } from "./greet.js";\ngreet("a\\n");\ngreet("b");\n';
  const repo = await freeze(
    vitestProject({
      "editor.mjs": FILES["editor.mjs"],
      "vitest.config.js": FILES["vitest.config.js"],
      "greet.js": greeter("Hello"),
      "api.calls.js": calls,
      "vise.toml": '[vise]\nversion = 1\n\n[[probe]]\nid = "api"\ncalls = "api.calls.js"\n',
    }),
  );
  const { discovered, runs } = await openEditor(
    repo,
    { file: "vise.toml", pattern: '"b"' },
    { edit: { "api.calls.js": `${calls}greet("c");\n` } },
  );
  const [a, b, c] = ["a\\n", "b", "c"].map((name) => `vise.toml:4 api:greet("${name}")`);
  expect(places(discovered)).toEqual([a, b]);
  expect(inState("passed", runs[0])).toEqual([b]);
  expect(inState("failed", runs[1]), JSON.stringify(runs[1])).toContain(c);
});
