// How the gate's cost grows with the probes, and with the repository.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  echoing,
  emptyFolder,
  measuredRun,
  median,
  medianTimes,
  memoryRow,
  ratioRow,
  recordedProject,
  run,
  vise,
} from "../support.mjs";

export default function* scale() {
  yield* manyProbes();
  yield manyFiles();
}

function* manyProbes() {
  const [many, few] = [recordedProject(echoing(10_000)), recordedProject(echoing(1000))];
  // One long run evens out its own noise. The short ones go on both sides of it.
  const runs = [few, few, many, few, few, few].map((root) => measuredRun(root, "gate", "--json"));
  const [{ time, mebibytes, stdout: long }] = runs.splice(2, 1);
  yield ratioRow("10,000 probes, against 1,000", { time, floor: median(runs.map(({ time }) => time)), atMost: 11 });
  yield memoryRow("peak memory with 10,000 probes", { mebibytes, under: 250 });

  const short = runs[0].stdout;
  yield {
    name: "the green reply for 10,000 probes, against 1,000",
    measured: `${long.length} bytes against ${short.length}`,
    target: "the same but for the counts' digits",
    holds: long.replaceAll(":10000", ":1000").length === short.length,
  };
}

function manyFiles() {
  const large = emptyFolder();
  for (let folder = 0; folder < 500; folder++) {
    mkdirSync(join(large, `src/${folder}`), { recursive: true });
    for (let file = 0; file < 100; file++) writeFileSync(join(large, `src/${folder}/${file}.txt`), `${file}\n`);
  }
  const small = recordedProject(echoing(200));
  recordedProject(echoing(200), large);
  const [time, floor, status] = medianTimes([
    () => vise(large, "gate"),
    () => vise(small, "gate"),
    () => run(large, ["git", "status"]),
  ]);
  const calls = (time - floor) / status;
  return {
    name: "added by 50,000 files to 200 probes, in `git status`",
    measured: `${calls.toFixed(2)} calls (${(time - floor).toFixed(0)} ms against ${status.toFixed(0)} ms)`,
    target: "at most 4 calls",
    holds: calls <= 4,
  };
}
