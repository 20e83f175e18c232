// How many programs `vise fuzz` starts in a second, two for each input, against the same command under xargs.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fuzz } from "vise/api";
import { emptyFolder, median, medianTimes, REPOSITORY, recordedProject, xargs } from "../support.mjs";

const AT_LEAST = 0.8;
const ROUNDS = 3;

export default async function* fuzzCommands() {
  const python = await rates({
    // The system's Python, since a version manager's shim is slow enough to hide what vise adds.
    command: 'PATH="/usr/bin:$PATH" sh python.sh -m wordfreq < "$VISE_CASE"',
    edit: ["wordfreq/count.py", "len(word) >= TOO_LONG", "not len(word) < TOO_LONG"],
    runs: 120,
  });
  yield { name: "examples/python-cli, against xargs", ...python, target: `at least ${AT_LEAST}x` };

  // The sandbox takes longer to start than this does to run, so the row shows what confinement costs.
  const tiny = await rates({
    command: 'sh tiny.sh < "$VISE_CASE"',
    edit: ["tiny.sh", "$line", "$line$none"],
    runs: 120,
  });
  yield { name: "a one-line sh script, against xargs", ...tiny, target: "none, for information", holds: true };
}

/** The edit keeps the behavior, so no time goes to confirming a difference. */
async function rates({ command, edit: [file, before, after], runs }) {
  const root = emptyFolder();
  cpSync(join(REPOSITORY, "examples/python-cli"), root, { recursive: true });
  writeFileSync(join(root, "tiny.sh"), 'read -r line; echo "$line"\n');
  recordedProject({ vise: { version: 1 }, probe: [{ id: "count", each: "samples/*.txt", run: command }] }, root);
  writeFileSync(join(root, file), readFileSync(join(root, file), "utf8").split(before).join(after));

  const commands = Array(2 * runs).fill(command.replace("$VISE_CASE", "samples/tide.txt"));
  const [searches, floors] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    searches.push(await searchRate(root, runs));
    floors.push((1000 * commands.length) / medianTimes([() => xargs(root, commands)], 1)[0]);
  }
  const [ours, theirs] = [median(searches), median(floors)];
  return {
    measured: `${(ours / theirs).toFixed(2)}x (${ours.toFixed(0)} starts/s against ${theirs.toFixed(0)})`,
    holds: ours / theirs >= AT_LEAST,
  };
}

/** From the first report of progress to the last, which leaves out making the two sides. */
async function searchRate(cwd, runs) {
  const marks = [];
  const onEvent = ({ stage, done, total }) => {
    if (stage === "fuzzing") marks.push({ inputs: (runs * done) / total, time: performance.now() });
  };
  const { verdict, differences, inputs, next } = await fuzz({ cwd, runs, seed: 1, onEvent });
  if (differences.length > 0 || inputs < runs) throw new Error(`${verdict} after ${inputs} inputs: ${next.detail}`);
  const [first, last] = [marks[0], marks.at(-1)];
  return (2000 * (last.inputs - first.inputs)) / (last.time - first.time);
}
