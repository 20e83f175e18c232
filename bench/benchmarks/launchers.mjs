// What the Perl relay saves. Without Perl on PATH, vise starts each probe from Node itself.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { echoing, emptyFolder, medianTimes, ratioRow, recordedProject, run, VISE } from "../support.mjs";

const PROBES = 200;

function pathWithOnly(...programs) {
  const folder = emptyFolder();
  for (const name of programs) symlinkSync(run(folder, ["sh", "-c", `command -v ${name}`]).trim(), join(folder, name));
  return folder;
}

export default function* launchers() {
  const root = recordedProject(echoing(PROBES));
  const paths = [pathWithOnly("git", "mkfifo", "perl"), pathWithOnly("git", "mkfifo")];
  const [time, floor] = medianTimes(paths.map((PATH) => () => run(root, [...VISE, "gate"], { env: { PATH } })));
  yield ratioRow(`${PROBES} tiny probes, relay against direct launcher`, { time, floor, atMost: 0.9 });
}
