// How many programs `vise fuzz` starts in a second, two for each input, against the same command under xargs.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { emptyFolder, medianTimes, REPOSITORY, recordedProject, run, vise, xargs } from "../support.mjs";

const AT_LEAST = 0.8;

export default function* fuzzCommands() {
  // A version manager's shim takes longer than Python itself, and would hide what vise adds.
  const interpreter = run(REPOSITORY, ["python3", "-c", "import sys; print(sys.executable)"]).trim();
  const python = rates({
    command: `PATH="${dirname(interpreter)}:$PATH" sh python.sh -m wordfreq < "$VISE_CASE"`,
    edit: ["wordfreq/count.py", "len(word) >= TOO_LONG", "not len(word) < TOO_LONG"],
    runs: 24,
  });
  yield { name: "examples/python-cli, against xargs", ...python, target: `at least ${AT_LEAST}x` };

  // The sandbox takes longer to start than this does to run, so the row shows what confinement costs.
  const tiny = rates({ command: 'sh tiny.sh < "$VISE_CASE"', edit: ["tiny.sh", "$line", "$line$nothing"], runs: 64 });
  yield { name: "a one-line sh script, against xargs", ...tiny, target: "none, for information", holds: true };
}

/** The edit keeps the behavior, so no time goes to shrinking. A run that varies nothing gives the time to leave out. */
function rates({ command, edit: [file, before, after], runs }) {
  const root = emptyFolder();
  cpSync(join(REPOSITORY, "examples/python-cli"), root, { recursive: true });
  writeFileSync(join(root, "tiny.sh"), 'read -r line; echo "$line"\n');
  recordedProject({ vise: { version: 1 }, probe: [{ id: "count", each: "samples/*.txt", run: command }] }, root);
  writeFileSync(join(root, file), readFileSync(join(root, file), "utf8").split(before).join(after));

  const fuzz = (count) => {
    const { inputs } = JSON.parse(vise(root, "fuzz", "--json", "--seed", "1", "--runs", String(count)));
    if (inputs < count) throw new Error(`Only ${inputs} of ${count} inputs were compared`);
  };
  const commands = Array(2 * runs).fill(command.replace("$VISE_CASE", "samples/tide.txt"));
  const [searching, idle, floor] = medianTimes([() => fuzz(runs), () => fuzz(0), () => xargs(root, commands)], 3);
  const [ours, theirs] = [searching - idle, floor].map((time) => (1000 * commands.length) / time);
  return {
    measured: `${(ours / theirs).toFixed(2)}x (${ours.toFixed(0)} starts/s against ${theirs.toFixed(0)})`,
    holds: ours / theirs >= AT_LEAST,
  };
}
