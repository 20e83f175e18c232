// What a clear comparison of an application's tests costs, against running those tests.
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { commitAll } from "../detection/commands.mjs";
import {
  baseEnv,
  emptyFolder,
  measuredRun,
  median,
  medianTimes,
  memoryRow,
  REPOSITORY,
  ratioRow,
  run,
} from "../support.mjs";

const ROUNDS = 3;
const SERVER = ["src/app.js", "row.pinned === 1", "row.pinned > 0"];
const PAGE = ["src/notes.jsx", 'title === ""', "title.length === 0"];
const VARIED = { tests: 40, runs: [4000, 24_000] };
/** It does not reach the change, so vise must not wait for it. */
const UNRELATED =
  'import { test } from "RUNNER";\ntest("slow", () => new Promise((done) => setTimeout(done, 20_000)));\n';

export default async function* applications() {
  for (const [name, edit, runner, file] of [
    ["notes-server", SERVER, "node:test", "src/app.test.js"],
    ["notes-page", PAGE, "vitest", "src/notes.test.jsx"],
  ]) {
    const root = await changed(name, edit, { "src/slow.test.js": UNRELATED.replace("RUNNER", runner) });
    yield* budgetRows(name, root, file);
  }

  yield await variationsRow();

  const sizes = [];
  for (const count of [300, 3000]) {
    const root = await changed("notes-server", SERVER, { "src/app.test.js": serverTests(count) });
    sizes.push(clearRun(root, emptyFolder(), count));
    if (count === 3000) yield* budgetRows("notes-server with 3,000 tests", root, "src/app.test.js");
  }
  const [few, many] = sizes;
  yield ratioRow("3,000 tests, against 300", { time: many.time, floor: few.time, atMost: 11 });
  yield memoryRow(`Peak memory of vise with 3,000 (${few.mebibytes.toFixed(0)} with 300)`, { ...many, under: 250 });
}

function* budgetRows(name, root, file) {
  const [tests] = medianTimes([() => run(root, ["npm", "test", "--", file])], ROUNDS);
  const caches = Array.from({ length: ROUNDS }, emptyFolder);
  for (const [state, seconds, times] of [
    ["cold", 5, 3],
    ["cached", 2, 2],
  ]) {
    const time = median(caches.map((cache) => clearRun(root, cache).time));
    const limit = 1000 * seconds + times * tests;
    yield {
      name: `${name}, ${state}`,
      measured: `${time.toFixed(0)} ms (the tests: ${tests.toFixed(0)} ms)`,
      target: `at most ${limit.toFixed(0)} ms`,
      holds: time <= limit,
    };
  }
}

/** What more variations add to a run, against what as many more plain tests add to the runner's. */
async function variationsRow() {
  const root = await changed("notes-server", SERVER, { "src/app.test.js": serverTests(VARIED.tests) });
  const [few, many] = VARIED.runs.map((runs) => {
    const { time, stdout } = measuredRun(root, "fuzz", "--seed", "1", "--runs", String(runs), "--json");
    return { time, count: JSON.parse(stdout).variations };
  });
  const plain = [few, many].map(({ count }) => {
    writeFileSync(join(root, "src/app.test.js"), serverTests(count));
    return medianTimes([() => run(root, ["sh", "-c", "npm test & npm test; wait"])], ROUNDS)[0];
  });
  const name = `${many.count - few.count} varied tests, against plain ones on each side`;
  return ratioRow(name, { time: many.time - few.time, floor: plain[1] - plain[0], atMost: 2 });
}

/** The old side is cached in the temporary folder. */
function clearRun(root, cache, count = "\\d+") {
  baseEnv.TMPDIR = cache;
  const measured = measuredRun(root, "fuzz", "--runs", "0");
  delete baseEnv.TMPDIR;
  if (!new RegExp(`FUZZ CLEAR — no difference in ${count} tests`).test(measured.stdout))
    throw new Error(measured.stdout);
  return measured;
}

async function changed(example, [file, from, to], more) {
  const root = emptyFolder();
  cpSync(join(REPOSITORY, "examples", example), root, { recursive: true });
  for (const [path, text] of Object.entries({ ...more, ".gitignore": "node_modules\n" }))
    writeFileSync(join(root, path), text);
  symlinkSync(join(REPOSITORY, "node_modules"), join(root, "node_modules"));
  await commitAll(root);
  writeFileSync(join(root, file), readFileSync(join(root, file), "utf8").replace(from, to));
  return root;
}

function serverTests(count) {
  const one = (_, n) => `test("note ${n}", async () => {
  const { body } = await request(createApp()).post("/notes").send({ title: "Note ${n}", pinned: ${n % 2 === 0} });
  assert.equal(body.title, "Note ${n}");
});\n`;
  const imports = readFileSync(join(REPOSITORY, "examples/notes-server/src/app.test.js"), "utf8").match(
    /^import .*\n/gm,
  );
  return [...imports, ...Array.from({ length: count }, one)].join("");
}
