import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { expectOutcome, Folder, freeze } from "../support/index.js";
import { expectVerdict, OWN_MODULES, testFile, vitestConfig, vitestProject } from "../support/vitest.js";

const FIXTURE = new Folder(fileURLToPath(new URL("../fixtures/rules-1-globals", import.meta.url)));
const id = (name: string) => `plain.test.js > ${name}`;

test("blocks recorded under rules 1 stay green, and behave as in plain Node once they are recorded again", async () => {
  const repo = vitestProject(FIXTURE.files());
  repo.link("happy-dom", `${OWN_MODULES}/happy-dom`);
  const frozen = (name: string) => repo.read(`.vise/blobs/${repo.lockfile().probes[id(name)].value.slice(7)}`);
  expectOutcome(await repo.json("gate"), "green");
  expect((await repo.json("status")).lock.outdated.count).toBe(5);

  // One lockfile, and one test file, with entries of both.
  expect((await repo.json(["record", "--i-reviewed-the-diff", "--probe", id("constructor")])).exit).toBe(0);
  expect([frozen("constructor"), frozen("kept clock")]).toEqual(["true", "false"]);
  expectVerdict(await repo.vitest("run --reporter=vise"), 0, "GATE GREEN — 5/5");
  repo.commit();

  const { review_diff } = await repo.json("record --i-reviewed-the-diff");
  expect(review_diff).toContain(`${id("table")}: recorded under newer rules`);
  expect([frozen("table"), frozen("kept clock")]).toEqual(["a date", "true"]);
  expect((await repo.json("status")).lock.outdated).toBeUndefined();
  // lib.js loads before vise does.
  expectVerdict(await repo.vitest("run --reporter=vise"), 0, "GATE GREEN — 5/5");

  // Without the hash of its code, the edited block is judged by its result.
  repo.replace("vise.lock", /^ *"code": .*\n/gm, "");
  repo.replace("plain.test.js", "AbortError", "TimeoutError");
  for (const pool of ["threads", "vmThreads"]) {
    repo.write({ "vitest.config.js": vitestConfig({ pool }) });
    expectOutcome(await repo.json("gate"), "behavior", [id("exception")]);
  }
});

test("a date format that is given no date shows the fixed one, only in a block", async () => {
  const body = `
    const years = new Intl.DateTimeFormat("en", { year: "numeric" });
    const { format } = years;
    probe("years", () => [format(), years.formatToParts()[0].value, format(0), format === years.format].join());
    test("ordinary", () => expect(format()).toBe(String(new Date().getFullYear())));`;
  const repo = await freeze(vitestProject({ "plain.test.js": testFile(body) }));
  expect(repo.read(`.vise/blobs/${repo.lockfile().probes[id("years")].value.slice(7)}`)).toBe("2000,2000,1970,true");
  expectVerdict(await repo.vitest("run --reporter=vise"), 0, "GATE GREEN — 1/1");
});

test.for(["happy-dom", "jsdom"])(
  "a probe under %s records where vise is installed above Vitest's root",
  async (environment) => {
    const repo = vitestProject({
      "web/package.json": '{ "name": "web", "type": "module" }',
      "web/vise.toml": "[vise]\nversion = 1\n\n[vitest]\n",
      "web/vitest.config.js": vitestConfig({ environment }),
      "web/page.test.js": testFile('probe("now", () => [document.title, Date.now()]);'),
    });
    repo.link(environment, join(OWN_MODULES, environment));
    repo.remove("vise.toml");
    await repo.vise("-C web init");
    repo.commit();
    expectOutcome(await repo.json("-C web record"), "green");
    expectOutcome(await repo.json("-C web gate"), "green");
  },
);
