// An example with one edit, and what a clear comparison of its tests may cost.
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { commitAll } from "../detection/commands.mjs";
import { baseEnv, emptyFolder, measuredRun, median, medianTimes, REPOSITORY, run } from "../support.mjs";

export const ROUNDS = 3;

export function* budgetRows(name, root, testCommand) {
  const [tests] = medianTimes([() => run(root, testCommand)], ROUNDS);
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

/** The old side is cached in the temporary folder. */
export function clearRun(root, cache, count = "\\d+") {
  baseEnv.TMPDIR = cache;
  const measured = measuredRun(root, "fuzz", "--runs", "0");
  delete baseEnv.TMPDIR;
  if (!new RegExp(`FUZZ CLEAR — no difference in ${count} tests`).test(measured.stdout))
    throw new Error(measured.stdout);
  return measured;
}

export async function changed(example, [file, from, to], more) {
  const root = emptyFolder();
  cpSync(join(REPOSITORY, "examples", example), root, { recursive: true });
  for (const [path, text] of Object.entries({ ...more, ".gitignore": "node_modules\n" }))
    writeFileSync(join(root, path), text);
  symlinkSync(join(REPOSITORY, "node_modules"), join(root, "node_modules"));
  await commitAll(root);
  writeFileSync(join(root, file), readFileSync(join(root, file), "utf8").replace(from, to));
  return root;
}
