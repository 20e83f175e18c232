// What coverage costs beside the gate. `--all` is its worst case: every file is parsed and traced.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { copyOfPackage, measuredRun, medianTimes, ratioRow, recordedProject, suite, vise } from "../support.mjs";

const RANGES = ["^1.2", "~2.1.x", "3.0.0 - 3.2", ">=1.0.0-rc.1 <4", "*"];

function semverWith(count) {
  const run = (n) => `node bin/semver.js -r '${RANGES[n % RANGES.length]}' ${n % 5}.${n % 3}.${n} 1.2.3`;
  const probe = Array.from({ length: count }, (_, n) => ({ id: `p${n}`, run: run(n) }));
  return recordedProject({ vise: { version: 1, jobs: 2 }, probe }, copyOfPackage("semver-7.7.2"));
}

function inProcessWith(count) {
  const root = suite(`import { probe } from "vise";
import { order } from "./order.js";
for (let n = 0; n < ${count}; n++) probe("order " + n, () => order(n));`);
  writeFileSync(join(root, "order.js"), "export const order = (n) => ({ id: n, paid: n % 2 === 0 });\n");
  return recordedProject({ vise: { version: 1 }, vitest: {} }, root);
}

export default function* coverage() {
  const few = semverWith(60);
  for (const [name, root] of [
    ["60 runs of semver", few],
    ["600 probe() blocks", inProcessWith(600)],
  ]) {
    const [time, floor] = medianTimes([() => vise(root, "coverage", "--all"), () => vise(root, "gate")], 3);
    yield ratioRow(`coverage against gate, ${name}`, { time, floor, atMost: 2 });
  }

  const [small, large] = [few, semverWith(600)].map((root) => measuredRun(root, "coverage", "--all").mebibytes);
  yield {
    name: "peak memory of coverage, 600 probes against 60",
    measured: `${(large / small).toFixed(2)}x (${large.toFixed(0)} MiB against ${small.toFixed(0)} MiB)`,
    target: "at most 1.25x",
    holds: large / small <= 1.25,
  };
}
