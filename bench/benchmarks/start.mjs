// What a command costs before it has anything to do.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { medianTimes, ratioRow, recordedProject, run, vise } from "../support.mjs";

const ROUNDS = 31;
const ONE_PROBE = { vise: { version: 1 }, probe: [{ id: "greeting", run: "echo hello" }] };

export default function* start() {
  const root = recordedProject(ONE_PROBE);
  const tasks = [() => run(root, [process.execPath, "-e", "0"]), () => vise(root, "gate"), () => vise(root, "status")];
  const [floor, gate, status] = medianTimes(tasks, ROUNDS);
  yield ratioRow("a gate with one probe, against node -e 0", { time: gate, floor, atMost: 3 });
  yield ratioRow("status, against node -e 0", { time: status, floor, atMost: 3 });

  const [fresh, old] = [recordedProject(ONE_PROBE), recordedProject(ONE_PROBE)];
  vise(old, "gate");
  const journal = join(old, ".vise/journal.jsonl");
  const line = `${readFileSync(journal, "utf8").trim().split("\n").at(-1)}\n`;
  appendFileSync(journal, line.repeat(Math.ceil(100e6 / line.length)));
  writeFileSync(join(fresh, ".vise/journal.jsonl"), "");
  const [time, empty] = medianTimes([() => vise(old, "status"), () => vise(fresh, "status")], ROUNDS);
  yield ratioRow("status with a 100 MB journal, against an empty one", { time, floor: empty, atMost: 1.05 });
}
