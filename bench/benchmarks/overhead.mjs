// What the gate adds to running the commands at all.
import { medianTimes, ratioRow, recordedProject, run, vise } from "../support.mjs";

const PROBES = 200;
const JOBS = 2;
const SHAPES = {
  "echo N": (n) => `echo ${n}`,
  "echo N | tr 0-9 a-j": (n) => `echo ${n} | tr 0-9 a-j`,
};

export default function* overhead() {
  for (const [shape, commandFor] of Object.entries(SHAPES)) {
    const commands = Array.from({ length: PROBES }, (_, n) => commandFor(n));
    const root = recordedProject({
      vise: { version: 1, jobs: JOBS },
      probe: commands.map((command, n) => ({ id: `p${n}`, run: command })),
    });
    const [time, floor] = medianTimes([
      () => vise(root, "gate"),
      () => run(root, ["xargs", "-0", "-n1", `-P${JOBS}`, "sh", "-c"], { input: commands.join("\0") }),
    ]);
    yield ratioRow(`gate against xargs, ${PROBES} of \`${shape}\``, { time, floor, atMost: 3 });
  }
}
