import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { recentEntries } from "../../src/baseline/journal.js";
import { readRun } from "../../src/loop/state/store.js";
import {
  counts,
  expectOutcome,
  Folder,
  IGNORE_LINES,
  type Project,
  project,
  type RunOptions,
} from "../support/index.js";
import { OWN_MODULES, vitestProject } from "../support/vitest.js";

const fixture = (name: string) => new Folder(fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url)));
const stored = fixture("format-1");

/** Recording again must succeed, and would write the stored lockfile but for the numbers of its rules and formats, and the hashes of code. */
async function expectSameRecording(repo: Project, options?: RunOptions) {
  const before = JSON.parse(repo.read("vise.lock").replace(/"(value|thrown)\/1"/g, '"$1/3"'));
  expectOutcome(await repo.json("record --i-reviewed-the-diff", options), "green");
  // On another platform the fingerprint names that one, and nothing else may move.
  const { os, arch } = repo.lockfile().fingerprint;
  const { probes: now } = repo.lockfile();
  const probes = Object.fromEntries(
    Object.entries(before.probes).map(([id, entry]) => [id, { ...entry, rules: 3, code: now[id]?.code }]),
  );
  expect(repo.lockfile()).toEqual({ ...before, probes, fingerprint: { ...before.fingerprint, os, arch } });
}

test("a project that uses every feature gates green with the lock hash that version 0.1.0 printed", async () => {
  const repo = vitestProject(fixture("every-feature").files());
  const options = { env: { SHOP_REGION: "north", NOT_PASSED: "leaked" } };
  expect(await repo.json("gate", options)).toMatchObject({
    exit: 0,
    verdict: "green",
    lock: "sha256:21e1161415ecc6cb15f8d6c6c8ee2dca55ec27ac92c080204814e3970507176d",
    counts: counts({ declared: 38, pass: 38 }),
    metrics: { weight: { base: 12, now: 12 }, score: { base: 97.5, now: 97.5 } },
    pins: { evaluated: 1, unmet: [], passing_unaccepted: [] },
  });
  await expectSameRecording(repo, options);

  repo.write({ "app/word.txt": "goodbye\n" });
  repo.replace("app/farewell.sh", "paid", "owed");
  expectOutcome(await repo.json("gate", options), "behavior", [
    ...["built", "artifacts", "tree", "large", "http", "pin"],
    ...["values > text", "out", "command"].map((name) => `packages/web/blocks.test.js > ${name}`),
    ...["#1", "files", "one file"].map((name) => `packages/mail/matchers.test.js > export > ${name}`),
  ]);
});

test("the same project with every kind of probe of the second release gates green with the lock hash that it printed", async () => {
  const repo = vitestProject({ ...fixture("every-feature").files(), ...fixture("every-feature-rules-2").files() });
  const options = { env: { SHOP_REGION: "north" } };
  expect(await repo.json("gate", options)).toMatchObject({
    verdict: "green",
    lock: "sha256:d988b5af8213606f5ec911d4d6ba4e582bf55fe032a41533e7495caab14a9d20",
    counts: counts({ declared: 59, pass: 59 }),
  });

  repo.replace("app/results.js", "cents * 2", "cents * 3");
  expectOutcome(await repo.json("gate", options), "behavior", [
    "api:prices(5)",
    "packages/web/results.test.js > prices",
  ]);
});

test("what version 0.1.0 froze in ways that have since changed gates green with the same lock hash", async () => {
  const repo = vitestProject({
    ...fixture("rules-1-values").files(),
    ".gitignore": `${IGNORE_LINES}node_modules/\n*.log\n`,
  });
  repo.link("immutable", join(OWN_MODULES, "immutable"));
  expect(await repo.json("gate")).toMatchObject({
    exit: 0,
    lock: "sha256:90b5549356908034c2ed80977fd62f1fccca98840f2282c8c61ac4e27615ce4e",
    counts: counts({ declared: 15, pass: 15 }),
  });

  repo.write({ "cases/b.log": "changed\n" });
  expect(Object.keys((await repo.json("gate")).failures)).toEqual([
    "case:cases/b.log",
    "values.test.js > file > cases/b.log",
  ]);
});

test("a manifest, lockfile and blobs of format 1 gate green, and would be recorded the same", async () => {
  const repo = vitestProject(fixture("format-1/project").files());
  const { lock } = repo.journal().at(-1);
  expect(await repo.json("gate")).toMatchObject({ exit: 0, lock, counts: counts({ declared: 11, pass: 11 }) });
  repo.replace("values.test.js", "-0", "0 * 1");
  expectOutcome(await repo.json("gate"), "behavior", ["values.test.js > object"]);
  repo.replace("values.test.js", "0 * 1", "-0");
  await expectSameRecording(repo);
});

test("a journal of format 1 is read whole", () => {
  const lines = stored.lines("project/.vise/journal.jsonl").map((line) => JSON.parse(line));
  expect([...recentEntries(stored.path("project"))].reverse()).toEqual(lines);
});

test("a loop state file of format 1 is read whole, and status lists its run", async () => {
  const text = stored.read("loop-state.json");
  expect(readRun(stored.path("loop-state.json"))).toEqual(JSON.parse(text));
  const repo = project();
  repo.home.write({ ".local/state/vise/project/outcome/20260101T000000000Z.json": text });
  expect((await repo.json("loop status --all")).runs).toMatchObject([{ state: "passed", attempts: 2 }]);
});

test("calls and values that were recorded under rules 2 gate green, and red on a change", async () => {
  const repo = vitestProject(fixture("rules-2").files());
  expect(await repo.json("gate")).toMatchObject({ verdict: "green", counts: counts({ declared: 14, pass: 14 }) });
  repo.replace("shop.js", "#cents = 0", "#cents = 1");
  expectOutcome(await repo.json("gate"), "behavior", ["api:new Cart().add(250)", "values.test.js > hidden state"]);
});
