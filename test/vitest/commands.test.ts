import { expect, test } from "vitest";
import { expectOutcome, explanation, GREETER, recorded } from "../support/index.js";
import { recordedOnce, testFile, vitestProject } from "../support/vitest.js";

const loaded = (name: string) =>
  `import { appendFileSync } from "node:fs";\nappendFileSync(process.env.HOME + "/loaded", "${name}\\n");\n`;

const library = recordedOnce({
  "lib.js": 'export const greet = () => "hello";\n',
  "direct.test.js": testFile(`${loaded("direct")}
    import { greet } from "./lib.js";
    probe("greet", () => greet());
    probe("fixed", () => 1);`),
  "freeze.js": 'import { probe } from "vise";\nexport const freeze = (name) => probe(name, () => name);\n',
  "indirect.test.js": `${loaded("indirect")}import { freeze } from "./freeze.js";\nfreeze("through a helper");\n`,
  "ordinary.test.js": `${loaded("ordinary")}import { test } from "vitest";\ntest("fails", () => { throw 1; });\n`,
});

const GREET = "direct.test.js > greet";

test("the gate runs only the files that hold probes, those declared through a helper too", async () => {
  const repo = await library();
  const { exit, stdout } = await repo.vise("gate");
  expect(stdout).toMatch(/^GATE GREEN — 3\/3\nlock: sha256:\w+\n$/);
  expect(exit).toBe(0);
  expect(repo.home.lines("loaded").sort()).toEqual(["direct", "indirect"]);
});

test("verify shows a value's diff, --probe selects by id, and a reviewed record accepts it", async () => {
  const repo = await library();
  repo.commit({ "lib.js": 'export const greet = () => "goodbye";\n' });
  expect((await repo.vise("verify")).stdout).toMatch(/^- hello$.*^\+ goodbye$/ms);

  const selected = await repo.json(["gate", "--probe", "direct.test.js > fixed"]);
  expect(selected).toMatchObject({ exit: 0, partial: true, counts: { declared: 1, pass: 1 } });
  expectOutcome(await repo.json(["gate", "--probe", "direct.test.js > absent"]), "fix_invocation");

  const preview = await repo.json("record --preview");
  expect(preview.review_diff).toMatch(/direct\.test\.js > greet.*hello.*goodbye/s);
  expectOutcome(await repo.json(["record", "--accept", preview.candidate]), "green");
  expectOutcome(await repo.json("gate"), "green");
});

test("run prints a probe's present value and journals nothing", async () => {
  const repo = await library();
  const journal = repo.journal();
  repo.replace("lib.js", "hello", "goodbye");
  expect(await repo.vise(["run", GREET])).toMatchObject({ exit: 0, stdout: expect.stringContaining("goodbye") });
  expect(repo.journal()).toEqual(journal);
});

test("status counts the probes and names edited probe files, and neither it nor doctor runs a test", async () => {
  const repo = await library();
  expect(await repo.json("status")).toMatchObject({ state: "ready", lock: { valid: true, probes: 3 } });
  expect((await repo.vise("status")).stdout).not.toContain("direct.test.js");
  repo.replace("direct.test.js", "() => 1", "() => 2 - 1");
  const { stdout } = await repo.vise("status");
  expect(stdout).toContain("direct.test.js");
  expect(stdout).not.toContain("indirect.test.js");

  const findings = async () => JSON.stringify((await repo.json("doctor")).findings);
  expect(await findings()).not.toMatch(/vitest/i);
  repo.remove("node_modules/vitest");
  expect(await findings()).toMatch(/vitest/i);
  expect(repo.home.exists("loaded")).toBe(false);
});

test("a probe that writes into the work tree is a harness failure", async () => {
  const repo = await library();
  repo.write({
    "lib.js": 'import fs from "node:fs";\nexport const greet = () => fs.writeFileSync("stray.txt", "") ?? "hello";\n',
  });
  const reply = await repo.json("gate");
  expectOutcome(reply, "fix_probe");
  expect(explanation(reply)).toContain("stray.txt");
});

test("init turns [vitest] on where it finds Vitest, and that is enough to record", async () => {
  const repo = vitestProject({ "one.test.js": testFile('probe("one", () => 1);') });
  repo.remove("vise.toml");
  await repo.json("init");
  expect(repo.read("vise.toml")).toMatch(/^\[vitest\]/m);
  repo.commit();
  expectOutcome(await repo.json("record"), "green");
  expect(Object.keys(repo.lockfile().probes)).toEqual(["one.test.js > one"]);
});

test("without Vitest, init leaves [vitest] off", async () => {
  const repo = await recorded(GREETER);
  repo.remove("vise.toml");
  await repo.json("init");
  expect(repo.read("vise.toml")).not.toMatch(/^\[vitest\]/m);
});
