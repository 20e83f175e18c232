// What the gate adds to running the commands at all, and how other tools do on the same commands.
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { medianTimes, ratioRow, recordedProject, run, suite, vise, vitest, xargs } from "../support.mjs";

const PROBES = 200;
const SHAPES = {
  "echo N": (n) => `echo ${n}`,
  "echo N | tr 0-9 a-j": (n) => `echo ${n} | tr 0-9 a-j`,
};

export default function* overhead() {
  for (const [shape, commandFor] of Object.entries(SHAPES)) {
    const commands = Array.from({ length: PROBES }, (_, n) => commandFor(n));
    const root = recordedProject({
      vise: { version: 1, jobs: 2 },
      probe: commands.map((command, n) => ({ id: `p${n}`, run: command })),
    });
    const gate = () => vise(root, "gate");
    const [time, floor] = medianTimes([gate, () => xargs(root, commands)], 9);
    yield ratioRow(`${PROBES} of \`${shape}\`, against xargs`, { time, floor, atMost: 2 });

    const rivals = rivalsOn(commands);
    const [ours, ...others] = medianTimes([gate, ...Object.values(rivals)], 3);
    for (const [at, name] of Object.keys(rivals).entries()) {
      yield ratioRow(`the same, against ${name}`, { time: ours, floor: others[at], atMost: 1 });
    }
  }
}

/** Like the gate, each starts a shell for every command and compares its output. */
function rivalsOn(commands) {
  const root = suite(`import { execa } from "execa";
import { test } from "vitest";
test.concurrent.for(${JSON.stringify(commands)})("%s", async (command, { expect }) => {
  const { exitCode, stdout, stderr } = await execa("sh", ["-c", command]);
  expect({ exitCode, stdout, stderr }).toMatchSnapshot();
});`);
  vitest(root, "--update");
  mkdirSync(join(root, "cram"));
  for (const [n, command] of commands.entries()) {
    const output = run(root, ["sh", "-c", command]).trim();
    writeFileSync(join(root, `cram/${n}.t`), `  $ ${command}\n  ${output}\n`);
    appendFileSync(
      join(root, "all.bats"),
      `@test "p${n}" {\n  run sh -c '${command}'\n  [ "$status $output" = "0 ${output}" ]\n}\n`,
    );
  }
  return {
    cram: () => run(root, ["cram3", "cram"]),
    bats: () => run(root, ["bats", "all.bats"]),
    "Vitest with execa snapshots": () => vitest(root),
  };
}
