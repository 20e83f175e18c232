// What a clear comparison of an application's tests costs, against running those tests.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { budgetRows, changed, clearRun, ROUNDS } from "../applications/support.mjs";
import { emptyFolder, medianTimes, memoryRow, REPOSITORY, ratioRow, run } from "../support.mjs";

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
    yield* budgetRows(name, root, ["npm", "test", "--", file]);
  }

  yield await variationsRow();

  const sizes = [];
  for (const count of [300, 3000]) {
    const root = await changed("notes-server", SERVER, { "src/app.test.js": serverTests(count) });
    sizes.push(clearRun(root, emptyFolder(), count));
    if (count === 3000)
      yield* budgetRows("notes-server with 3,000 tests", root, ["npm", "test", "--", "src/app.test.js"]);
  }
  const [few, many] = sizes;
  yield ratioRow("3,000 tests, against 300", { time: many.time, floor: few.time, atMost: 11 });
  yield memoryRow(`Peak memory of vise with 3,000 (${few.mebibytes.toFixed(0)} with 300)`, { ...many, under: 250 });
}

/** What more variations add to a run, against what as many more plain tests add to the runner's. */
/** Only the varying is timed, since more runs also mean more calls afterwards. */
async function variationsRow() {
  const root = await changed("notes-server", SERVER, { "src/app.test.js": serverTests(VARIED.tests) });
  const [few, many] = VARIED.runs.map((runs) => {
    const script = `import { fuzz } from ${JSON.stringify(join(REPOSITORY, "dist/api.js"))};
      const stopping = new AbortController();
      let began, time;
      const onEvent = ({ stage }) => {
        if (stage === "varying the tests") began ??= performance.now();
        else if (began) time ??= performance.now() - began;
        if (time) stopping.abort();
      };
      const { variations } = await fuzz({ seed: 1, runs: ${runs}, stop: stopping.signal, onEvent });
      console.log(JSON.stringify({ time, count: variations }));`;
    return JSON.parse(run(root, [process.execPath, "--input-type=module", "--eval", script]));
  });
  const plain = [few, many].map(({ count }) => {
    writeFileSync(join(root, "src/app.test.js"), serverTests(count));
    return medianTimes([() => run(root, ["sh", "-c", "npm test & npm test; wait"])], ROUNDS)[0];
  });
  const name = `${many.count - few.count} varied tests, against plain ones on each side`;
  return ratioRow(name, { time: many.time - few.time, floor: plain[1] - plain[0], atMost: 2 });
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
