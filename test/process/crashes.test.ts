import { expect, test } from "vitest";
import { signalBehind } from "../../src/process/crashes.js";
import { expectOutcome, freeze, manifest, project } from "../support/index.js";

test.each([
  ["dash", 139, "Segmentation fault (core dumped)\n", 11, 11],
  ["dash", 137, "Killed\n", 9, 9],
  ["a silent shell", 139, "", undefined, 11],
  ["a silent shell", 134, "assertion failed\n", undefined, 6],
  ["bash", 139, "sh: line 1:   812 Segmentation fault      ./app\n", undefined, 11],
  ["bash", 137, "sh: line 1:   812 Killed                  ./app\n", undefined, 9],
  ["bash, in a pipeline", 137, "sh: line 1: 811 Done   cat\n       812 Killed     | ./app\n", undefined, 9],
  ["macOS", 134, "sh: line 1: 57070 Abort trap: 6           ./app\n", undefined, 6],
  ["macOS", 137, "sh: line 1: 57070 Killed: 9               ./app\n", undefined, 9],
  ["macOS", 143, "Terminated: 15\n", undefined, 15],
  ["the program", 137, "3 Killed, 2 left\n", undefined, undefined],
  ["the program", 129, "usage: git\n", undefined, undefined],
  ["the program", 1, "Killed\n", undefined, undefined],
])("from %s, exit %i after %j is signal %s under rules 1 and %s under rules 2", (_, code, stderr, before, now) => {
  expect([signalBehind(code, stderr, 1), signalBehind(code, stderr, 2)]).toEqual([before, now]);
});

const crash = (signal: string) => `sh -c 'ulimit -c 0; kill -${signal} $$'`;

test("a crash is not frozen, whatever the shell says of it", async () => {
  const probes = {
    alone: crash("SEGV"),
    piped: `true | ${crash("SEGV")}`,
    silenced: `exec 2> /dev/null; ${crash("SEGV")}; exit $?`,
    substituted: `out=$(${crash("SEGV")})`,
    under_bash: { run: 'bash -c "$SCRIPT"', env: { SCRIPT: `${crash("SEGV")}; exit $?` } },
    unwanted: { run: 'bash -c "$SCRIPT"', env: { SCRIPT: `${crash("KILL")}; exit $?` } },
  };
  const reply = await project({ "vise.toml": manifest(probes) }).json("record");
  expectOutcome(reply, "fix_probe", Object.keys(probes));
  for (const id of Object.keys(probes)) {
    expect(reply.failures[id].detail).toContain(id === "unwanted" ? "SIGKILL" : "SIGSEGV");
  }
});

test("an exit code of 139 that was frozen under rules 1 stays green", async () => {
  const repo = await freeze(project({ "vise.toml": manifest({ old: 'exit "$(cat code)"' }), code: "3" }));
  const lockfile = repo.lockfile();
  lockfile.probes.old = { ...lockfile.probes.old, exit: 139, rules: undefined };
  repo.commit({ code: "139", "vise.lock": `${JSON.stringify(lockfile, null, 2)}\n` });
  expectOutcome(await repo.json("gate"), "green");
});
